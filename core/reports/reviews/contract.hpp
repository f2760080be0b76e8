#pragma once

#include <map>
#include <string>
#include <string_view>

namespace fixwright {

/// The gates and criteria of a feature's contract.md, by id, each with its whole text. It is only ever shown.
std::map<std::string, std::string> read_contract(std::string_view markdown);

}  // namespace fixwright
