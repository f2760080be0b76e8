#include <array>

#include "core/base/error.hpp"
#include "core/reports/reviews/written_location.hpp"
#include "core/reports/sarif/sarif_places.hpp"
#include "core/reports/tools/linter_table.hpp"

// Linters' own JSON and XML. To add one, add its row.
namespace fixwright {
namespace {

constexpr Counting bytes{Unit::byte, LineBreaks::lf, true};
constexpr Counting python_bytes{Unit::byte, LineBreaks::lf_cr};
constexpr Counting utf16{Unit::utf16, LineBreaks::lf_cr};

/// Fixes need the finding's file.
ReportedPlace& place_of(ReportedFinding& finding) {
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

void offer(ReportedFinding& finding, ReportedEdit edit) {
  auto& option = finding.options.emplace_back();
  option.label = fmt::format("Apply {}'s fix", finding.tool);
  option.edits.push_back(std::move(edit));
}

/// Go's analysers may suggest several fixes, which are alternatives.
void offer_suggested(ReportedFinding& finding, Node fixes, std::string_view edits, Safety safety,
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

bool bandit(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*reading*/) {
  // The columns belong to the first and the last of these lines.
  auto& region = place_of(finding).region;
  if (entry.item["line_range"].at(1)) region.column = region.end_column = 0;
  return true;
}

bool biome(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*reading*/) {
  // Earlier versions give no line.
  if (const auto span = entry.item["location"]["span"]; span && !finding.places.empty())
    finding.places[0].region = offsets(bytes, span.at(0), span.at(1));
  return true;
}

bool checkstyle(const LinterEntry& /*entry*/, ReportedFinding& finding, ReportBuilder& /*reading*/) {
  // Many tools write this format, and only these two expand tabs.
  const bool is_own = finding.rule.starts_with("com.puppycrawl.");
  if (is_own || finding.rule.starts_with("ShellCheck.")) place_of(finding).region.counting.unit = Unit::cell;
  if (is_own) finding.rule.erase(0, finding.rule.rfind('.') + 1);
  return true;
}

bool cppcheck(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& builder) {
  const auto locations = entry.item["location"].items();
  for (std::size_t i = 1; i < locations.size(); ++i) {
    const auto at = locations[i];
    auto& related = finding.related.emplace_back();
    related.file = builder.file(at["file"].view());
    related.region = Region::of_lines(bytes, at["line"], at["column"], {}, {});
    related.note = at["info"].text();
  }
  // This one only counts the checks that ran.
  return finding.rule != "checkersReport";
}

bool golangci_lint(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*reading*/) {
  if (finding.rule == "typecheck") {
    if (entry.item["Severity"].view().empty()) finding.severity = Severity::high;
    // The compiler's own output, under the package's name.
    if (auto& text = finding.description; text.starts_with(": # "))
      text.insert(std::min(text.find('\n'), text.size()), " does not compile").replace(0, 4, "Package ");
  }
  if (finding.places.empty()) return true;
  auto& place = finding.places[0];
  if (!entry.item["LineRange"]) place.snippet = entry.item["SourceLines"].at(0).text();
  offer_suggested(finding, entry.item["SuggestedFixes"], "TextEdits", Safety::safe, [&](Node edit) {
    ReportedEdit made{.file = place.file, .region = offsets(bytes, edit["Pos"], edit["End"])};
    // Go writes no bytes as null.
    if (const auto text = edit["NewText"]; text || !text.present()) made.text = from_base64(new_text(text));
    return made;
  });
  return true;
}

/// `path:line:column`. People's columns are not trusted, so `WrittenLocation` drops them.
WrittenLocation go_position(std::string_view text) {
  auto position = WrittenLocation::parse(text);
  const auto colon = text.rfind(':');
  const auto column = parse_integer(text.substr(colon + 1)).value_or(0);
  if (position.region.line > 0 && colon > position.path.size() && column > 0 && column < INT32_MAX)
    position.region.column = static_cast<std::uint32_t>(column);
  return position;
}

bool go_vet(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& builder) {
  finding.rule = entry.key;
  const auto start = go_position(entry.item["posn"].view());
  if (start.region.line > 0) {
    const auto end = go_position(entry.item["end"].view()).region;
    finding.places.push_back(
        {builder.file(start.path),
         {Region::Kind::lines, bytes, start.region.line, start.region.column, end.line, end.column}});
  }
  offer_suggested(finding, entry.item["suggested_fixes"], "edits", Safety::unknown, [&](Node edit) {
    ReportedEdit made{.file = builder.file(edit["filename"].view())};
    made.region = offsets(bytes, edit["start"], edit["end"]);
    made.text = new_text(edit["new"]);
    return made;
  });
  return true;
}

bool markdownlint(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*reading*/) {
  auto& place = place_of(finding);
  if (const auto length = entry.item["errorRange"].at(1))
    place.region.end_column = place.region.column + small_number(length, "range", 0);
  const auto fix = entry.item["fixInfo"];
  if (!fix) return true;
  const auto line = small_number(fix["lineNumber"], "line", place.region.line);
  if (line == 0) fail("its fix has no line");
  ReportedEdit edit{.file = place.file, .own_line_ends = true};
  if (fix["deleteCount"].integer() == -1) {
    // A line goes with the line end before it, since the last has none after it.
    edit.region = line == 1 ? Region{Region::Kind::lines, utf16, 1, 1, 2, 1}
                            : Region{Region::Kind::lines, utf16, line - 1, UINT32_MAX, line, 0};
  } else {
    const auto column = std::max(small_number(fix["editColumn"], "column", 1), 1U);
    edit.region = {
        Region::Kind::lines, utf16, line, column, line, column + small_number(fix["deleteCount"], "count", 0)};
    if (fix["insertText"]) edit.text = new_text(fix["insertText"]);
  }
  offer(finding, std::move(edit));
  return true;
}

bool rubocop(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*reading*/) {
  // Its last column is inclusive.
  if (auto& region = place_of(finding).region; region.end_column > 0) ++region.end_column;
  return !entry.item["corrected"].boolean().value_or(false);
}

bool stylelint(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& /*reading*/) {
  const auto fix = entry.item["fix"];
  if (!fix) return true;
  ReportedEdit edit{.file = place_of(finding).file};
  edit.region = offsets(utf16, fix["range"].at(0), fix["range"].at(1));
  edit.text = new_text(fix["text"]);
  offer(finding, std::move(edit));
  return true;
}

bool typos(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& builder) {
  auto& place = place_of(finding);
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
  if (!option.edits.empty()) add_alternatives(std::move(option), finding);
  return true;
}

constexpr LinterRow pylint(std::string_view marks, std::string_view entries) {
  return {.tool = "pylint",
          .marks = marks,
          .entries = entries,
          .file = "path",
          .line = "line",
          .column = "column",
          .end_line = "endLine",
          .end_column = "endColumn",
          .rule = "messageId|message-id",
          .level = "type",
          .message = "message",
          .detail = "symbol",
          .counting = python_bytes,
          .first_column = 0};
}

// clang-format off
constexpr auto rows = std::to_array<LinterRow>({
    {.tool = "mypy", .marks = "hint code file line column severity", .file = "file", .line = "line", .column = "column",
     .end_line = "end_line", .end_column = "end_column", .rule = "code", .level = "severity", .message = "message",
     .detail = "hint", .counting = python_bytes, .first_column = 0},
    {.tool = "pyright", .marks = "generalDiagnostics", .entries = "generalDiagnostics", .file = "file",
     .line = "range.start.line", .column = "range.start.character", .end_line = "range.end.line",
     .end_column = "range.end.character", .rule = "rule", .level = "severity", .message = "message", .counting = utf16,
     .first_line = 0, .first_column = 0},
    pylint("messages statistics.messageTypeCount", "messages"),
    pylint("message-id symbol path", ""),
    {.tool = "bandit", .marks = "results errors metrics._totals", .entries = "results", .file = "filename",
     .line = "line_number", .column = "col_offset", .end_column = "end_col_offset", .rule = "test_id",
     .level = "issue_severity", .message = "issue_text", .link = "more_info", .counting = python_bytes,
     .first_column = 0, .complete = bandit, .failures = "errors"},
    {.tool = "stylelint", .marks = "source warnings errored|ignored|deprecations", .entries = "warnings",
     .file = "^source", .line = "line", .column = "column", .end_line = "endLine", .end_column = "endColumn",
     .rule = "rule", .level = "severity", .message = "text", .link = "url", .counting = {Unit::utf16},
     .complete = stylelint, .failures = "invalidOptionWarnings|parseErrors"},
    {.tool = "markdownlint", .marks = "ruleNames fileName", .file = "fileName", .line = "lineNumber",
     .column = "errorRange.0", .rule = "ruleNames.0", .level = "severity", .message = "ruleDescription",
     .detail = "errorDetail", .link = "ruleInformation", .counting = utf16, .complete = markdownlint},
    {.tool = "typos", .marks = "type=typo typo", .file = "path", .line = "line_num", .column = "byte_offset",
     .rule = "type", .counting = bytes, .first_column = 0, .complete = typos},
    {.tool = "typos", .marks = "type=binary_file path"},
    {.tool = "typos", .marks = "type=error msg", .failures = "msg"},
    {.tool = "golangci-lint", .marks = "Issues Report.Linters|Report.Error|Issues.0.FromLinter", .entries = "Issues",
     .file = "Pos.Filename", .line = "Pos.Line", .column = "Pos.Column", .rule = "FromLinter", .level = "Severity",
     .message = "Text", .counting = bytes, .complete = golangci_lint, .failures = "Report.Error"},
    {.tool = "rubocop", .marks = "metadata.rubocop_version files", .entries = "files.offenses", .file = "^path",
     .line = "location.line", .column = "location.column", .end_line = "location.last_line",
     .end_column = "location.last_column", .rule = "cop_name", .level = "severity", .message = "message",
     .complete = rubocop},
    {.tool = "biome", .marks = "diagnostics command summary", .entries = "diagnostics",
     .file = "location.path.file|location.path", .line = "location.start.line", .column = "location.start.column",
     .end_line = "location.end.line", .end_column = "location.end.column", .rule = "category", .level = "severity",
     .message = "description|message", .detail = "advices.0.text", .complete = biome},
    {.tool = "oxlint", .marks = "diagnostics number_of_files", .entries = "diagnostics", .file = "filename",
     .line = "labels.0.span.line", .column = "labels.0.span.column", .rule = "code", .level = "severity",
     .message = "message", .detail = "help", .link = "url", .counting = bytes},
    {.tool = "hadolint", .marks = "code=DL|code=SC level file line column", .file = "file", .line = "line",
     .rule = "code", .level = "level", .message = "message"},
    {.tool = "cppcheck", .marks = "results.cppcheck results.errors", .entries = "results.errors.error",
     .file = "location.0.file", .line = "location.0.line", .column = "location.0.column", .rule = "id",
     .level = "severity", .message = "msg", .detail = "verbose", .counting = bytes, .complete = cppcheck},
    {.tool = "checkstyle", .marks = "checkstyle.version|checkstyle.file", .entries = "checkstyle.file.error",
     .file = "^name", .line = "line", .column = "column", .rule = "source", .level = "severity", .message = "message",
     .complete = checkstyle, .failures = "checkstyle.file.exception|checkstyle.exception"},
    {.tool = "go-vet", .marks = "*.*.0.posn|*.*.error=analysis|*.*.error=failed", .entries = "*.*",
     .message = "message", .complete = go_vet, .failures = "*.*.error", .empty_when_clean = true},
});
// clang-format on

}  // namespace

std::span<const LinterRow> linter_rows() {
  return rows;
}

}  // namespace fixwright
