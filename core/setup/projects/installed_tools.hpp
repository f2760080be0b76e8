#pragma once

#include <string>

#include "core/setup/projects/projects.hpp"

namespace fixwright {

/// Returns whether the program is among the packages that the project has installed.
bool is_installed_in(const Project& project, const std::string& program);

/// Returns "install PROGRAM" for `Tool::missing`, or an empty string if the project's commands can find the program.
std::string install_hint_if_missing(const Project& project, const std::string& program);

}  // namespace fixwright
