#pragma once

#include <string>
#include <string_view>

#include "core/model/vocabulary.hpp"
#include "core/reports/logs/line_patterns.hpp"
#include "core/text/line_index.hpp"

// What a printed line tells of the tool that wrote it, and of how that tool counts and ranks.
namespace fixwright {

/// For lines that do not show which tool printed them.
inline constexpr std::string_view unknown_tool = "lint";

bool is_python(std::string_view file);
/// Its columns count from 0.
bool is_pylints(const PrintedLine& found);

/// Only the line itself may decide this: a finding must have the same tool in every scan.
std::string_view tool_of(const PrintedLine& found);
Severity severity_of(const PrintedLine& found);
/// A warning keeps its name when it is made an error. It loses its `-W`, which would read as a flag.
std::string rule_of(const PrintedLine& found);
Unit unit_of(const PrintedLine& found, bool compiler_is_gcc);

}  // namespace fixwright
