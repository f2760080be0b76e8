#include "core/reports/logs/printed_text.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <utility>

#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/logs/named_places.hpp"
#include "core/reports/logs/namesakes.hpp"
#include "core/reports/logs/printed_fixes.hpp"
#include "core/reports/logs/tool_heuristics.hpp"

namespace fixwright {
namespace {

/// Whether the line is a frame of a stack trace, a test's output, a shell's error, or a program's log of its own work.
bool is_runtime_line(std::string_view line, const NamedPlace& place) {
  static const BytePattern frame(
      R"(^[\s#]*(?:at |from \S+:in |File ".*", line \d+, in |#\d+ +\S|❯ |\S+:in )| \+0x[\da-f]+$|panicked at |)"
      R"(\b(?:at|by) 0x[\dA-F]+: |\) at \S+:\d+$|:\d+: ?in (?:\S+$|[`'])|^\t\S+:\d+: in |^\s+\S+ \(\S+:\d+:\d+\)$)");
  static const BytePattern test(
      R"(:\d+: (?:\w+Warning: |[A-Z]\w*(?:Error|Exception)$|Failed$)|\.py:\d+:(?:$| assert | \w+(?:Error|Exception): )|)"
      R"(^\s+\w+_test\.go:\d+: |: Assertion .* failed|^SKIPPED \[)");
  static const BytePattern log(R"(^\d{4}/\d\d/\d\d |^[IWEF]\d{4} \d\d:|\bcaller=|^[A-Z]+ +[\w.]+:\w+\.py:\d+ )");
  static const BytePattern shell(R"(^(?:\S*\.(?:ba)?sh|(?:\S*/)?[^\s.]+): (?:line )?\d+: )");
  return matches(line, frame) || matches(line, test) || matches(line, log) ||
         (place.level.empty() && matches(line, shell));
}

/// Lua and PHP print the place of a crash like a finding, and then this line.
bool starts_trace(std::string_view line) {
  return same_name(line, "stack traceback:") || same_name(line, "stack trace:");
}

/// Whether the line only accompanies a finding or a build: an include chain, a numbered excerpt or make's own error.
bool is_context_line(std::string_view line) {
  static const BytePattern pattern(
      R"(^In file included from |^ +(?:inlined )?from .*\d[,:]$|:\d+:   +\S|^[ >]*(?:\d* |\d+)(?:\||│)(?:[^|]*$| {3})|: \*\*\* |\] Error \d+ \(ignored\)$|^[+$] )");
  return matches(line, pattern);
}

/// npm prints a script's command below its banner, and the command may name any place.
bool is_script_command(std::string_view line, std::string_view previous) {
  static const BytePattern banner(R"(^> \S+@\d\S* \S)");
  return line.starts_with("> ") && matches(previous, banner);
}

std::size_t indent_of(std::string_view line) {
  return line.find_first_not_of(" \t");
}

std::string percent_decoded(std::string_view text) {
  std::string plain(text);
  for (const auto& [escape, decoded_text] : {std::pair("%0A", "\n"),
                                             {"%0D", ""},
                                             {"%3A", ":"},
                                             {"%2C", ","},
                                             {"%3B", ";"},
                                             {"%5D", "]"},
                                             {"%AZP25", "%"},
                                             {"%25", "%"}})
    plain = replace_all(plain, escape, decoded_text);
  return plain;
}

bool is_underline(std::string_view line) {
  return line.find_first_not_of(" \t^~") == std::string_view::npos && !trim(line).empty();
}

/// Groups printed lines into findings. A finding stays open until the next one starts, and the lines between add to it:
///
///     a.c:3:5: error: unknown name 'cout'     Starts a finding.
///         cout << 1;                          Is skipped as source code, because the next line underlines it.
///         ^~~~
///     a.h:9:1: note: did you mean 'count'?    Adds a related place.
///     fix-it:"a.c":{3:5-3:9}:"count"          Adds an option, which is manual because it follows a note.
class PrintedFindingReader {
public:
  PrintedFindingReader(std::string_view log, WorkingDirectories& directories, ReportBuilder& builder)
      : builder_(builder),
        directories_(directories),
        fix_its_(log, directories_, builder),
        namesakes_(builder),
        has_perl_(contains_any(log, {" syntax OK", " compilation errors.", " has too many errors."})) {}

  /// Returns whether any finding had one of the fixed shapes.
  bool read_all(const NextLine& next_line) {
    // Reading stays one line behind the input, so that `read_line` can look ahead at `next_`.
    Strings directories;
    for (bool has_more = true; has_more;) {
      auto next = next_line();
      has_more = next.has_value();
      auto line = std::exchange(next_, replace_all(next.value_or(""), "\u00A0", " "));
      task_ = join(directories, "\n");
      directories_.follow(line, std::exchange(directories, directories_.take_prefix(next_)));
      read_line(std::move(line));
    }
    finish_waiting();
    finish_finding();
    return has_fixed_shape_;
  }

private:
  /// A line that names a file, whose findings follow in rows.
  struct Heading {
    std::string line;
    std::string file;
    std::size_t distance = 0;  ///< The number of other lines since the heading or its last row.
  };

  void read_line(std::string line) {
    if (finding_ && line.starts_with(' ')) fix_its_.keep_excerpt(line);
    if (finding_ && follows_message_ && contains(next_, "^")) namesakes_.compare(finding_->places[0], line);
    // An underlined line is a source excerpt, even if it looks like a finding.
    const bool is_excerpt =
        is_underline(next_) || is_underline(line) ||
        (!waiting_.empty() && (trim(next_).starts_with('^') || trim(next_) == "1") && !trim(line).starts_with('^'));
    if (is_excerpt || line.empty()) {
      follows_message_ = false;
      // After an excerpt, an empty line ends the block. A crash of Node.js looks like that.
      if (line.empty() && previous_ != waiting_) finish_waiting();
    } else if (is_script_command(line, previous_)) {
      follows_message_ = false;
    } else if (read_fixed_shape(line)) {
      has_fixed_shape_ = true;
      label_.clear();
    } else if (!read_continuation(line) && !is_context_line(line) && !read_by_general_rule(line)) {
      read_other(line);
    }
    previous_ = std::move(line);
  }

  bool read_fixed_shape(std::string_view line) {
    if (auto found = parse_ci_annotation(line)) {
      read_annotation(*found);
    } else if (const auto placed = parse_located_line(line);
               placed && is_whole_path(placed->file, line) && !is_level(placed->message)) {
      indent_ = indent_of(line);
      begin_or_join(*placed, unit_of(*placed, fix_its_.is_from_gcc()));
      if (placed->level.empty() && placed->column == 0 && placed->line > 0)
        add_codespell_fixes(placed->message, finding_.value());
    } else if (const auto perl = has_perl_ ? parse_perl_line(line) : std::nullopt) {
      begin_finding(*perl, Unit::byte);
    } else {
      return read_arrow_location(trim(line));
    }
    return true;
  }

  /// A path may have spaces and punctuation, so only the repository's files show that its start is a level or a tag.
  bool is_whole_path(std::string_view path, std::string_view line) {
    if (path.find_first_of(" ,;=[(") == std::string_view::npos) return true;
    const auto named = find_named_place(line, builder_.repository());
    return named.file.empty() || named.file == path;
  }

  /// rustc and ruff put the message first, and ` --> F:L:C` below it.
  bool read_arrow_location(std::string_view line) {
    if (!starts_with_any(line, {"--> ", "┌─ "}) || previous_.starts_with(' ')) return false;
    line.remove_prefix(line.find(' ') + 1);
    auto found = take_place(line);
    if (!found) return false;
    parse_message(previous_, *found);
    const bool is_labelled = !found->level.empty() || found->rule_leads;
    if (!is_labelled && (found->message.empty() || builder_.repository().known_end(found->file).empty())) return false;
    // ty explains a finding in further blocks, which it calls `info`.
    if (found->level == "info" && finding_) found->level = "help";
    begin_or_join(*found, Unit::code_point);
    follows_message_ = false;
    return true;
  }

  /// Reads a line that names a place in any other way, or a message for the place above it.
  bool read_by_general_rule(std::string_view line) {
    static const BytePattern labelled_place(R"(\w\.[A-Za-z]\w*[:(]\d[\d:,)]*(?::| -) (error|warning|[A-Z]+\d{3}))");
    auto& heading = headings_[task_];
    const auto row = heading.file.empty() ? NamedPlace() : parse_row(line, heading.line);
    auto place = row.is_set_apart ? row : find_named_place(line, builder_.repository());
    // A message below its place may mention a line too.
    if (place.line == 0 && row.line > 0 && (waiting_.empty() || is_answered_ || row.is_labelled())) place = row;
    const bool is_row = place.line > 0 && place.file.empty();
    if (is_row) place.file = heading.file;
    if (place.line == 0) {
      if (!place.file.empty()) heading = {std::string(line), std::string(place.file)};
      if (read_waiting_message(line)) return true;
      // A complaint about a whole file may as well be the tool's failure to read it, so it is no finding.
      const auto level = place.file.empty() ? Search(line, labelled_place)[1] : place.level;
      const bool has_code = line.starts_with(place.file) && place.rule_leads && !contains(place.rule, "-");
      if (level.empty() ? has_code : tool_severity(level) != Severity::low)
        builder_.count_unread(line, place.file, 0, level);
      return false;
    }
    finish_waiting();
    heading.distance = 0;
    if (!is_row) heading = {};
    const bool is_runtime = starts_trace(next_) || is_runtime_line(line, place);
    if (!is_row && !place.is_labelled() && finding_ && is_attached_ && indent_of(line) > indent_ && !is_runtime) {
      finding_->related.push_back(place_of(place, Unit::utf16));
      finding_->related.back().note = place.message;
    } else if (is_runtime) {
      builder_.count_unread(line, place.file, place.line, {});
    } else {
      // ESLint's rows count UTF-16 units, and ruff's, which start with the rule, count code points.
      read_place(line, place, is_row && !place.rule_leads ? Unit::utf16 : Unit::code_point);
      if (is_row) is_attached_ = false;
    }
    return true;
  }

  void read_place(std::string_view line, NamedPlace place, Unit unit) {
    auto above = parse_lone_message(label_);
    if (above.level.empty()) above.level = label_level_;
    // A line such as `[INFO] Running` is progress, and a place that ends with a colon has its message below.
    const bool has_message_above = above.is_labelled() && !above.message.empty() && !line.ends_with(':') &&
                                   (!above.rule.empty() || !same_name(above.level, "info"));
    const bool is_mild = !place.level.empty() && !place.rule_leads && tool_severity(place.level) == Severity::low;
    if (!place.is_set_apart && (!place.is_labelled() || is_mild)) {
      builder_.count_unread(line, place.file, place.line, {});
    } else if (!place.is_labelled() && has_message_above && !contains(place.message, " ")) {
      begin_finding({place.file, place.line, place.column, above.level, above.rule, above.message}, unit);
    } else if (place.message.empty() || (line.ends_with(':') && has_labelled_line_below(line))) {
      waiting_ = line;
      waiting_file_ = place.file;
      waiting_place_ = {{.line = place.line, .column = place.column}};
      waiting_level_ = place.level;
      waiting_rule_ = place.rule;
    } else if (!is_summary(line, place)) {
      indent_ = indent_of(line);
      begin_or_join(place, unit);
    }
    label_.clear();
  }

  bool has_labelled_line_below(std::string_view line) const {
    return indent_of(next_) > indent_of(line) && parse_lone_message(next_).rule_leads;
  }

  /// Whether the line only ends by pointing to an earlier finding, as tsc's "Found 2 errors, starting at: a.ts:1" does.
  bool is_summary(std::string_view line, const NamedPlace& place) {
    return !place.is_labelled() && line.ends_with(fmt::format("{}:{}", place.file, place.line)) &&
           labelled_places_.contains({directories_.file(place.file), place.line});
  }

  /// Reads the message of a place that had none. ShellCheck prints several, each with a caret at its column.
  bool read_waiting_message(std::string_view line) {
    static const BytePattern caret(R"(^ *\^[-^]* (\w+) \((\w+)\): )");
    if (waiting_.empty()) return false;
    auto found = parse_lone_message(line);
    const Search marked(line, caret);
    if (marked) found = {{.level = marked[2], .rule = marked[1], .message = marked.after}};
    const bool is_announced = !waiting_level_.empty() || !waiting_rule_.empty() ||
                              indent_of(line) > indent_of(waiting_) || lower(trim(line)).starts_with("message");
    if (found.message.empty()) return false;
    if (!marked && (is_answered_ || (!found.is_labelled() && !is_announced))) {
      finish_waiting();
      return false;
    }
    found.file = waiting_file_;
    found.line = waiting_place_.line;
    found.column = marked ? static_cast<std::uint32_t>(indent_of(line) + 1) : waiting_place_.column;
    if (found.level.empty()) found.level = waiting_level_;
    if (!waiting_rule_.empty()) found.rule = waiting_rule_;
    begin_finding(found, marked ? Unit::cell : Unit::code_point);
    is_answered_ = true;
    return true;
  }

  void finish_waiting() {
    if (!waiting_.empty() && !is_answered_)
      builder_.count_unread(waiting_, waiting_file_, waiting_place_.line, waiting_level_);
    waiting_.clear();
    is_answered_ = false;
  }

  void read_annotation(PrintedLine found) {
    const auto file = percent_decoded(found.file);
    const auto title = percent_decoded(found.rule);
    const auto message = percent_decoded(found.message);
    found.file = file;
    found.rule = {};
    std::string_view text = message;
    if (auto rest = text; take_place(rest) && rest.starts_with(": ")) text = rest.substr(2);
    parse_message(text, found);
    // The title is a rule, or `tool (rule)`, or free text.
    const auto open = title.ends_with(')') ? title.find(" (") : std::string_view::npos;
    const bool names_tool = open != std::string_view::npos && title.find(' ') == open;
    if (names_tool) found.rule = std::string_view(title).substr(open + 2, title.size() - open - 3);
    if (!title.empty() && !contains(title, " ")) found.rule = title;
    auto& finding = begin_finding(found, Unit::code_point);
    if (names_tool) finding.tool = title.substr(0, open);
    if (!names_tool && contains(title, " ")) {
      finding.title = title;
      finding.description = message_;
    }
    follows_message_ = false;
  }

  ReportedPlace place_of(const PrintedLine& found, Unit unit) {
    const auto column = found.column + (is_from_pylint(found) ? 1U : 0U);
    return {directories_.file(found.file),
            found.line == 0 ? Region() : Region{Region::Kind::lines, {unit}, found.line, column}};
  }

  ReportedFinding& begin_finding(const PrintedLine& found, Unit unit) {
    finish_finding();
    auto& finding = finding_.emplace();
    finding.tool = tool_of(found);
    finding.rule = rule_of(found);
    finding.severity = severity_of(found);
    finding.places.push_back(place_of(found, unit));
    fix_its_.start_message(finding.places[0].file);
    if (!found.level.empty() || found.rule_leads) labelled_places_.emplace(finding.places[0].file, found.line);
    message_ = found.message;
    may_wrap_ = is_python(found.file) && !found.level.empty() && found.rule.empty();
    follows_message_ = is_attached_ = true;
    return finding;
  }

  void begin_or_join(const PrintedLine& found, Unit unit) {
    finish_waiting();
    const bool is_note = (found.level == "note" || found.level == "help") && found.rule.empty();
    if (!is_note || !finding_) {
      begin_finding(found, unit);
      return;
    }
    auto place = place_of(found, unit);
    const auto& first = finding_->places[0];
    const bool same_line = place.file == first.file && place.region.line == first.region.line;
    // A mypy note about another line is a separate finding, whereas a compiler's note always belongs to the finding
    // above it.
    if (!same_line && found.level == "note" && is_python(found.file)) {
      begin_finding(found, unit);
      return;
    }
    fix_its_.start_message(place.file, found.message);
    follows_message_ = false;
    if (same_line) {
      message_.append("\n").append(found.message);
    } else {
      place.note = found.message;
      finding_->related.push_back(std::move(place));
    }
  }

  /// Reads a fix-it, or more of the open finding's message.
  bool read_continuation(std::string_view line) {
    static const BytePattern closing_rule(R"((?:\[([a-z][\w-]+)\]|\((report\w+)\))$)");
    if (!finding_ || !waiting_.empty()) return false;
    const bool indented = line.starts_with(' ');
    const Search closed(follows_message_ && may_wrap_ ? line : "", closing_rule);
    if (line.starts_with("fix-it:")) {
      fix_its_.read(line, *finding_);
    } else if (starts_with_any(trim(line), {"help: ", "= help: ", "= note: "}) ||
               (follows_message_ && indented && finding_->tool == "tsc")) {
      message_ += fmt::format("\n{}", line);
    } else if (closed) {
      // `mypy --pretty` wraps a message, and pyright explains it in further lines. The last line ends with the rule.
      finding_->rule = closed.either({1, 2});
      message_ += fmt::format("{}{} {}", closed[1].empty() ? "\n" : "", wrapped_, trim(closed.before));
      follows_message_ = false;
    } else {
      return false;
    }
    return true;
  }

  /// Reads a line that names no place. It may tell of a tool's failure, or be a message for a place below it.
  void read_other(std::string_view line) {
    constexpr std::size_t max_distance = 6;
    static const BytePattern severity_field(R"((?i)^\s+severity: +(\w+))");
    static const BytePattern failure(
        R"(^(?:error TS|Traceback \(most recent call last\)|panic: |[\w+-]+: (?:fatal )?error: ))");
    if (matches(line, failure) || line.ends_with("(errors prevented further checking)") || starts_trace(line)) {
      if (builder_.report().failures.empty()) builder_.report().failures.push_back(shortened(one_line(line), 200));
    }
    auto& heading = headings_[task_];
    // Rows show that a path is a heading even if the repository lacks the file.
    const auto path = line.substr(0, line.size() - (line.ends_with(':') ? 1 : 0));
    if (heading.line != line && is_path(path) && !contains(path, " ") && contains(path, "."))
      heading = {std::string(line), std::string(path)};
    if (indent_of(line) == 0 && ++heading.distance > max_distance) heading = {};
    if (indent_of(line) == 0 || label_.empty()) {
      label_ = line;
      label_level_.clear();
    } else if (const Search stated(line, severity_field); stated) {
      label_level_ = stated[1];
    }
    is_attached_ &= indent_of(line) > indent_;
    follows_message_ &= may_wrap_;
    if (follows_message_) wrapped_ += fmt::format(" {}", trim(line));
  }

  void finish_finding() {
    if (finding_) builder_.add(std::move(*finding_), message_);
    finding_.reset();
    wrapped_.clear();
  }

  ReportBuilder& builder_;
  WorkingDirectories& directories_;
  FixItReader fix_its_;
  Namesakes namesakes_;
  /// The log shows a Perl syntax check. Without one, lines in Perl's format come from a crash and are not findings.
  bool has_perl_;
  std::string previous_;
  std::string next_;
  std::string task_;                         ///< The task that printed the current line, since tasks may take turns.
  std::map<std::string, Heading> headings_;  ///< The latest heading of each task.
  std::string label_;                        ///< A recent line that may be the message for a place below it.
  std::string label_level_;                  ///< The level from a field below that line, such as `Severity: High`.
  boost::unordered_flat_set<std::pair<FileNumber, std::uint32_t>> labelled_places_;
  bool has_fixed_shape_ = false;

  // These are the line and the parts of a place whose message may follow.
  std::string waiting_;
  std::string waiting_file_;
  std::string waiting_level_;
  std::string waiting_rule_;
  NamedPlace waiting_place_;
  bool is_answered_ = false;

  std::optional<ReportedFinding> finding_;
  std::string message_;
  std::string wrapped_;
  bool follows_message_ = false;  ///< The current line directly follows the finding's message.
  bool is_attached_ = false;      ///< All lines since the finding's message were indented below it.
  std::size_t indent_ = 0;
  bool may_wrap_ = false;
};

}  // namespace

bool read_printed_findings(std::string_view log, const NextLine& next_line, WorkingDirectories& directories,
                           ReportBuilder& builder) {
  return PrintedFindingReader(log, directories, builder).read_all(next_line);
}

}  // namespace fixwright
