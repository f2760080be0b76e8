#include "core/reports/logs/printed_text.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/base/unicode.hpp"
#include "core/reports/logs/printed_fixes.hpp"
#include "core/reports/logs/tool_heuristics.hpp"

namespace fixwright {
namespace {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

/// Whether the line has a location followed by a level or a rule code, perhaps after a task runner's prefix.
bool resembles_finding(std::string_view line) {
  static const RE2 pattern(R"(\w\.[A-Za-z]\w*(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\))(?::| -) (?:error|warning|[A-Z]+\d{3}))",
                           RE2::Latin1);
  return RE2::PartialMatch({line.data(), line.size()}, pattern);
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
  PrintedFindingReader(std::string_view log, ReportBuilder& builder)
      : builder_(builder),
        has_gcc_(contains_any(log, {": In ", ": At top level", ": At global scope", "‘"})),
        has_clang_(contains(log, " generated.")),
        has_perl_(contains_any(log, {" syntax OK", " compilation errors.", " has too many errors."})) {}

  void read_all(const NextLine& next_line) {
    // Reading stays one line behind the input, so that `read_line` can look ahead at `next_`.
    while (auto next = next_line()) {
      auto line = std::exchange(next_, std::move(*next));
      read_line(std::move(line));
    }
    read_line(std::exchange(next_, {}));
    finish_finding();
    if (unread_count_ > 0) {
      builder_.warn(fmt::format("{} but could not be read; a source's `pattern` can. The first is: {}",
                                counted(unread_count_, "line looks like a finding", "lines look like findings"),
                                first_unread_));
    }
  }

private:
  void read_line(std::string line) {
    // An underlined line is a source excerpt, even if it looks like a finding.
    const bool is_excerpt =
        is_underline(next_) || is_underline(line) || (!frame_header_.empty() && previous_ == frame_header_);
    if (is_excerpt || line.empty()) {
      follows_message_ = false;
    } else if (!read_finding(line)) {
      read_other(line);
    }
    previous_ = std::move(line);
  }

  bool read_finding(std::string_view line) {
    if (auto found = parse_ci_annotation(line)) {
      read_annotation(*found);
    } else if (auto row = heading_.empty() ? std::nullopt : parse_table_row(line)) {
      row->file = heading_;
      begin_finding(*row, row->rule_leads ? Unit::code_point : Unit::utf16);
    } else if (parse_frame_header(line)) {
      frame_header_ = line;
    } else if (read_framed(line)) {
      follows_message_ = false;
    } else if (const auto placed = parse_located_line(line)) {
      begin_or_join(*placed, unit_of(*placed, has_gcc_ && !has_clang_));
    } else if (const auto perl = has_perl_ ? parse_perl_line(line) : std::nullopt) {
      begin_finding(*perl, Unit::byte);
    } else {
      return read_arrow_location(trim(line));
    }
    return true;
  }

  /// Reads a message below a frame header. ShellCheck prints any number of messages below a header, and Biome prints
  /// one.
  bool read_framed(std::string_view line) {
    if (!line.starts_with(' ') && !line.starts_with('^')) return false;
    const auto header = parse_frame_header(frame_header_);
    const auto found = header ? parse_framed_message(line, *header) : std::nullopt;
    if (!found) return false;
    begin_finding(*found, header->rule.empty() ? Unit::cell : Unit::code_point);
    if (!header->rule.empty()) frame_header_.clear();
    return true;
  }

  /// rustc and ruff put the message first, and ` --> F:L:C` below it.
  bool read_arrow_location(std::string_view line) {
    if (!starts_with_any(line, {"--> ", "┌─ "}) || previous_.starts_with(' ')) return false;
    line.remove_prefix(line.find(' ') + 1);
    auto found = take_place(line);
    if (!found) return false;
    parse_message(previous_, *found);
    if (found->level.empty() && !found->rule_leads) return false;
    begin_or_join(*found, Unit::code_point);
    follows_message_ = false;
    return true;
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
    return {builder_.file(found.file),
            found.line == 0 ? Region() : Region{Region::Kind::lines, {unit}, found.line, column}};
  }

  ReportedFinding& begin_finding(const PrintedLine& found, Unit unit) {
    finish_finding();
    auto& finding = finding_.emplace();
    finding.tool = tool_of(found);
    finding.rule = rule_of(found);
    finding.severity = severity_of(found);
    finding.places.push_back(place_of(found, unit));
    message_ = found.message;
    if (found.level.empty() && found.column == 0 && found.line > 0) add_codespell_fixes(found.message, finding);
    may_wrap_ = is_python(found.file) && !found.level.empty() && found.rule.empty();
    follows_message_ = true;
    return finding;
  }

  void begin_or_join(const PrintedLine& found, Unit unit) {
    heading_.clear();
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
    if (!same_line && is_python(found.file)) {
      begin_finding(found, unit);
      return;
    }
    note_ = found.message;
    in_fix_ = false;
    follows_message_ = false;
    if (same_line) {
      message_ += '\n' + note_;
    } else {
      place.note = note_;
      finding_->related.push_back(std::move(place));
    }
  }

  /// Reads a line that starts no finding. It may be a fix-it, a file heading, a tool's failure, or more of the open
  /// finding.
  void read_other(std::string_view line) {
    if (line.starts_with("fix-it:")) return read_fix_it(line.substr(line.find(':') + 1));
    const bool indented = line.starts_with(' ');
    if (const auto name = line.substr(0, line.size() - (line.ends_with(':') ? 1 : 0)); !indented)
      heading_ = is_path(name) ? name : "";
    if (contains(line, ":") && resembles_finding(line)) {
      if (unread_count_ == 0) first_unread_ = shortened(one_line(line), 120);
      ++unread_count_;
    }
    if (line.ends_with("(errors prevented further checking)") ||
        starts_with_any(line, {"error TS", "Traceback (most recent call last)", "panic: "})) {
      if (builder_.report().failures.empty()) builder_.report().failures.push_back(shortened(one_line(line), 200));
    }
    if (!finding_) return;
    auto rest = trim(line);
    if (starts_with_any(rest, {"help: ", "= help: ", "= note: "}) ||
        (follows_message_ && indented && finding_->tool == "tsc")) {
      message_ += fmt::format("\n{}", line);
    } else if (follows_message_ && may_wrap_ && !indented) {
      read_wrapped(*finding_, line);
    } else if (const auto found = indented ? take_place(rest) : std::nullopt; found && rest.starts_with(" - ")) {
      finding_->related.push_back(place_of(*found, Unit::utf16));
      finding_->related.back().note = rest.substr(3);
    } else {
      follows_message_ = false;
    }
  }

  /// Collects the lines of a message that `mypy --pretty` has wrapped. The last of them ends with the rule in brackets.
  void read_wrapped(ReportedFinding& finding, std::string_view line) {
    wrapped_ += fmt::format(" {}", line);
    if (!line.ends_with(']')) return;
    PrintedLine whole;
    const auto text = message_ + wrapped_;
    parse_message(text, whole);
    follows_message_ = false;
    if (whole.rule.empty()) return;
    finding.rule = whole.rule;
    message_ = whole.message;
  }

  /// Reads what follows `fix-it:`. The fix-its below one message or note form one option.
  void read_fix_it(std::string_view line) {
    if (!finding_) return;
    if (!in_fix_) {
      in_fix_ = true;
      finding_->options.push_back({{.safety = note_.empty() ? Safety::unknown : Safety::manual,
                                    .label = note_.empty() ? "Apply the compiler's fix-it" : note_}});
    }
    auto& option = finding_->options.back();
    auto fix = parse_fix_it(line, {Unit::byte, LineBreaks::lf_cr, has_clang_});
    if (!fix) {
      option.unsupported_reason = "one of its fix-it lines is damaged. Run the compiler again";
      return;
    }
    if (fix->region.line == 1 && has_gcc_ == has_clang_ &&
        builder_.read_beside(fix->file).value_or("").starts_with(byte_order_mark))
      option.unsupported_reason =
          "gcc and clang count a BOM differently, and the text does not show which of them wrote it";
    option.edits.push_back({.file = builder_.file(fix->file), .region = fix->region, .text = std::move(fix->text)});
  }

  void finish_finding() {
    if (finding_) builder_.add(std::move(*finding_), message_);
    finding_.reset();
    note_.clear();
    wrapped_.clear();
    in_fix_ = false;
  }

  ReportBuilder& builder_;
  bool has_gcc_;
  bool has_clang_;
  /// The log shows a Perl syntax check. Without one, lines in Perl's format come from a crash and are not findings.
  bool has_perl_;
  std::string previous_;
  std::string next_;
  std::string heading_;       ///< The file that the following table rows are about.
  std::string frame_header_;  ///< The frame header, which has the location for the messages below it.
  std::size_t unread_count_ = 0;
  std::string first_unread_;

  std::optional<ReportedFinding> finding_;
  std::string message_;
  std::string wrapped_;
  std::string note_;              ///< The open finding's latest note.
  bool follows_message_ = false;  ///< The current line directly follows the finding's message.
  bool may_wrap_ = false;
  bool in_fix_ = false;
};

}  // namespace

void read_printed_findings(std::string_view log, const NextLine& next_line, ReportBuilder& builder) {
  PrintedFindingReader(log, builder).read_all(next_line);
}

}  // namespace fixwright
