#include "core/reports/printed_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/base/unicode.hpp"
#include "core/reports/line_shapes.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;

using Words = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Words openings) {
  return std::ranges::any_of(openings, [&](std::string_view each) { return text.starts_with(each); });
}

bool ends_with_any(std::string_view text, Words endings) {
  return std::ranges::any_of(endings, [&](std::string_view each) { return text.ends_with(each); });
}

std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

bool opens_json(std::string_view text) {
  const auto next = text.find_first_not_of(" \t\r\n", 1);
  if (next == npos) return false;
  return (text[0] == '{' && contains("\"}", text.substr(next, 1))) ||
         (text[0] == '[' && contains("{[]\"", text.substr(next, 1)));
}

bool is_c_family(std::string_view file) {
  return ends_with_any(file, {".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".cxx", ".hxx", ".inc", ".m", ".mm", ".cu"});
}

bool is_python(std::string_view file) {
  return ends_with_any(file, {".py", ".pyi"});
}

bool is_pylints(const PrintedLine& found) {
  return is_python(found.file) && found.level.empty() && found.rule_leads && found.rule.size() == 5 &&
         contains("CRWEFI", found.rule.substr(0, 1)) && parse_integer(found.rule.substr(1));
}

/// Only the line itself may decide this: a finding must have the same tool in every scan.
std::string_view tool_of(const PrintedLine& found) {
  if (is_pylints(found)) return "pylint";
  if (found.rule.starts_with("TS")) return "tsc";
  if (is_c_family(found.file) && !found.level.empty() && (found.rule.empty() || found.rule.starts_with('-')))
    return "compiler";
  return "lint";
}

Severity severity_of(const PrintedLine& found) {
  const auto level = is_pylints(found) ? found.rule.substr(0, 1) : found.level;
  if (level.size() == 1)
    return contains("EF", level) ? Severity::high : level == "W" ? Severity::medium : Severity::low;
  const auto severity = same_name(level, "notice") ? Severity::low : tool_severity(level);
  return severity == Severity::info ? Severity::low : severity;
}

/// A warning keeps its name when it is made an error.
std::string rule_of(std::string_view rule) {
  if (rule.starts_with("-Werror=")) return fmt::format("-W{}", rule.substr(rule.find('=') + 1));
  if (rule.starts_with("-Werror,")) rule.remove_prefix(rule.find(',') + 1);
  return std::string(rule.substr(0, rule.find(",-warnings-as-errors")));
}

std::string percent_decoded(std::string_view text) {
  std::string plain(text);
  for (const auto& [escape, meant] : {std::pair("%0A", "\n"), {"%0D", ""}, {"%3A", ":"}, {"%2C", ","}, {"%25", "%"}})
    plain = replace_all(plain, escape, meant);
  return plain;
}

/// Takes a string literal of C off the front.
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
    } else if (const auto octal = text.substr(++i, 3);
               octal.size() == 3 && octal.find_first_not_of("01234567") == npos) {
      value += static_cast<char>((octal[0] - '0') * 64 + (octal[1] - '0') * 8 + (octal[2] - '0'));
      i += 2;
    } else if (const auto known = std::string_view("nt\\\"").find(octal.substr(0, 1));
               !octal.empty() && known != npos) {
      value += std::string_view("\n\t\\\"")[known];
    } else {
      break;
    }
  }
  return std::nullopt;
}

/// Takes `:{L:C-L:C}:` off the front.
std::optional<Region> take_range(std::string_view& text, Counting counting) {
  const auto end = text.find("}:");
  if (!text.starts_with(":{") || end == npos) return std::nullopt;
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

/// codespell's `teh ==> the`. It leaves several corrections to a person, and one that comes with a reason.
void offer_corrections(std::string_view message, ReportedFinding& finding) {
  constexpr std::string_view arrow = " ==> ";
  const auto word = message.substr(0, message.find(' '));
  if (!message.substr(word.size()).starts_with(arrow)) return;
  const auto rest = message.substr(word.size() + arrow.size());
  const auto corrections = split(rest.substr(0, rest.find(" | ")), ',');
  finding.tool = "codespell";
  finding.rule = "spelling";
  const bool chosen = corrections.size() == 1 && rest.find_first_of("|,") == npos;
  constexpr std::size_t most = 26;
  for (const auto correction : corrections) {
    if (trim(correction).empty() || finding.options.size() == most) continue;
    ReportedOption option{{.safety = chosen ? Safety::safe : Safety::manual,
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

bool is_underline(std::string_view line) {
  return line.find_first_not_of(" \t^~") == npos && !trim(line).empty();
}

/// Joins to each finding the lines that belong to it.
class TextReader {
public:
  TextReader(std::string_view text, Reading& reading) : text_(text), reading_(reading) {}

  void read_all() {
    gcc_ = std::ranges::any_of(Words{": In ", ": At top level", ": At global scope", "‘"},
                               [&](std::string_view mark) { return contains(text_, mark); });
    clang_ = contains(text_, " generated.");
    while (read_next()) continue;
    finish_finding();
  }

  bool finds_any() {
    while (!finding_ && read_next()) continue;
    return finding_.has_value();
  }

private:
  bool read_next() {
    if (text_.empty() && next_.empty()) return false;
    auto line = std::exchange(next_, undressed(take_line(text_)));
    // What is underlined is source code, whatever it looks like.
    const bool is_excerpt = is_underline(next_) || is_underline(line);
    if (is_excerpt || line.empty()) {
      adjoins_ = false;
    } else if (!read_finding(line)) {
      read_other(line);
    }
    above_ = std::move(line);
    return true;
  }

  bool read_finding(std::string_view line) {
    if (auto found = annotation(line)) {
      read_annotation(*found);
    } else if (auto row = heading_.empty() ? std::nullopt : table_row(line)) {
      row->file = heading_;
      begin_finding(*row, Unit::utf16);
    } else if (const auto placed = placed_line(line)) {
      begin_or_join(*placed, unit_of(*placed));
    } else {
      return read_arrow(trim(line));
    }
    return true;
  }

  /// rustc and ruff put the message first, and ` --> F:L:C` below it.
  bool read_arrow(std::string_view line) {
    if (!starts_with_any(line, {"--> ", "┌─ "}) || above_.starts_with(' ')) return false;
    line.remove_prefix(line.find(' ') + 1);
    auto found = take_place(line);
    if (!found) return false;
    read_words(above_, *found);
    if (found->level.empty() && !found->rule_leads) return false;
    begin_or_join(*found, Unit::code_point);
    adjoins_ = false;
    return true;
  }

  void read_annotation(PrintedLine found) {
    const auto file = percent_decoded(found.file);
    const auto title = percent_decoded(found.rule);
    const auto message = percent_decoded(found.message);
    found.file = file;
    found.rule = {};
    std::string_view words = message;
    if (auto rest = words; take_place(rest) && rest.starts_with(": ")) words = rest.substr(2);
    read_words(words, found);
    // The title is a rule, or `tool (rule)`, or more words.
    const auto open = title.ends_with(')') ? title.find(" (") : npos;
    const bool names_tool = open != npos && title.find(' ') == open;
    if (names_tool) found.rule = std::string_view(title).substr(open + 2, title.size() - open - 3);
    if (!title.empty() && !contains(title, " ")) found.rule = title;
    auto& finding = begin_finding(found, Unit::code_point);
    if (names_tool) finding.tool = title.substr(0, open);
    if (!names_tool && contains(title, " ")) {
      finding.title = title;
      finding.description = message_;
    }
    adjoins_ = false;
  }

  Unit unit_of(const PrintedLine& found) const {
    const auto tool = tool_of(found);
    if (tool == "compiler" && gcc_ && !clang_) return Unit::cell;
    if (tool == "tsc" || found.rule.starts_with("report")) return Unit::utf16;
    // flake8's paths start with a dot, and ruff's do not.
    const bool pyflakes = found.file.starts_with("./") && found.rule.starts_with('F');
    const bool mypy = is_python(found.file) && !found.level.empty();
    const bool actionlint = contains(found.file, ".github/") && found.level.empty();
    const bool bytes = is_c_family(found.file) || found.file.ends_with(".go") || tool == "pylint";
    return bytes || pyflakes || mypy || actionlint ? Unit::byte : Unit::code_point;
  }

  ReportedPlace place_of(const PrintedLine& found, Unit unit) {
    const auto column = found.column + (is_pylints(found) ? 1U : 0U);
    return {reading_.file(found.file),
            found.line == 0 ? Region() : Region{Region::Kind::lines, {unit}, found.line, column}};
  }

  ReportedFinding& begin_finding(const PrintedLine& found, Unit unit) {
    finish_finding();
    auto& finding = finding_.emplace();
    finding.tool = tool_of(found);
    finding.rule = rule_of(found.rule);
    finding.severity = severity_of(found);
    finding.places.push_back(place_of(found, unit));
    message_ = found.message;
    if (found.level.empty() && found.column == 0 && found.line > 0) offer_corrections(found.message, finding);
    may_wrap_ = is_python(found.file) && !found.level.empty() && found.rule.empty();
    adjoins_ = true;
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
    // mypy's notes elsewhere stand alone. A compiler's never do.
    if (!same_line && is_python(found.file)) {
      begin_finding(found, unit);
      return;
    }
    note_ = found.message;
    in_fix_ = adjoins_ = false;
    if (same_line) {
      message_ += '\n' + note_;
    } else {
      place.note = note_;
      finding_->related.push_back(std::move(place));
    }
  }

  void read_other(std::string_view line) {
    if (line.starts_with("fix-it:")) return read_fix_it(line.substr(line.find(':') + 1));
    const bool indented = line.starts_with(' ');
    if (!indented) heading_ = is_path(line) ? line : "";
    if (line.ends_with("(errors prevented further checking)") ||
        starts_with_any(line, {"error TS", "Traceback (most recent call last)", "panic: "})) {
      if (reading_.report().failures.empty()) reading_.report().failures.push_back(shortened(one_line(line), 200));
    }
    if (!finding_) return;
    auto rest = trim(line);
    if (starts_with_any(rest, {"help: ", "= help: ", "= note: "}) ||
        (adjoins_ && indented && finding_->tool == "tsc")) {
      message_ += fmt::format("\n{}", line);
    } else if (adjoins_ && may_wrap_ && !indented) {
      read_wrapped(*finding_, line);
    } else if (const auto found = indented ? take_place(rest) : std::nullopt; found && rest.starts_with(" - ")) {
      finding_->related.push_back(place_of(*found, Unit::utf16));
      finding_->related.back().note = rest.substr(3);
    } else {
      adjoins_ = false;
    }
  }

  /// `mypy --pretty` wraps a message, which the rule then ends.
  void read_wrapped(ReportedFinding& finding, std::string_view line) {
    wrapped_ += fmt::format(" {}", line);
    if (!line.ends_with(']')) return;
    PrintedLine whole;
    const auto words = message_ + wrapped_;
    read_words(words, whole);
    adjoins_ = false;
    if (whole.rule.empty()) return;
    finding.rule = whole.rule;
    message_ = whole.message;
  }

  /// `"F":{L:C-L:C}:"text"`. Those of one message are one fix.
  void read_fix_it(std::string_view line) {
    if (!finding_) return;
    if (!std::exchange(in_fix_, true)) {
      finding_->options.push_back({{.safety = note_.empty() ? Safety::unknown : Safety::manual,
                                    .label = note_.empty() ? "Apply the compiler's fix-it" : note_}});
    }
    auto& option = finding_->options.back();
    const auto file = take_literal(line).value_or("");
    const auto region = take_range(line, {Unit::byte, Breaks::lf_cr, clang_});
    auto text = take_literal(line);
    if (file.empty() || !region || !text || !line.empty()) {
      option.held_back = "one of its fix-it lines is damaged. Run the compiler again";
      return;
    }
    if (region->line == 1 && gcc_ == clang_ && reading_.read_beside(file).value_or("").starts_with(byte_order_mark))
      option.held_back = "gcc and clang count a BOM differently, and the text does not show which of them wrote it";
    option.edits.push_back({.file = reading_.file(file), .region = *region, .text = std::move(*text)});
  }

  void finish_finding() {
    if (finding_) reading_.add(std::move(*finding_), message_);
    finding_.reset();
    note_.clear();
    wrapped_.clear();
    in_fix_ = false;
  }

  std::string_view text_;  ///< What is still to be read, after `next_`.
  Reading& reading_;
  bool gcc_ = false;
  bool clang_ = false;
  std::string above_;
  std::string next_;
  std::string heading_;  ///< The file that a table's rows are about.

  std::optional<ReportedFinding> finding_;
  std::string message_;
  std::string wrapped_;
  std::string note_;      ///< The finding's latest.
  bool adjoins_ = false;  ///< Nothing has come between the finding's message and this line.
  bool may_wrap_ = false;
  bool in_fix_ = false;
};

bool says_all_clear(std::string_view line) {
  return starts_with_any(
             line, {"All checks passed!", "Success: no issues found", "0 issues.", "Found 0 warnings and 0 errors",
                    "Your code has been rated at 10.00/10", "0 errors, 0 warnings", "Found 0 errors.",
                    "No issues found", "No issues identified.", "All matched files use Prettier code style!"}) ||
         (line.ends_with(" inspected, no offenses detected") && !line.starts_with("0 ")) ||
         (line.starts_with("Checked ") && line.ends_with(". No fixes applied.") && !line.starts_with("Checked 0 "));
}

bool tells_of_progress(std::string_view line) {
  return line.find_first_not_of("-.") == npos ||
         starts_with_any(line, {"Inspecting ", "Finished in ", "Checking formatting..."});
}

}  // namespace

bool opens_as_data(std::string_view text) {
  text = trim(text);
  return opens_json(text) || text.starts_with("<?xml");
}

bool may_hold_data(std::string_view text) {
  for (; !text.empty(); take_line(text)) {
    if ((starts_with_any(text, {"{", "["}) && opens_json(text)) ||
        starts_with_any(text, {"```json", "```yaml", "findings:", "issues:", "Diagnostics:", "- id:", "- title:"}))
      return true;
  }
  return false;
}

bool has_printed_findings(std::string_view text) {
  // One tool's empty report says nothing of the tools after it.
  if (starts_with_any(trim(text), {"[]", "{}"})) text = trim(text).substr(2);
  if (opens_as_data(text)) return false;
  Report unused;
  Reading reading(unused, {}, [](const std::string&) {});
  return TextReader(text, reading).finds_any();
}

void read_printed_findings(std::string_view text, Reading& reading) {
  TextReader(text, reading).read_all();
}

bool is_all_clear(std::string_view text) {
  bool said = false;
  constexpr std::size_t longest = 100'000;
  if (text.size() > longest) return false;
  while (!text.empty()) {
    const auto line = undressed(take_line(text));
    const bool clear = says_all_clear(trim(line));
    if (!clear && !tells_of_progress(trim(line))) return false;
    said |= clear;
  }
  return said;
}

}  // namespace fixwright
