#pragma once

#include <string>

#include "core/base/strings.hpp"

// Records which commands the user allows editors to run in the work tree at `root`. The record is kept outside the
// work tree, so that a repository cannot supply its own consent.
namespace fixwright {

/// Whether the user has allowed exactly this list of commands.
bool is_trusted(const std::string& root, const Strings& commands);
void remember_trust(const std::string& root, const Strings& commands);
void forget_trust(const std::string& root);

}  // namespace fixwright
