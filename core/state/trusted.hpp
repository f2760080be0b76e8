#pragma once

#include <string>

#include "core/base/strings.hpp"

// The commands that the user lets editors run in the work tree at `root`. The record is kept outside it, so that a
// repository cannot bring its own consent.
namespace fixwright {

bool is_trusted(const std::string& root, const Strings& commands);
void remember_trust(const std::string& root, const Strings& commands);
void forget_trust(const std::string& root);

}  // namespace fixwright
