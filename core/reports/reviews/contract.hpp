#pragma once

#include <map>
#include <string>
#include <string_view>

namespace fixwright {

/// Returns the quality gates and criteria in a feature's contract.md, as a map from id to full text. The text is only
/// displayed, and a command in it is never run.
std::map<std::string, std::string> read_contract(std::string_view markdown);

}  // namespace fixwright
