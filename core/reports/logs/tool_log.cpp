#include "core/reports/logs/tool_log.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "core/base/regex_search.hpp"
#include "core/data/json_scanner.hpp"
#include "core/data/log_lines.hpp"
#include "core/reports/diff_report.hpp"
#include "core/reports/logs/line_patterns.hpp"
#include "core/reports/logs/printed_text.hpp"

namespace fixwright {
namespace {

bool may_open_diff(std::string_view line) {
  return starts_with_any(line, {"--- ", "diff --git "});
}

/// Splits a log into its three kinds of content. Diffs go to the builder, embedded data is collected for `finish`, and
/// `next_line` returns the remaining lines, with an empty line in place of each diff or piece of data.
class LogSplitter {
public:
  LogSplitter(std::string_view text, const WorkingDirectories& directories, ReportBuilder& builder)
      : lines_(text), directories_(directories), builder_(builder) {}

  std::optional<std::string> next_line() {
    // The caller reads one line ahead, so `directories_` reaches a line of data only when the next line is asked for.
    if (std::exchange(follows_data_, false)) {
      for (auto& directory : directories_.current()) data_directories_.insert(std::move(directory));
    }
    if (!rest_of_line_.empty()) return take_data(std::exchange(rest_of_line_, {}));
    if (lines_.empty()) return std::nullopt;
    const auto start = lines_;
    auto line = strip_decoration(lines_.take());
    raw_ = start.peek();
    if (line.starts_with("```")) in_fence_ = !in_fence_;
    if (may_open_diff(line) && at_diff(start)) {
      if (in_fence_) return line;
      lines_ = start;
      // The caller reads one line ahead, so an empty line is returned first to let `directories_` reach the diff.
      is_diff_next_ = !is_diff_next_;
      if (!is_diff_next_) read_diff();
      return "";
    }
    if (has_diff_ && !in_fence_) check_line_after_diff(line, lines_, builder_);
    if (line.starts_with("+++ ")) skip_hunk_header();
    return take_yaml(line, start) ? "" : take_data(std::move(line));
  }

  LogData finish(bool has_fixed_shape) {
    // All data is read after the last line, so a path in it may start in any directory in which data was printed.
    const bool has_data = !json_.text.empty() || !data_.parts.empty();
    builder_.set_directories(has_data ? Strings(data_directories_.begin(), data_directories_.end())
                                      : directories_.all());
    data_.has_sure_findings = has_fixed_shape || has_diff_;
    if (!json_.text.empty()) data_.parts.push_back(std::move(json_));
    return std::move(data_);
  }

private:
  void read_diff() {
    // git writes paths from the root, wherever it runs.
    auto directories = directories_.current();
    directories.insert(directories.begin(), "");
    builder_.set_directories(std::move(directories));
    take_diff(lines_, builder_);
    has_diff_ = true;
  }

  /// Skips the hunk header of a diff that is not about a file, so that it is not mistaken for a fragment of a damaged
  /// diff.
  void skip_hunk_header() {
    if (strip_decoration(lines_.peek()).starts_with("@@ -")) lines_.take();
  }

  void record_data_context() {
    const auto decoration = decoration_of(raw_);
    data_.decorated |= decoration.coloured || decoration.timestamped;
    data_.fenced |= in_fence_;
    follows_data_ = true;
  }

  /// Consumes the JSON or XML that starts at `line`, and returns an empty string. Returns `line` unchanged if no data
  /// starts there.
  std::string take_data(std::string line) {
    if (may_open_json(line)) return take_json(std::move(line));
    if (!line.starts_with('<')) {
      follows_xml_declaration_ &= line.empty();
      return line;
    }
    static const BytePattern start_tag(R"(<([A-Za-z][\w:.-]*)[^<>]*?(/?)(?:>|$))");
    follows_xml_declaration_ |= line.starts_with("<?xml ") && !in_fence_;
    const Search root(line, start_tag);
    if (!root || !(follows_xml_declaration_ || starts_with_any(root[0], {"<checkstyle", "<results version"})))
      return line;
    follows_xml_declaration_ = false;
    const auto closing = root[2].empty() ? fmt::format("</{}>", root[1]) : "/>";
    return take_xml(std::move(line), closing);
  }

  std::string take_json(std::string line) {
    LogData::Part value{lines_.number()};
    JsonLineScanner scanner;
    for (auto ahead = lines_;; line = strip_decoration(ahead.take())) {
      std::string_view rest = line;
      auto state = scanner.scan(rest);
      // Not every tool ends its JSON with a newline, so another's output may follow it.
      for (; state == JsonLineScanner::State::closed; state = scanner.scan(rest)) {
        if (!may_open_json(rest)) {
          rest_of_line_ = rest;
          lines_ = ahead;
          keep_json(value.line, value.text.append(line, 0, line.size() - rest.size()));
          return {};
        }
      }
      value.text.append(line).append("\n");
      if (state == JsonLineScanner::State::open) lines_ = ahead;
      if (state == JsonLineScanner::State::broken || ahead.empty()) {
        const bool is_first_line = ahead.number() == value.line;
        if (data_.broken.text.empty() && contains(value.text, "\":")) data_.broken = std::move(value);
        return is_first_line ? line : "";
      }
    }
  }

  void keep_json(std::size_t line, std::string_view value) {
    record_data_context();
    // JSON without a string, such as `[]`, has no path, so its directory must not put other paths in doubt.
    follows_data_ = contains(value, "\"");
    if (json_.text.empty()) json_.line = line;
    json_.text.append(value).append("\n");
  }

  std::string take_xml(std::string line, std::string_view closing) {
    record_data_context();
    auto& part = data_.parts.emplace_back(LogData::Part{lines_.number()});
    for (; !contains(line, closing) && !lines_.empty(); line = strip_decoration(lines_.take()))
      part.text += line + '\n';
    const auto end = contains(line, closing) ? line.rfind(closing) + closing.size() : line.size();
    part.text.append(line, 0, end);
    rest_of_line_ = line.substr(end);
    return {};
  }

  /// Consumes a YAML report that starts at `line`, and returns whether there was one. Many log lines look like YAML, so
  /// a run of such lines counts only if it has a list of findings.
  bool take_yaml(std::string_view line, LogLines ahead) {
    static const RE2 opening(R"(^(?:- )?[A-Za-z_][\w-]*:(?: |$))", RE2::Latin1);
    static const RE2 continuation(R"(^(?:$|[ \t]|- |# |---$|\.\.\.$|[A-Za-z_][\w-]*:(?: |$)))", RE2::Latin1);
    static const RE2 findings_list(
        R"((?m)^ *(?:(?:issues|comments|Diagnostics):\s+- |findings:\s+[-\[\w]|- (?:id|title|file|severity): )|^title: )",
        RE2::Latin1);
    if (lines_.number() <= not_yaml_until_ || !contains(line, ":") || !matches(line, opening)) return false;
    const auto decoration = decoration_of(raw_);
    LogData::Part run{lines_.number()};
    while (!ahead.empty() && matches(strip_decoration(ahead.peek()), continuation))
      run.text += without_decoration(ahead.take(), decoration);
    not_yaml_until_ = ahead.number();
    if (!matches(run.text, findings_list) && !has_yaml_position(run.text)) return false;
    record_data_context();
    data_.parts.push_back(std::move(run));
    lines_ = ahead;
    return true;
  }

  LogLines lines_;
  const WorkingDirectories& directories_;
  ReportBuilder& builder_;
  std::string_view raw_;      ///< The latest line, with its colours and timestamp.
  std::string rest_of_line_;  ///< The unread text that followed some data on the same line.
  bool in_fence_ = false;
  bool has_diff_ = false;
  bool is_diff_next_ = false;
  bool follows_data_ = false;
  bool follows_xml_declaration_ = false;
  /// The root is always among these, because a review's paths start there.
  std::set<std::string> data_directories_{""};
  std::size_t not_yaml_until_ = 0;  ///< The lines up to this number have already been tried as YAML.
  LogData::Part json_;
  LogData data_;
};

}  // namespace

bool starts_like_data(std::string_view text) {
  text = trim(text);
  return (text.size() > 1 && may_open_json(text)) || text.starts_with("<?xml");
}

bool has_yaml_position(std::string_view text) {
  static const BytePattern position(
      R"((?m)^ +(?:start_?|begin_?)?(?:[lL]ine|[cC]ol(?:umn)?)_?(?i:no|num|number|pos|start)?: +["']?\d+["']?\s*$)");
  return matches(text, position);
}

bool contains_tool_output(std::string_view text) {
  static const BytePattern tools_own(
      R"(^ +\d+:\d+ +(?:error|warning|✖|⚠|[A-Z]+\d+) |^In .* line \d+:$|━━$|^\s+\^[\^~-]*$|Entering directory|^(?:not )?ok \d+ )");
  bool in_fence = false;
  for (LogLines lines(text); !lines.empty(); lines.take()) {
    const auto line = strip_decoration(lines.peek());
    if (starts_with_any(trim(line), {"```", "~~~"}) && !contains(line, "^")) in_fence = !in_fence;
    if (in_fence) continue;
    if ((may_open_diff(line) && at_diff(lines)) || parse_ci_annotation(line) || matches(line, tools_own)) return true;
    const auto found = line.starts_with(' ') ? std::nullopt : parse_located_line(line);
    if (found && !contains(found->file, " ") && (!found->level.empty() || found->rule_leads)) return true;
  }
  return false;
}

std::string_view failure_to_run_in(std::string_view text) {
  static const BytePattern failure(R"((?m)(?:\b(?:sh: \d+|bash: line \d+): \S+: (?:command )?not found|)"
                                   R"(\S+: \*\*\* .*(?:\] Error 12[67]|\.  Stop\.))\r?$)");
  return trim(Search(text, failure)[0]);
}

LogData read_log(std::string_view text, ReportBuilder& builder) {
  WorkingDirectories directories(text, builder);
  LogSplitter splitter(text, directories, builder);
  const bool has_fixed_shape = read_printed_findings(
      text, [&] { return splitter.next_line(); }, directories, builder);
  return splitter.finish(has_fixed_shape);
}

}  // namespace fixwright
