#pragma once

#include <string_view>

#include "core/reports/reading.hpp"

// What tools print for people, alone or in a CI log.
namespace fixwright {

/// Whether it starts as JSON or XML does. No line of it is then a finding, even if it is cut off.
bool opens_as_data(std::string_view text);

/// Whether a JSON or YAML report may start on one of its lines.
bool may_hold_data(std::string_view text);

/// False for what opens as data, unless that is only `[]` or `{}`.
bool has_printed_findings(std::string_view text);
void read_printed_findings(std::string_view text, Reading& reading);

/// Whether a tool says in it that it found nothing, and nothing else.
bool is_all_clear(std::string_view text);

}  // namespace fixwright
