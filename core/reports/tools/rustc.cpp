#include <algorithm>

#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"

// Reads the output of `cargo clippy --message-format json` and `rustc --error-format json`.
namespace fixwright {
namespace {

Region region_of_span(Node span) {
  return Region::of_offsets({Unit::byte, LineBreaks::lf, true}, required_offset(span["byte_start"], "byte_start"),
                            required_offset(span["byte_end"], "byte_end"));
}

/// Returns the full text of the lines that the span touches.
std::string lines_of_span(Node span) {
  Strings lines;
  for (const auto line : span["text"].items()) lines.push_back(line["text"].text());
  return join(lines, "\n");
}

/// Returns the span's place. A span inside a macro from another crate is moved to where the macro is used.
ReportedPlace place_of_span(Node span, ReportBuilder& builder) {
  const auto is_foreign = [](std::string_view path) {
    return path.starts_with('<') || path.starts_with("/rustc/") || contains(path, "/.cargo/") ||
           contains(path, "/rustlib/");
  };
  while (is_foreign(span["file_name"].view()) && span["expansion"]["span"]) span = span["expansion"]["span"];
  return {builder.file(span["file_name"].view()), region_of_span(span), lines_of_span(span), span["label"].text()};
}

void add_options(Node child, ReportedFinding& finding, ReportBuilder& builder) {
  ReportedOption whole{{.label = child["message"].text()}};
  for (const auto span : child["spans"].items()) {
    if (!span["suggested_replacement"].is_string()) continue;
    if (span["suggestion_applicability"].view() != "MachineApplicable") whole.safety = Safety::manual;
    whole.edits.push_back({.file = builder.file(span["file_name"].view()),
                           .region = region_of_span(span),
                           .text = span["suggested_replacement"].text(),
                           .old = lines_of_span(span)});
  }
  if (whole.edits.empty()) return;
  // rustc puts alternative fixes in one list of spans. Each alternative starts with the same range as the first span.
  const auto& first = whole.edits[0];
  const auto starts_alternative = [&](const ReportedEdit& edit) {
    return edit.file == first.file && edit.region.begin == first.region.begin && edit.region.end == first.region.end;
  };
  if (std::ranges::count_if(whole.edits, starts_alternative) == 1) {
    finding.options.push_back(whole);
    return;
  }
  for (const auto& edit : whole.edits) {
    if (starts_alternative(edit))
      finding.options.push_back({{.safety = Safety::manual, .label = whole.label + ": " + edit.text}});
    finding.options.back().edits.push_back(edit);
  }
}

void read_rustc_message(Node value, ReportBuilder& builder) {
  // A denied lint fails the build too, but then the report has an error that explains the failure.
  if (value["reason"].view() == "build-finished" && !value["success"].boolean().value_or(true) &&
      std::ranges::count(builder.report().findings, Severity::high, &ReportedFinding::severity) == 0) {
    builder.report().failures.emplace_back("cargo's build failed");
    builder.warn("cargo's build failed, so findings may be missing");
  }
  const auto message = value["reason"] ? value["message"] : value;
  const auto spans = message["spans"].items();
  // Messages without spans are build progress, or summaries such as "2 warnings emitted".
  if (spans.empty()) return;

  ReportedFinding finding;
  finding.rule = message["code"]["code"].text();
  finding.tool = finding.rule.starts_with("clippy::") ? "clippy" : "rustc";
  if (finding.rule.empty()) finding.rule = "rustc";
  finding.severity = tool_severity(message["level"].view(), Severity::high);
  for (const auto span : spans) {
    auto& places = span["is_primary"].boolean().value_or(true) ? finding.places : finding.related;
    places.push_back(place_of_span(span, builder));
  }
  std::string url;
  for (const auto child : message["children"].items()) {
    add_options(child, finding, builder);
    const auto text = child["message"].view();
    if (text.starts_with("for further information visit ")) {
      url = text.substr(text.rfind(' ') + 1);
    } else if (child["spans"].items().empty() && !contains(text, "#[") && !contains(text, "`-")) {
      finding.description.append(text).append("\n");
    }
  }
  // cargo applies a machine-applicable suggestion even if uncertain ones accompany it. Several machine-applicable
  // suggestions need a person's choice.
  if (std::ranges::count(finding.options, Safety::safe, &ReportedOption::safety) > 1) {
    for (auto& option : finding.options) option.safety = Safety::manual;
  }
  finding.rule_info = builder.rule_info(finding.rule, [&] {
    return RuleInfo{url, message["code"]["explanation"].text()};
  });
  builder.add(std::move(finding), message["message"].view());
}

bool is_rustc_message(Node value) {
  const auto reason = value["reason"].view();
  return reason.starts_with("compiler-") || reason.starts_with("build-") || value["$message_type"] ||
         (value["spans"].is_array() && value["level"]);
}

}  // namespace

const Format rustc_format{is_rustc_message, read_rustc_message};

}  // namespace fixwright
