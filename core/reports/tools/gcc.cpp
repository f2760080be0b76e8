#include "core/base/error.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reported_fixes.hpp"

// Reads the output of `gcc -fdiagnostics-format=json`.
namespace fixwright {
namespace {

/// Uses `byte-column`, because gcc's plain `column` counts display cells. `origin` is the number of the first column.
Region region_between(Node start, Node end, std::int64_t origin, bool end_is_inclusive) {
  auto region = Region::of_lines({Unit::byte, LineBreaks::lf_cr}, start["line"], start["byte-column"], end["line"],
                                 end["byte-column"]);
  if (!start["byte-column"] || !end["byte-column"]) return region;
  const auto shift = static_cast<std::uint32_t>(1 - origin);
  region.column += shift;
  region.end_column += shift + (end_is_inclusive ? 1 : 0);
  return region;
}

void read_gcc_diagnostic(Node diagnostic, ReportBuilder& builder) {
  const auto origin = diagnostic["column-origin"].integer().value_or(1);
  ReportedFinding finding;
  const auto add_places = [&](Node node, std::vector<ReportedPlace>& places, const std::string& note) {
    for (const auto location : node["locations"].items()) {
      const auto start = location.first_of({"start", "caret"});
      if (start["file"].view().empty()) continue;
      places.push_back({builder.file(start["file"].view()),
                        region_between(start, location.first_of({"finish", "caret"}), origin, true),
                        {},
                        note});
    }
  };
  const auto add_fix = [&](Node node, std::string label) {
    ReportedOption option{{.safety = Safety::unknown, .label = std::move(label)}};
    for (const auto fixit : node["fixits"].items()) {
      if (!fixit["start"]["byte-column"] || !fixit["next"]["byte-column"])
        option.unsupported_reason = "its columns are not in bytes. Use gcc 11 or newer";
      option.edits.push_back({.file = builder.file(fixit["start"]["file"].view()),
                              .region = region_between(fixit["start"], fixit["next"], origin, false),
                              .text = replacement_text(fixit["string"])});
    }
    if (!option.edits.empty()) finding.options.push_back(std::move(option));
  };

  finding.tool = "gcc";
  finding.rule = diagnostic.first_of({"option", "kind"}).text();
  // A finding id that began with a dash would be taken for a flag on the command line.
  if (finding.rule.starts_with("-")) finding.rule = finding.rule.str().substr(1);
  finding.severity = tool_severity(diagnostic["kind"].view(), Severity::high);
  finding.rule_info = builder.rule_link(finding.rule, diagnostic["option_url"].view());
  add_places(diagnostic, finding.places, {});
  add_fix(diagnostic, "Apply gcc's fix-it");
  for (const auto child : diagnostic["children"].items()) {
    add_places(child, finding.related, child["message"].text());
    add_fix(child, child["message"].text());
  }
  if (finding.options.size() > 1) {
    for (auto& option : finding.options) option.safety = Safety::manual;
  }
  builder.add(std::move(finding), diagnostic["message"].view());
}

bool is_gcc_diagnostic(Node value) {
  return value["kind"] && value["locations"].is_array() && value["message"].is_string();
}

}  // namespace

const Format gcc_format{is_gcc_diagnostic, read_gcc_diagnostic};

}  // namespace fixwright
