#include "core/reports/logs/tool_log.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/reports/diffs/diff_report.hpp"
#include "core/reports/logs/line_patterns.hpp"
#include "core/reports/logs/log_lines.hpp"
#include "core/reports/logs/printed_text.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

bool matches(std::string_view text, const RE2& expression) {
  return RE2::PartialMatch({text.data(), text.size()}, expression);
}

/// A bracket alone on its line counts too.
bool may_open_json(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const auto next = text.find_first_not_of(" \t\r\n", 1);
  return next == std::string_view::npos || contains(text[0] == '{' ? "\"}" : "{[]\"", text.substr(next, 1));
}

bool may_open_diff(std::string_view line) {
  return starts_with_any(line, {"--- ", "diff --git "});
}

/// Follows a JSON value from line to line, and gives up at the first thing that JSON cannot hold.
class JsonExtent {
public:
  enum class State : std::uint8_t { open, closed, broken };

  /// Leaves in `line` what follows a closed value.
  State pass(std::string_view& line) {
    while (!line.empty() && !line.starts_with("//")) {
      const char first = line[0];
      const auto size = token_size(line);
      if (size == 0) return State::broken;
      line.remove_prefix(size);
      if (first == '{' || first == '[') ++depth_;
      if ((first == '}' || first == ']') && --depth_ == 0) return State::closed;
    }
    return State::open;
  }

private:
  static std::size_t token_size(std::string_view text) {
    if (text[0] == ' ') return std::min(text.find_first_not_of(' '), text.size());
    if (text[0] == '"') {
      for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2U : 1U) {
        if (text[i] == '"') return i + 1;
      }
      return 0;
    }
    if (contains("{}[]:,\t0123456789+-.eE", text.substr(0, 1))) return 1;
    for (const std::string_view word : {"true", "false", "null", "NaN", "Infinity"}) {
      if (text.starts_with(word)) return word.size();
    }
    return 0;
  }

  std::size_t depth_ = 0;
};

/// Hands out the lines that are for people, and takes the diffs and the data from between them.
class LogSplitter {
public:
  LogSplitter(std::string_view text, ReportBuilder& builder) : lines_(text), builder_(builder) {}

  std::optional<std::string> next_line() {
    if (!rest_of_line_.empty()) return take_data(std::exchange(rest_of_line_, {}));
    if (lines_.empty()) return std::nullopt;
    const auto start = lines_;
    auto line = strip_decoration(lines_.take());
    raw_ = start.peek();
    if (line.starts_with("```")) in_fence_ = !in_fence_;
    if (may_open_diff(line) && at_diff(start)) {
      if (in_fence_) return line;
      lines_ = start;
      take_diff(lines_, builder_);
      has_diff_ = true;
      return "";
    }
    if (has_diff_ && !in_fence_) check_beside_diff(line, lines_, builder_);
    if (line.starts_with("+++ ")) skip_hunk_header();
    return take_yaml(line, start) ? "" : take_data(std::move(line));
  }

  LogData finish() {
    if (!json_.text.empty()) data_.parts.push_back(std::move(json_));
    return std::move(data_);
  }

private:
  /// That of a diff which is about no file.
  void skip_hunk_header() {
    if (strip_decoration(lines_.peek()).starts_with("@@ -")) lines_.take();
  }

  void note_data() {
    const auto decoration = decoration_of(raw_);
    data_.decorated |= decoration.coloured || decoration.timed;
    data_.fenced |= in_fence_;
  }

  /// Gives the line that is then left to be read.
  std::string take_data(std::string line) {
    if (may_open_json(line)) return take_json(std::move(line));
    if (!line.starts_with('<')) return line;
    if (contains(line, "<checkstyle")) return take_xml(std::move(line), "</checkstyle>");
    if (contains(line, "<results version")) return take_xml(std::move(line), "</results>");
    return line;
  }

  std::string take_json(std::string line) {
    LogData::Part value{lines_.number()};
    JsonExtent extent;
    for (auto ahead = lines_;; line = strip_decoration(ahead.take())) {
      std::string_view rest = line;
      auto state = extent.pass(rest);
      // Not every tool ends its JSON with a newline, so another's output may follow it.
      for (; state == JsonExtent::State::closed; state = extent.pass(rest)) {
        if (!may_open_json(rest)) {
          rest_of_line_ = rest;
          lines_ = ahead;
          keep_json(value.line, value.text.append(line, 0, line.size() - rest.size()));
          return {};
        }
      }
      value.text.append(line).append("\n");
      if (state == JsonExtent::State::open) lines_ = ahead;
      if (state == JsonExtent::State::broken || ahead.empty()) {
        const bool is_first_line = ahead.number() == value.line;
        if (data_.broken.text.empty() && contains(value.text, "\":")) data_.broken = std::move(value);
        return is_first_line ? line : "";
      }
    }
  }

  void keep_json(std::size_t line, std::string_view value) {
    note_data();
    if (json_.text.empty()) json_.line = line;
    json_.text.append(value).append("\n");
  }

  std::string take_xml(std::string line, std::string_view closing) {
    note_data();
    auto& part = data_.parts.emplace_back(LogData::Part{lines_.number()});
    if (line.ends_with("/>") && !contains(line, "<file")) closing = "/>";
    for (; !contains(line, closing) && !lines_.empty(); line = strip_decoration(lines_.take()))
      part.text += line + '\n';
    const auto end = contains(line, closing) ? line.rfind(closing) + closing.size() : line.size();
    part.text.append(line, 0, end);
    rest_of_line_ = line.substr(end);
    return {};
  }

  /// Many lines look like YAML. A run of them is a report only if it lists findings.
  bool take_yaml(std::string_view line, LogLines ahead) {
    static const RE2 opening(R"(^(?:- )?[A-Za-z_][\w-]*:(?: |$))", RE2::Latin1);
    static const RE2 goes_on(R"(^(?:$|[ \t]|- |# |---$|\.\.\.$|[A-Za-z_][\w-]*:(?: |$)))", RE2::Latin1);
    static const RE2 lists(R"((?m)^ *(?:(?:findings|issues|comments|Diagnostics):\s+- |- (?:id|title): ))",
                           RE2::Latin1);
    if (lines_.number() <= not_yaml_until_ || !contains(line, ":") || !matches(line, opening)) return false;
    const auto decoration = decoration_of(raw_);
    LogData::Part run{lines_.number()};
    while (!ahead.empty() && matches(strip_decoration(ahead.peek()), goes_on))
      run.text += without_decoration(ahead.take(), decoration);
    not_yaml_until_ = ahead.number();
    if (!matches(run.text, lists)) return false;
    note_data();
    data_.parts.push_back(std::move(run));
    lines_ = ahead;
    return true;
  }

  LogLines lines_;
  ReportBuilder& builder_;
  std::string_view raw_;  ///< The latest line, as the log has it.
  std::string rest_of_line_;
  bool in_fence_ = false;
  bool has_diff_ = false;
  std::size_t not_yaml_until_ = 0;
  LogData::Part json_;
  LogData data_;
};

}  // namespace

bool opens_as_data(std::string_view text) {
  text = trim(text);
  return (text.size() > 1 && may_open_json(text)) || text.starts_with("<?xml");
}

bool shows_tools_output(std::string_view text) {
  bool in_fence = false;
  for (LogLines lines(text); !lines.empty(); lines.take()) {
    const auto line = strip_decoration(lines.peek());
    if (starts_with_any(trim(line), {"```", "~~~"}) && !contains(line, "^")) in_fence = !in_fence;
    if (in_fence) continue;
    if ((may_open_diff(line) && at_diff(lines)) || annotation(line) || frame_top(line) || table_row(line)) return true;
    const auto found = line.starts_with(' ') ? std::nullopt : placed_line(line);
    if (found && !contains(found->file, " ") && (!found->level.empty() || found->rule_leads)) return true;
  }
  return false;
}

LogData read_log(std::string_view text, ReportBuilder& builder) {
  LogSplitter splitter(text, builder);
  read_printed_findings(
      text, [&] { return splitter.next_line(); }, builder);
  return splitter.finish();
}

void drop_repeated_lines(Report& report, std::size_t first_of_data) {
  auto& findings = report.findings;
  if (first_of_data == 0 || first_of_data == findings.size()) return;
  // One form may have the absolute path, and the other a relative one.
  const auto spot_of = [&](const ReportedFinding& finding) {
    return std::pair(std::string(name_of(report.files[finding.places[0].file].path)), finding.places[0].region.line);
  };
  const auto same_file = [&](const ReportedFinding& left, const ReportedFinding& right) {
    const auto one = '/' + normal_path(report.files[left.places[0].file].path);
    const auto other = '/' + normal_path(report.files[right.places[0].file].path);
    return one.ends_with(other) || other.ends_with(one);
  };
  // A minified file has all its findings on one line, and comparing every pair would take long.
  constexpr std::size_t most_compared = 64;
  std::map<std::pair<std::string, std::uint32_t>, std::vector<const ReportedFinding*>> in_data;
  for (auto i = first_of_data; i < findings.size(); ++i) {
    if (findings[i].places.empty()) continue;
    if (auto& here = in_data[spot_of(findings[i])]; here.size() < most_compared) here.push_back(&findings[i]);
  }
  const auto is_dropped = [&](const ReportedFinding& printed) {
    if (printed.tool == "diff") return false;
    if (is_of_a_dependency(report.files[printed.places[0].file].path)) return true;
    const auto here = in_data.find(spot_of(printed));
    return here != in_data.end() && std::ranges::any_of(here->second, [&](const ReportedFinding* other) {
             return same_file(printed, *other) &&
                    (other->review || contains(printed.title, other->title) || contains(other->title, printed.title));
           });
  };
  const auto end = findings.begin() + static_cast<std::ptrdiff_t>(first_of_data);
  findings.erase(std::remove_if(findings.begin(), end, is_dropped), end);
}

}  // namespace fixwright
