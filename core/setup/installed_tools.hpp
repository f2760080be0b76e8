#pragma once

#include <string>

#include "core/setup/config_draft.hpp"
#include "core/setup/projects.hpp"

namespace fixwright {

/// What the user must do first; empty if nothing.
std::string unless_installed(const std::string& program);

/// The project's own copy in `bin`, which ends in a slash, goes before one on PATH.
ConfigDraft::Tool tool_of(const Project& project, const std::string& bin, const std::string& program,
                          const std::string& arguments, const Strings& files = {});

}  // namespace fixwright
