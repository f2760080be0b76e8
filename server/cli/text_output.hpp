#pragma once

#include <string>

#include "core/app/requests.hpp"
#include "core/host/diagnosis.hpp"
#include "core/model/outcome.hpp"
#include "core/output/finding_list.hpp"
#include "core/output/rule_counts.hpp"

// Renders results as text for a terminal.
namespace fixwright::cli {

/// Prints the findings by file, a part at a time, since there may be millions.
void print_findings(const FindingList& list);
std::string list_totals(const FindingList& list);
std::string rules_text(const std::vector<RuleCount>& counts);
std::string plan_text(const PlanResult& result);
std::string diagnosis_text(const Diagnosis& diagnosis);
/// `staged` says that the run worked on the index, where the user's own fix needs no commit from fixwright.
std::string summary_text(const Summary& summary, bool staged);

std::string_view level_name(Diagnosis::Level level);
std::string painted_severity(Severity severity, std::size_t width = 0);
std::string indented(std::string_view text, std::string_view indent);

/// Prints the warnings that reading the snapshot has raised since its request returned.
void print_stored_warnings(const FindingsSnapshot& snapshot);

/// Prints `json` unchanged if `format` is "json", and otherwise as YAML.
void print_data(const std::string& json, std::string_view format);

}  // namespace fixwright::cli
