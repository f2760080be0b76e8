#pragma once

#include <string>
#include <string_view>

#include "core/model/vocabulary.hpp"
#include "core/reports/logs/line_patterns.hpp"
#include "core/text/line_index.hpp"

// Guesses which tool printed a finding, and from that its severity, its rule and the unit of its column.
namespace fixwright {

/// The tool name for a line that does not show which tool printed it.
inline constexpr std::string_view unknown_tool = "lint";

bool is_python(std::string_view file);
/// Whether pylint printed the line. pylint counts columns from 0.
bool is_from_pylint(const PrintedLine& found);

/// Guesses the tool from this line alone, because a finding must get the same tool in every scan, whatever else is in
/// the log.
std::string_view tool_of(const PrintedLine& found);
Severity severity_of(const PrintedLine& found);
/// Returns the rule's name, which is the same whether or not the warning was promoted to an error. A leading `-W` is
/// removed, since it would look like a flag on the command line.
std::string rule_of(const PrintedLine& found);
Unit unit_of(const PrintedLine& found, bool compiler_is_gcc);

}  // namespace fixwright
