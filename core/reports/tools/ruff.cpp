#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reported_fixes.hpp"

// Reads the output of `ruff check --output-format json` and `json-lines`.
namespace fixwright {
namespace {

Region ruff_region(Node node) {
  const auto start = node["location"];
  const auto end = node["end_location"];
  return Region::of_lines({Unit::code_point, LineBreaks::lf_cr}, start["row"], start["column"], end["row"],
                          end["column"]);
}

Safety safety_of(std::string_view applicability) {
  if (same_name(applicability, "safe") || same_name(applicability, "automatic")) return Safety::safe;
  if (same_name(applicability, "unsafe") || same_name(applicability, "suggested")) return Safety::unsafe;
  return applicability.empty() || same_name(applicability, "unspecified") ? Safety::unknown : Safety::manual;
}

void read_ruff_message(Node message, ReportBuilder& builder) {
  ReportedFinding finding;
  finding.tool = "ruff";
  finding.rule = message["code"].text();
  if (finding.rule.empty()) finding.rule = "syntax-error";
  finding.severity = tool_severity(message["severity"].view(), Severity::high);
  finding.rule_info = builder.rule_link(finding.rule, message["url"].view());
  const auto file = builder.file(message["filename"].view());
  // In a notebook, rows are relative to a cell, so they are not positions in the file.
  const auto cell = message["cell"];
  finding.places.push_back({file, cell ? Region() : ruff_region(message)});
  if (cell) {
    finding.description = fmt::format("In cell {}, line {}.", cell.text(), message["location"]["row"].text());
    finding.distinction = Digest().add(cell.text()).add(message["location"].json()).value();
  }

  if (const auto fix = message["fix"]) {
    ReportedOption option{{.safety = safety_of(fix["applicability"].view()), .label = fix["message"].text()}};
    for (const auto edit : fix["edits"].items()) {
      option.edits.push_back({.file = file, .region = ruff_region(edit), .text = replacement_text(edit["content"])});
      if (option.edits.back().region.end_column == 0) fail("an edit has no end");
    }
    if (!option.edits.empty()) finding.options.push_back(std::move(option));
  }
  builder.add(std::move(finding), message["message"].view());
}

bool is_ruff_message(Node value) {
  return value["filename"] && value["location"]["row"];
}

}  // namespace

const Format ruff_format{is_ruff_message, read_ruff_message};

}  // namespace fixwright
