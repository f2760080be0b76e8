#include "core/base/error.hpp"
#include "core/reports/records.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reported_fixes.hpp"

// Reads reviewdog's formats, rdjson and rdjsonl.
namespace fixwright {
namespace {

Region rdjson_region(Node range, Counting counting) {
  const auto start = range["start"];
  const auto end = range["end"];
  return Region::of_lines(counting, start["line"], start["column"], end["line"], end["column"]);
}

ReportedEdit edit_of(Node suggestion, FileNumber file, Counting counting) {
  ReportedEdit edit{
      .file = file, .region = rdjson_region(suggestion["range"], counting), .text = suggestion["text"].text()};
  auto& region = edit.region;
  if (region.kind == Region::Kind::none) fail("a suggestion has no range");
  if (region.column == 0 && region.end_column == 0) {
    // A suggestion without columns replaces whole lines. If its text is empty, it removes their line endings too.
    if (edit.text.empty()) {
      region.end_line = std::max(region.line, region.end_line) + 1;
      region.end_column = 1;
    }
  } else if (region.end_line == 0) {
    region.end_column = region.column;
  } else if (region.end_column == 0) {
    region.end_column = 1;
  }
  return edit;
}

/// Returns ESLint's own JSON message, if the diagnostic carries it as its original output.
std::optional<Document> original_eslint_message(Node diagnostic) {
  const auto original = diagnostic.first_of({"original_output", "originalOutput"}).view();
  auto message = original.starts_with('{') ? Document::parse(std::string(original)) : std::nullopt;
  return message && message->root()["ruleId"] ? message : std::nullopt;
}

/// ESLint's list of suggestions holds its automatic fix, if there is one, and then its manual suggestions. Each is a
/// separate option.
void add_eslint_options(std::vector<ReportedEdit> edits, Node message, ReportedFinding& finding) {
  const bool has_fix = message ? static_cast<bool>(message["fix"]) : edits.size() == 1;
  const std::size_t fixes = has_fix ? 1 : 0;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    auto& option = finding.options.emplace_back();
    option.safety = i < fixes ? Safety::unknown : Safety::manual;
    option.label = i < fixes ? "" : message["suggestions"].at(i - fixes)["desc"].text();
    option.edits.push_back(std::move(edits[i]));
  }
}

void read_rdjson_diagnostic(Node diagnostic, Node result, ReportBuilder& builder) {
  ReportedFinding finding;
  finding.tool = diagnostic["source"].otherwise(result["source"])["name"].text();
  if (finding.tool.empty()) finding.tool = "reviewdog";
  finding.rule = diagnostic["code"]["value"].text();
  const auto level = diagnostic["severity"].otherwise(result["severity"]);
  constexpr std::array<std::string_view, 4> numbered{"", "error", "warning", "info"};
  finding.severity = tool_severity(
      level.integer() ? numbered.at(static_cast<std::size_t>(*level.integer()) % numbered.size()) : level.view());
  finding.rule_info = builder.rule_link(finding.rule, diagnostic["code"]["url"].view());
  // Our own exports follow the specification, whichever tool the finding came from.
  const auto is_from = [&](std::string_view tool, std::string_view site) {
    return result["source"]["name"].view() != "fixwright" &&
           (same_name(finding.tool, tool) || (!site.empty() && contains(diagnostic["code"]["url"].view(), site)));
  };
  const bool from_ruff = is_from("ruff", "astral.sh/ruff");
  const bool from_biome = is_from("biome", "biomejs.dev");
  // The specification says that columns count bytes, but ruff and Biome count code points.
  Counting counting{from_biome ? Unit::code_point : Unit::byte, LineBreaks::lf, true};
  if (from_ruff) counting = {Unit::code_point, LineBreaks::lf_cr};

  const auto location = diagnostic["location"];
  const auto file = builder.file(location["path"].view());
  finding.places.push_back({file, rdjson_region(location["range"], counting)});
  for (const auto related : diagnostic.first_of({"related_locations", "relatedLocations"}).items()) {
    finding.related.push_back({builder.file(related["location"]["path"].view()),
                               rdjson_region(related["location"]["range"], counting),
                               {},
                               related["message"].text()});
  }
  ReportedOption option{{.safety = Safety::unknown}};
  for (const auto suggestion : diagnostic["suggestions"].items()) {
    // The versions of Biome that write no severity put prose advice here, and not code.
    if (from_biome && !diagnostic["severity"]) {
      finding.related.push_back({file, rdjson_region(suggestion["range"], counting), {}, suggestion["text"].text()});
    } else {
      option.edits.push_back(edit_of(suggestion, file, counting));
    }
  }
  if (const auto original = original_eslint_message(diagnostic); original || is_from("eslint", "")) {
    add_eslint_options(std::move(option.edits), original ? original->root() : Node(), finding);
  } else if (!option.edits.empty()) {
    if (from_ruff)
      builder.warn("rdjson does not say which of ruff's fixes are safe. Use `--output-format json` instead");
    add_option_or_alternatives(std::move(option), finding);
  }
  builder.add(std::move(finding), diagnostic["message"].view());
}

bool is_diagnostic(Node value) {
  return value["message"] && value["location"]["path"] && !value["id"] && !value["title"] &&
         (value["location"]["range"] || !Record(value)[Record::Part::line]);
}

bool is_rdjson(Node value) {
  const auto first = value["diagnostics"].at(0);
  return is_diagnostic(value) ||
         (value["diagnostics"].is_array() && (!first || is_diagnostic(first) || value["source"]["name"]));
}

void read_rdjson(Node value, ReportBuilder& builder) {
  if (is_diagnostic(value)) return read_rdjson_diagnostic(value, {}, builder);
  builder.each(value["diagnostics"].items(),
               [&](Node diagnostic) { read_rdjson_diagnostic(diagnostic, value, builder); });
}

}  // namespace

const Format rdjson_format{is_rdjson, read_rdjson};

}  // namespace fixwright
