#include "core/setup/projects/installed_tools.hpp"

#include <algorithm>

#include "core/exec/project_tools.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

bool is_installed_in(const Project& project, const std::string& program) {
  auto directories = project_tools(project.root(), project.directory()).directories;
  if (const auto external = external_virtualenv(project.root(), project.directory()); !external.empty())
    directories.push_back(external + "/bin");
  return std::ranges::any_of(directories, [&](const auto& directory) { return exists(join_path(directory, program)); });
}

std::string install_hint_if_missing(const Project& project, const std::string& program) {
  return is_installed_in(project, program) || find_program(program) ? "" : "install " + program;
}

}  // namespace fixwright
