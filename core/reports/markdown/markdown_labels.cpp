#include "core/reports/markdown/markdown_labels.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "core/reports/regex_search.hpp"

namespace fixwright::markdown {
namespace {

bool is_place_label(const std::string& line) {
  static const RE2 label(R"((?i)(?:^\PL*|[|·] *)(?:location|file|path|where|place)s? *:)");
  return matches(line, label);
}

}  // namespace

std::string first_line(const MarkdownBlock& block) {
  return block.lines.empty() ? "" : block.lines[0];
}

Location place_in(const std::string& line, bool allow_unquoted, std::string* written) {
  static const RE2 candidate(R"((`[^`]+`(?::\d+(?:[-–]\d+)?)?|[^\s`(\[]+(?::|#L)\d+(?::\d+)?(?:[-–]L?\d+)?))");
  static const RE2 file(R"([^=:]*(?:\.[A-Za-z][\w+-]*|[a-z]file|/[\w-]+)|[A-Za-z]:[\\/][^:]+)");
  static const RE2 host(R"([^/]*\.(?:com|org|net|io|dev|local|internal))");
  re2::StringPiece rest(line);
  for (std::string text; RE2::FindAndConsume(&rest, candidate, &text);) {
    if (!allow_unquoted && !text.starts_with('`')) continue;
    auto place = WrittenLocation::parse(replace_all(text, "`", ""));
    if (place.region.line == 0 || !RE2::FullMatch(place.path, file) || RE2::FullMatch(place.path, host)) continue;
    if (written != nullptr) *written = text;
    return place;
  }
  return std::nullopt;
}

Location labelled_place(Blocks blocks) {
  static const RE2 file_label(R"((?i)^\PL*(?:location|file|path) *: *(?:`([^`]+)`|([^\s,]+)))");
  static const RE2 line_label(R"((?i)\blines?(?:\(s\))? *:? *`?(\d+(?:[-–]\d+)?))");
  std::string quoted;
  std::string bare;
  for (const auto& block : blocks) {
    for (const auto& line : block.lines) {
      if (auto place = is_place_label(line) ? place_in(line, true) : std::nullopt) return place;
      const bool names_file = RE2::PartialMatch(line, file_label, &quoted, &bare);
      std::string numbers;
      if ((names_file || lower(line).starts_with("line")) && RE2::PartialMatch(line, line_label, &numbers)) {
        if (auto place = place_in(fmt::format("`{}{}:{}`", quoted, bare, numbers), false)) return place;
      }
    }
  }
  return std::nullopt;
}

Location mentioned_place(Blocks blocks) {
  for (const auto& block : blocks) {
    for (const auto& line : block.lines) {
      if (auto place = place_in(line, false)) return place;
    }
  }
  return std::nullopt;
}

Location item_place(const MarkdownBlock& item) {
  if (auto place = labelled_place({&item, 1})) return place;
  if (auto place = place_in(first_line(item), true)) return place;
  return mentioned_place({&item, 1});
}

std::optional<Severity> take_severity(std::string& line, const RE2& expression) {
  re2::StringPiece rest(line);
  std::string match;
  for (std::string word; RE2::FindAndConsume(&rest, expression, &match, &word);) {
    if (lower(word).ends_with('s')) word.pop_back();
    if (const auto severity = parse_severity(word)) {
      line.erase(line.size() - rest.size() - match.size(), match.size());
      return severity;
    }
  }
  return std::nullopt;
}

std::optional<Severity> take_severity_tag(std::string& title) {
  static const RE2 bracketed(R"((?i)(\B[\[(](?:severity: *)?[^\w`]*(\w+)(?: severity| priority)?[\])]))");
  static const RE2 leading(R"((?i)^([^\w`]*(\w+)(?: severity| priority)? *(?::|[-–—] )))");
  const auto severity = take_severity(title, bracketed);
  return severity ? severity : take_severity(title, leading);
}

std::optional<Severity> labelled_severity(Blocks blocks) {
  static const RE2 label(R"((?i)(\b(?:severity|priority) *: *\W*(\w+)))");
  for (const auto& block : blocks) {
    for (auto line : block.lines) {
      if (const auto severity = take_severity(line, label)) return severity;
    }
  }
  return std::nullopt;
}

}  // namespace fixwright::markdown
