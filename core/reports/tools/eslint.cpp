#include <algorithm>

#include "core/base/error.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reported_fixes.hpp"

// Reads the output of `eslint --format json` and `--format json-with-metadata`.
namespace fixwright {
namespace {

constexpr Counting eslint_counting{Unit::utf16, LineBreaks::javascript};

ReportedOption eslint_option_of(Node fix, FileNumber file, Safety safety, std::string label) {
  const auto begin = fix["range"].at(0).integer();
  const auto end = fix["range"].at(1).integer();
  if (!begin || !end) fail("a fix has no range");
  // The edit is added separately, because g++ 12 destroys a nested aggregate twice when a later initialiser throws.
  ReportedOption option{{.safety = safety, .label = std::move(label)}};
  option.edits.push_back({.file = file,
                          .region = Region::of_offsets(eslint_counting, *begin, *end),
                          .text = replacement_text(fix["text"])});
  return option;
}

void read_message(Node message, FileNumber file, bool fixed_already, ReportBuilder& builder) {
  ReportedFinding finding;
  finding.tool = "eslint";
  finding.rule = message["ruleId"].text();
  if (finding.rule.empty()) finding.rule = message["fatal"].boolean().value_or(false) ? "parse-error" : "eslint";
  finding.severity = message["severity"].integer() == 2 ? Severity::high : tool_severity(message["severity"].view());
  if (message["ruleId"] && !contains(finding.rule, "/")) {
    finding.rule_info = builder.rule_link(finding.rule, "https://eslint.org/docs/latest/rules/" + finding.rule.str());
  }
  finding.places.push_back({file, Region::of_lines(eslint_counting, message["line"], message["column"],
                                                   message["endLine"], message["endColumn"])});
  if (message["fix"])
    finding.options.push_back(eslint_option_of(message["fix"], file, Safety::safe, "Apply ESLint's fix"));
  for (const auto suggestion : message["suggestions"].items()) {
    finding.options.push_back(eslint_option_of(suggestion["fix"], file, Safety::manual, suggestion["desc"].text()));
  }
  if (fixed_already) {
    for (auto& option : finding.options) {
      option.unsupported_reason =
          "the report describes ESLint's own fixed text. Run ESLint without --fix or --fix-dry-run";
    }
  }
  builder.add(std::move(finding), message["message"].view());
}

void read_file_result(Node result, ReportBuilder& builder) {
  builder.hide(result["suppressedMessages"].items().size());
  const auto messages = result["messages"].items();
  if (messages.empty()) return;
  const auto file = builder.file(result["filePath"].view());
  if (result["source"].is_string()) builder.report().files[file].source.emplace(result["source"].text());
  builder.each(messages, [&](Node message) { read_message(message, file, result["output"].is_string(), builder); });
}

bool is_file_result(Node value) {
  return value["filePath"] && value["messages"].is_array();
}

bool is_eslint_output(Node value) {
  return is_file_result(value) || (value["results"].is_array() && value["metadata"]["rulesMeta"]);
}

void read_eslint_output(Node value, ReportBuilder& builder) {
  if (is_file_result(value)) return read_file_result(value, builder);
  builder.each(value["results"].items(), [&](Node result) { read_file_result(result, builder); });
}

}  // namespace

const Format eslint_format{is_eslint_output, read_eslint_output};

}  // namespace fixwright
