#include "core/reports/logs/log_lines.hpp"

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Whether the text starts with `mask`, in which 9 matches any digit.
bool starts_with_mask(std::string_view text, std::string_view mask) {
  return text.size() >= mask.size() && std::equal(mask.begin(), mask.end(), text.begin(), [](char wanted, char c) {
           return wanted == '9' ? is_digit(c) : wanted == c;
         });
}

std::string without_escapes(std::string_view line) {
  std::string plain;
  for (auto at = line.find('\x1b'); at != std::string_view::npos; at = line.find('\x1b')) {
    plain += line.substr(0, at);
    line.remove_prefix(at + 1);
    auto last = std::string_view::npos;
    if (skip(line, "]")) {  // A hyperlink ends with BEL or with ESC and a backslash.
      last = line.find_first_of("\a\\");
    } else {
      if (!skip(line, "[")) skip(line, "(");
      last = line.find_first_not_of("0123456789;:?");
    }
    line.remove_prefix(last == std::string_view::npos ? line.size() : last + 1);
  }
  return plain.append(line);
}

bool take_timestamp(std::string_view& line) {
  auto rest = without_bom(line);
  const bool bracketed = skip(rest, "[");
  const bool dated = starts_with_mask(rest, "9999-99-99T99:99:99") || starts_with_mask(rest, "9999-99-99 99:99:99");
  if (dated) rest.remove_prefix(std::string_view("9999-99-99T").size());
  if (!starts_with_mask(rest, "99:99:99")) return false;
  rest.remove_prefix(std::min(rest.find_first_not_of("0123456789:.,+-Z"), rest.size()));
  if ((bracketed && !skip(rest, "]")) || (!rest.empty() && !skip(rest, " "))) return false;
  // GitLab's runner also names the stream.
  if (dated && (starts_with_mask(rest, "99O ") || starts_with_mask(rest, "99E "))) rest.remove_prefix(4);
  line = rest;
  return true;
}

/// Removes the step number and elapsed seconds that `docker build` puts before each line, as in `#8 1.234 `.
bool take_build_step(std::string_view& line) {
  if (!starts_with_mask(line, "#9")) return false;
  const auto seconds = line.substr(std::min(line.find_first_not_of("0123456789", 1), line.size()));
  const auto end = std::min(seconds.find_first_not_of("0123456789.", 1), seconds.size());
  auto rest = seconds.substr(end);
  if (!starts_with_mask(seconds, " 9") || !contains(seconds.substr(0, end), ".") || (!rest.empty() && !skip(rest, " ")))
    return false;
  line = rest;
  return true;
}

/// Removes the timestamp and the CI prefixes around it. `line` must not include its line ending.
std::string_view without_timestamp(std::string_view line) {
  if (!take_timestamp(line)) {
    // `gh run view --log` puts the job and the step first.
    const auto job = line.find('\t');
    const auto step = job == std::string_view::npos ? std::string_view::npos : line.find('\t', job + 1);
    if (auto rest = line.substr(step + 1); step != std::string_view::npos && take_timestamp(rest)) line = rest;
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
  line = without_timestamp(line.substr(0, line.find_last_not_of("\r ") + 1));
  // A progress bar overwrites its line, so only the text after the last carriage return counts.
  line = without_bom(line.substr(line.rfind('\r') + 1));
  if (!skip(line, "##[error]")) skip(line, "##[warning]");
  return std::string(line);
}

Decoration decoration_of(std::string_view line) {
  const auto plain = without_colours(line);
  return {plain.size() < line.size(), without_timestamp(plain).size() < plain.size()};
}

std::string without_decoration(std::string_view line, Decoration decoration) {
  auto plain = decoration.coloured ? without_colours(line) : std::string(line);
  if (!decoration.timestamped) return plain;
  const auto body = std::string_view(plain).substr(0, plain.find_last_not_of("\r\n") + 1);
  return plain.substr(body.size() - without_timestamp(body).size());
}

}  // namespace fixwright
