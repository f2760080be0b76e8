#pragma once

#include <string>

#include "core/setup/config_draft.hpp"
#include "core/setup/projects.hpp"

namespace fixwright {

/// Returns "install PROGRAM" for `Tool::missing`, or an empty string if the program is on the PATH.
std::string install_hint_if_missing(const std::string& program);

/// Describes a tool, preferring the project's own copy in `bin` to one on the PATH. `bin` must end in a slash.
ConfigDraft::Tool project_tool(const Project& project, const std::string& bin, const std::string& program,
                               const std::string& arguments, const Strings& files = {});

}  // namespace fixwright
