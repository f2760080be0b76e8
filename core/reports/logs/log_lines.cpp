#include "core/reports/logs/log_lines.hpp"

#include <algorithm>

#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/report_builder.hpp"

namespace fixwright {
namespace {

bool skip(std::string_view& text, std::string_view opening) {
  if (!text.starts_with(opening)) return false;
  text.remove_prefix(opening.size());
  return true;
}

/// The text's opening, in which 9 stands for any digit.
bool opens_like(std::string_view text, std::string_view mask) {
  return text.size() >= mask.size() && std::equal(mask.begin(), mask.end(), text.begin(), [](char wanted, char c) {
           return wanted == '9' ? c >= '0' && c <= '9' : wanted == c;
         });
}

std::string without_escapes(std::string_view line) {
  std::string plain;
  for (auto at = line.find('\x1b'); at != std::string_view::npos; at = line.find('\x1b')) {
    plain += line.substr(0, at);
    line.remove_prefix(at + 1);
    auto last = std::string_view::npos;
    if (skip(line, "]")) {  // A link, which ends in a bell or in another escape.
      last = line.find_first_of("\a\\");
    } else {
      if (!skip(line, "[")) skip(line, "(");
      last = line.find_first_not_of("0123456789;:?");
    }
    line.remove_prefix(last == std::string_view::npos ? line.size() : last + 1);
  }
  return plain.append(line);
}

bool take_time(std::string_view& line) {
  auto rest = without_bom(line);
  const bool bracketed = skip(rest, "[");
  const bool dated = opens_like(rest, "9999-99-99T99:99:99") || opens_like(rest, "9999-99-99 99:99:99");
  if (dated) rest.remove_prefix(std::string_view("9999-99-99T").size());
  if (!opens_like(rest, "99:99:99")) return false;
  rest.remove_prefix(std::min(rest.find_first_not_of("0123456789:.,+-Z"), rest.size()));
  if ((bracketed && !skip(rest, "]")) || (!rest.empty() && !skip(rest, " "))) return false;
  // GitLab's runner also names the stream.
  if (dated && (opens_like(rest, "99O ") || opens_like(rest, "99E "))) rest.remove_prefix(4);
  line = rest;
  return true;
}

/// `docker build` puts its step and the seconds first: `#8 1.234 `.
bool take_build_step(std::string_view& line) {
  if (!opens_like(line, "#9")) return false;
  const auto seconds = line.substr(std::min(line.find_first_not_of("0123456789", 1), line.size()));
  const auto end = std::min(seconds.find_first_not_of("0123456789.", 1), seconds.size());
  auto rest = seconds.substr(end);
  if (!opens_like(seconds, " 9") || !contains(seconds.substr(0, end), ".") || (!rest.empty() && !skip(rest, " ")))
    return false;
  line = rest;
  return true;
}

/// `line` must not have its end.
std::string_view without_time(std::string_view line) {
  if (!take_time(line)) {
    // `gh run view --log` puts the job and the step first.
    const auto job = line.find('\t');
    const auto step = job == std::string_view::npos ? std::string_view::npos : line.find('\t', job + 1);
    if (auto rest = line.substr(step + 1); step != std::string_view::npos && take_time(rest)) line = rest;
  }
  take_build_step(line);
  return line;
}

}  // namespace

std::string_view LogLines::peek() const {
  return rest_.substr(0, std::min(rest_.find('\n'), rest_.size() - 1) + 1);
}

std::string_view LogLines::take() {
  const auto line = peek();
  rest_.remove_prefix(line.size());
  ++number_;
  return line;
}

std::string strip_decoration(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  const auto plain = without_escapes(line);
  line = plain;
  line = without_time(line.substr(0, line.find_last_not_of("\r ") + 1));
  // A terminal shows only what follows the last return.
  line = without_bom(line.substr(line.rfind('\r') + 1));
  if (!skip(line, "##[error]")) skip(line, "##[warning]");
  return std::string(line);
}

Decoration decoration_of(std::string_view line) {
  const auto plain = without_colours(line);
  return {plain.size() < line.size(), without_time(plain).size() < plain.size()};
}

std::string without_decoration(std::string_view line, Decoration decoration) {
  auto plain = decoration.coloured ? without_colours(line) : std::string(line);
  if (!decoration.timed) return plain;
  const auto body = std::string_view(plain).substr(0, plain.find_last_not_of("\r\n") + 1);
  return plain.substr(body.size() - without_time(body).size());
}

}  // namespace fixwright
