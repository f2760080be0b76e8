#include "core/reports/logs/printed_fixes.hpp"

#include <fmt/core.h>

namespace fixwright {
namespace {

/// Removes a C string literal from the front of `text`, and returns its value.
std::optional<std::string> take_literal(std::string_view& text) {
  if (!text.starts_with('"')) return std::nullopt;
  std::string value;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"') {
      text.remove_prefix(i + 1);
      return value;
    }
    if (text[i] != '\\') {
      value += text[i];
      continue;
    }
    ++i;
    const auto escape = text.substr(i, 3);
    if (escape.size() == 3 && escape.find_first_not_of("01234567") == std::string_view::npos) {
      value += static_cast<char>((escape[0] - '0') * 64 + (escape[1] - '0') * 8 + (escape[2] - '0'));
      i += 2;
    } else if (const auto known = std::string_view("nt\\\"").find(escape.substr(0, 1));
               !escape.empty() && known != std::string_view::npos) {
      value += std::string_view("\n\t\\\"")[known];
    } else {
      break;
    }
  }
  return std::nullopt;
}

/// Removes `:{LINE:COLUMN-LINE:COLUMN}:` from the front of `text`, and returns the region.
std::optional<Region> take_range(std::string_view& text, Counting counting) {
  const auto end = text.find("}:");
  if (!text.starts_with(":{") || end == std::string_view::npos) return std::nullopt;
  std::vector<std::uint32_t> numbers;
  for (const auto& part : split_copies(replace_all(text.substr(2, end - 2), "-", ":"), ':')) {
    const auto number = parse_integer(part).value_or(0);
    if (number < 1 || number > INT32_MAX) return std::nullopt;
    numbers.push_back(static_cast<std::uint32_t>(number));
  }
  if (numbers.size() != 4) return std::nullopt;
  text.remove_prefix(end + 2);
  return Region{Region::Kind::lines, counting, numbers[0], numbers[1], numbers[2], numbers[3]};
}

}  // namespace

std::optional<FixIt> parse_fix_it(std::string_view line, Counting counting) {
  auto file = take_literal(line).value_or("");
  const auto region = take_range(line, counting);
  auto text = take_literal(line);
  if (file.empty() || !region || !text || !line.empty()) return std::nullopt;
  return FixIt{std::move(file), *region, std::move(*text)};
}

void add_codespell_fixes(std::string_view message, ReportedFinding& finding) {
  constexpr std::string_view arrow = " ==> ";
  const auto word = message.substr(0, message.find(' '));
  if (!message.substr(word.size()).starts_with(arrow)) return;
  const auto rest = message.substr(word.size() + arrow.size());
  const auto corrections = split(rest.substr(0, rest.find(" | ")), ',');
  finding.tool = "codespell";
  finding.rule = "spelling";
  const bool is_certain = corrections.size() == 1 && rest.find_first_of("|,") == std::string_view::npos;
  constexpr std::size_t max_options = 26;
  for (const auto correction : corrections) {
    if (trim(correction).empty() || finding.options.size() == max_options) continue;
    ReportedOption option{{.safety = is_certain ? Safety::safe : Safety::manual,
                           .label = fmt::format("Replace with `{}`", trim(correction))}};
    option.edits.push_back({.kind = ReportedEdit::Kind::quoted,
                            .file = finding.places[0].file,
                            .region = finding.places[0].region,
                            .text = std::string(trim(correction)),
                            .old = std::string(word),
                            .whole_lines = true});
    finding.options.push_back(std::move(option));
  }
}

}  // namespace fixwright
