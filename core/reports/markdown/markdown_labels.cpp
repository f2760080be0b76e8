#include "core/reports/markdown/markdown_labels.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/reports/logs/line_patterns.hpp"

namespace fixwright::markdown {
namespace {

/// Returns the first value that `find` gives for a line of the blocks.
template <typename Find>
auto first_in_lines(Blocks blocks, const Find& find) -> decltype(find(std::string())) {
  for (const auto& block : blocks) {
    for (const auto& line : block.lines) {
      if (auto found = find(line)) return found;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_place_label(const std::string& line) {
  static const RE2 label(R"((?i)(?:^\PL*|[|·] *)(?:location|file|path|where|place)s? *:)");
  return matches(line, label);
}

bool covers(const WrittenLocation& outer, const WrittenLocation& inner) {
  const auto line = inner.region.line;
  const bool has_line =
      line == 0 || outer.region.line == 0 || (line >= outer.region.line && line <= outer.region.end_line);
  return has_line && may_be_same_file(outer.path, inner.path);
}

std::string first_line(const MarkdownBlock& block) {
  return block.lines.empty() ? "" : block.lines[0];
}

std::string with_compact_places(std::string line) {
  static const std::string path = R"((?:`([^`:]+\.\w+|[^`: ]+file)`|([\w./-]+\.[A-Za-z]\w*)))";
  static const RE2 range(
      R"((?i)((?:\blines?:? `?|\bL|\w:)\d+)(`?)(?:[-–—]|\.\.| (?:to|through|thru|until) )(?:line |L)?(?:(\d+)\b|`(\d+)`))");
  static const RE2 spaced_range(R"((?i)(\blines \d+|`[^`\s]+:\d+) [-–—] (\d+))");
  static const RE2 file_first(
      "(?i)" + path +
      R"([,:]? *(?:(?:at|on|around|near|from|between|[-–—|]) +)?(?:\((?:lines? ~?|L)(\d+(?:-\d+)?)\)|(?:lines?:? ~?|L)(\d+(?:-\d+)?)))");
  static const RE2 line_first(R"((?i)\blines? (\d+(?:-\d+)?) (?:of|in) )" + path);
  RE2::GlobalReplace(&line, spaced_range, "\\1-\\2");
  RE2::GlobalReplace(&line, range, "\\1-\\3\\4\\2");
  RE2::GlobalReplace(&line, file_first, "`\\1\\2:\\3\\4`");
  RE2::GlobalReplace(&line, line_first, "`\\2\\3:\\1`");
  return line;
}

Location place_in(const std::string& line, bool allow_unquoted, std::string* written) {
  static const RE2 candidate(R"((`[^`]+`(?::\d+(?:-\d+)?)?|[^\s`(\[]+(?::|#L)\d+(?::\d+)?(?:-L?\d+)?))");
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

Location file_in_line(const std::string& line, FileIndex& files) {
  static const RE2 candidate(
      R"(`([^`]+)`|(?i:(?:location|file|path)s? *: *)([\w./-]+\w)|^([\w./-]+\.\w+)(?:$|:| [-–—(]))");
  re2::StringPiece rest(line);
  for (std::string quoted, labelled, leading; RE2::FindAndConsume(&rest, candidate, &quoted, &labelled, &leading);) {
    const auto path = fmt::format("{}{}{}", quoted, labelled, leading);
    const auto known = files.known_end(path);
    const bool is_path = contains(path, ".") || contains(path, "/") || path.ends_with("file");
    if (is_path && !known.empty() && !contains(path.substr(0, path.size() - known.size()), " "))
      return WrittenLocation{path};
  }
  return std::nullopt;
}

Location labelled_file(Blocks blocks, FileIndex& files) {
  const auto file_in = [&](const std::string& line) {
    return is_place_label(line) ? file_in_line(line, files) : Location();
  };
  return first_in_lines(blocks, file_in);
}

Location labelled_place(Blocks blocks) {
  static const RE2 file_label(R"((?i)^\PL*(?:location|file|path) *: *(?:`([^`]+)`|([^\s,]+)))");
  static const RE2 line_label(R"((?i)\blines?(?:\(s\))? *:? *`?(\d+(?:[-–]\d+)?))");
  std::string_view path;
  return first_in_lines(blocks, [&](const std::string& line) {
    if (auto place = is_place_label(line) ? place_in(line, true) : std::nullopt) return place;
    const Search file(line, file_label);
    if (file) path = file.either({1, 2});
    const Search numbers(file || lower(line).starts_with("line") ? line : std::string_view(), line_label);
    return numbers ? place_in(fmt::format("`{}:{}`", path, numbers[1]), false) : std::nullopt;
  });
}

Location mentioned_place(Blocks blocks) {
  return first_in_lines(blocks, [](const std::string& line) { return place_in(line, false); });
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

std::optional<Severity> opening_severity(const std::string& line) {
  static const RE2 label(
      R"((?i)^[^\w`]*(critical|blocker|high|major|medium|minor|low|nit|P[0-3]))"
      R"((?:(?: (?:bug|issue|finding)(?: #?\d+)?| \([\w -]+\))?(?: ?[:\]]| [-–—] )| \([\w -]+\) +`| (?:severity|priority|risk)(?:$|[:\]]| [-–—] )))");
  return parse_severity(Search(line, label)[1]);
}

std::optional<Severity> severity_in_title(const std::string& title) {
  static const RE2 set_off(R"(^\W*(CRITICAL|HIGH|MEDIUM|LOW)\b|\p{So} ?(CRITICAL|HIGH|MEDIUM|LOW)$|)"
                           R"((?i: [-–—|] (critical|high|medium|low)(?:$| [-–—|] )|)"
                           R"(\((?:security|bug|correctness|performance|line \d+), (critical|high|medium|low)\)))");
  return parse_severity(Search(title, set_off).either({1, 2, 3, 4}));
}

std::optional<Severity> labelled_severity(Blocks blocks) {
  static const RE2 label(R"((?i)(\b(?:severity|priority|risk)(?: level)? *: *(?::\w+:)?\W*(\w+)))");
  static const RE2 lone_label(R"((?i)^\W*severity\W*$)");
  bool follows_label = false;
  return first_in_lines(blocks, [&](std::string line) {
    if (std::exchange(follows_label, matches(line, lone_label))) line.insert(0, "severity: ");
    return take_severity(line, label);
  });
}

}  // namespace fixwright::markdown
