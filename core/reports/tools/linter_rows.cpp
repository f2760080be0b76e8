#include <array>

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/reports/reported_fixes.hpp"
#include "core/reports/reviews/written_location.hpp"
#include "core/reports/tools/linter_table.hpp"

// The table of linters whose JSON or XML is read by path. `LinterRow` explains how to add one.
namespace fixwright {
namespace {

constexpr Counting bytes{Unit::byte, LineBreaks::lf, true};
constexpr Counting python_bytes{Unit::byte, LineBreaks::lf_cr};
constexpr Counting utf16{Unit::utf16, LineBreaks::lf_cr};

/// Returns the finding's primary place. Throws if it has none.
ReportedPlace& primary_place(ReportedFinding& finding) {
  if (finding.places.empty()) fail("it names no file");
  return finding.places[0];
}

std::uint32_t small_number(Node node, std::string_view name, std::uint32_t fallback) {
  const auto value = node ? required_offset(node, name) : fallback;
  if (value > INT32_MAX / 2) fail("its {} is too large", name);
  return static_cast<std::uint32_t>(value);
}

Region offsets(Counting counting, Node begin, Node end) {
  return Region::of_offsets(counting, required_offset(begin, "fix's start"), required_offset(end, "fix's end"));
}

void add_fix(ReportedFinding& finding, ReportedEdit edit) {
  auto& option = finding.options.emplace_back();
  option.label = fmt::format("Apply {}'s fix", finding.tool);
  option.edits.push_back(std::move(edit));
}

/// Adds the fixes that a Go analyser suggests. Several fixes are alternatives, so each is then manual.
void add_suggested_fixes(ReportedFinding& finding, Node fixes, std::string_view edits, Safety safety,
                         const std::function<ReportedEdit(Node)>& edit_of) {
  const auto all = fixes.items();
  for (const auto fix : all) {
    ReportedOption option;
    option.safety = all.size() > 1 ? Safety::manual : safety;
    option.label = fix["message"].text();
    for (const auto edit : fix[edits].items()) option.edits.push_back(edit_of(edit));
    if (!option.edits.empty()) finding.options.push_back(std::move(option));
  }
}

bool complete_bandit(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*builder*/) {
  // In a range of several lines, the columns refer to its first and last lines and not to `line_number`, so they are
  // dropped.
  auto& region = primary_place(finding).region;
  if (entry.item["line_range"].at(1)) region.column = region.end_column = 0;
  return true;
}

bool complete_biome(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*builder*/) {
  // Older versions of Biome give byte offsets and no line, and their `message` is markup.
  if (entry.item["description"].is_string()) finding.description = entry.item["description"].text();
  if (const auto span = entry.item["location"]["span"]; span && !finding.places.empty())
    finding.places[0].region = offsets(bytes, span.at(0), span.at(1));
  return true;
}

bool complete_checkstyle(const LinterEntry& /*entry*/, ReportedFinding& finding, ReportBuilder& /*builder*/) {
  // Many tools write this format, but only Checkstyle and ShellCheck expand tabs when they count columns.
  const bool is_own = finding.rule.starts_with("com.puppycrawl.");
  if (is_own || finding.rule.starts_with("ShellCheck.")) primary_place(finding).region.counting.unit = Unit::cell;
  if (is_own) finding.rule = finding.rule.str().substr(finding.rule.str().rfind('.') + 1);
  return true;
}

bool complete_cppcheck(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& builder) {
  const auto locations = entry.item["location"].items();
  for (std::size_t i = 1; i < locations.size(); ++i) {
    const auto at = locations[i];
    auto& related = finding.related.emplace_back();
    related.file = builder.file(at["file"].view());
    related.region = Region::of_lines(bytes, at["line"], at["column"], {}, {});
    related.note = at["info"].text();
  }
  // The `checkersReport` entry only says how many checks ran.
  return finding.rule != "checkersReport";
}

bool complete_golangci_lint(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*builder*/) {
  if (finding.rule == "typecheck") {
    if (entry.item["Severity"].view().empty()) finding.severity = Severity::high;
    // The message is the compiler's output, and its first line is the package's name.
    if (auto& text = finding.description; text.starts_with(": # "))
      text.insert(std::min(text.find('\n'), text.size()), " does not compile").replace(0, 4, "Package ");
  }
  if (finding.places.empty()) return true;
  auto& place = finding.places[0];
  if (!entry.item["LineRange"]) place.snippet = entry.item["SourceLines"].at(0).text();
  add_suggested_fixes(finding, entry.item["SuggestedFixes"], "TextEdits", Safety::safe, [&](Node edit) {
    ReportedEdit result{.file = place.file, .region = offsets(bytes, edit["Pos"], edit["End"])};
    // Go encodes an empty byte slice as null.
    if (const auto text = edit["NewText"]; text || !text.present()) result.text = from_base64(replacement_text(text));
    return result;
  });
  return true;
}

bool complete_go_vet(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& builder) {
  finding.rule = entry.key;
  const auto start = WrittenLocation::parse(entry.item["posn"].view());
  const auto end = WrittenLocation::parse(entry.item["end"].view());
  const Region region{Region::Kind::lines, bytes, start.region.line, start.column, end.region.line, end.column};
  if (region.line > 0) finding.places.push_back({builder.file(start.path), region});
  add_suggested_fixes(finding, entry.item["suggested_fixes"], "edits", Safety::unknown, [&](Node edit) {
    ReportedEdit result{.file = builder.file(edit["filename"].view())};
    result.region = offsets(bytes, edit["start"], edit["end"]);
    result.text = replacement_text(edit["new"]);
    return result;
  });
  return true;
}

bool complete_hadolint(const LinterEntry& /*entry*/, ReportedFinding& finding, ReportBuilder& /*builder*/) {
  // The column is always 1.
  primary_place(finding).region.column = 0;
  return true;
}

bool complete_markdownlint(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*builder*/) {
  auto& place = primary_place(finding);
  place.region.column = small_number(entry.item["errorRange"].at(0), "column", 0);
  if (const auto length = entry.item["errorRange"].at(1))
    place.region.end_column = place.region.column + small_number(length, "range", 0);
  const auto fix = entry.item["fixInfo"];
  if (!fix) return true;
  const auto line = small_number(fix["lineNumber"], "line", place.region.line);
  if (line == 0) fail("its fix has no line");
  ReportedEdit edit{.file = place.file, .own_line_ends = true};
  if (fix["deleteCount"].integer() == -1) {
    // A line is deleted with the line ending before it, since the last line may have none after it.
    edit.region = line == 1 ? Region{Region::Kind::lines, utf16, 1, 1, 2, 1}
                            : Region{Region::Kind::lines, utf16, line - 1, UINT32_MAX, line, 0};
  } else {
    const auto column = std::max(small_number(fix["editColumn"], "column", 1), 1U);
    edit.region = {
        Region::Kind::lines, utf16, line, column, line, column + small_number(fix["deleteCount"], "count", 0)};
    if (fix["insertText"]) edit.text = replacement_text(fix["insertText"]);
  }
  add_fix(finding, std::move(edit));
  return true;
}

bool complete_rubocop(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*builder*/) {
  // RuboCop's last column is inclusive.
  if (auto& region = primary_place(finding).region; region.end_column > 0) ++region.end_column;
  return !entry.item["corrected"].boolean().value_or(false);
}

bool complete_stylelint(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*builder*/) {
  const auto fix = entry.item["fix"];
  if (!fix) return true;
  ReportedEdit edit{.file = primary_place(finding).file};
  edit.region = offsets(utf16, fix["range"].at(0), fix["range"].at(1));
  edit.text = replacement_text(fix["text"]);
  add_fix(finding, std::move(edit));
  return true;
}

bool complete_typos(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& builder) {
  auto& place = primary_place(finding);
  const auto typo = entry.item["typo"].text();
  const auto corrections = entry.item["corrections"].texts();
  const bool in_name = place.region.line == 0;
  finding.description =
      fmt::format("`{}`{} {}", typo, in_name ? " in the file's name" : "",
                  corrections.empty() ? "is not allowed" : fmt::format("should be `{}`", join(corrections, "` or `")));
  if (in_name) return true;
  if (typo.empty() || place.region.column == 0) fail("it has no word or no offset");
  place.region.end_column = place.region.column + static_cast<std::uint32_t>(typo.size());
  ReportedOption option;
  for (const auto& word : corrections) {
    builder.charge_budget(typo.size());
    option.label = fmt::format("Replace with `{}`", word);
    option.edits.push_back({.file = place.file, .region = place.region, .text = word, .old = typo});
  }
  if (!option.edits.empty()) add_option_or_alternatives(std::move(option), finding);
  return true;
}

// clang-format off
constexpr auto rows = std::to_array<LinterRow>({
    {.tool = "mypy", .signature = "hint code file line column severity", .counting = python_bytes, .first_column = 0},
    {.tool = "pyright", .signature = "generalDiagnostics", .entries = "generalDiagnostics", .counting = utf16},
    {.tool = "pylint", .signature = "messages statistics.messageTypeCount", .entries = "messages",
     .counting = python_bytes, .first_column = 0},
    {.tool = "pylint", .signature = "message-id symbol path", .counting = python_bytes, .first_column = 0},
    {.tool = "bandit", .signature = "results errors metrics._totals", .entries = "results", .counting = python_bytes,
     .first_column = 0, .complete = complete_bandit, .failures = "errors"},
    {.tool = "stylelint", .signature = "source warnings errored|ignored|deprecations", .entries = "warnings",
     .owner_file = "source", .counting = {Unit::utf16}, .complete = complete_stylelint,
     .failures = "invalidOptionWarnings|parseErrors"},
    {.tool = "markdownlint", .signature = "ruleNames fileName", .counting = utf16, .complete = complete_markdownlint},
    {.tool = "typos", .signature = "type=typo typo", .counting = bytes, .first_column = 0, .complete = complete_typos},
    {.tool = "typos", .signature = "type=binary_file path", .entries = "-"},
    {.tool = "typos", .signature = "type=error msg", .entries = "-", .failures = "msg"},
    {.tool = "golangci-lint", .signature = "Issues Report.Linters|Report.Error|Issues.0.FromLinter",
     .entries = "Issues", .counting = bytes, .complete = complete_golangci_lint, .failures = "Report.Error"},
    {.tool = "rubocop", .signature = "metadata.rubocop_version files", .entries = "files.offenses",
     .owner_file = "path", .complete = complete_rubocop},
    {.tool = "biome", .signature = "diagnostics command summary", .entries = "diagnostics", .complete = complete_biome},
    {.tool = "oxlint", .signature = "diagnostics number_of_files", .entries = "diagnostics", .counting = bytes},
    {.tool = "hadolint", .signature = "code=DL|code=SC level file line column", .complete = complete_hadolint},
    {.tool = "cppcheck", .signature = "results.cppcheck results.errors", .entries = "results.errors.error",
     .counting = bytes, .complete = complete_cppcheck},
    {.tool = "checkstyle", .signature = "checkstyle.version|checkstyle.file", .entries = "checkstyle.file.error",
     .owner_file = "name", .complete = complete_checkstyle,
     .failures = "checkstyle.file.exception|checkstyle.exception"},
    {.tool = "go-vet", .signature = "*.*.0.posn|*.*.error=analysis|*.*.error=failed", .entries = "*.*",
     .complete = complete_go_vet, .failures = "*.*.error"},
});
// clang-format on

}  // namespace

std::span<const LinterRow> linter_rows() {
  return rows;
}

}  // namespace fixwright
