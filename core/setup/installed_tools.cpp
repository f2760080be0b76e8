#include "core/setup/installed_tools.hpp"

#include <fmt/core.h>

#include "core/system/paths.hpp"

namespace fixwright {

std::string unless_installed(const std::string& program) {
  return find_program(program) ? "" : "install " + program;
}

ConfigDraft::Tool tool_of(const Project& project, const std::string& bin, const std::string& program,
                          const std::string& arguments, const Strings& files) {
  const bool is_own = project.inherits_any({bin + program});
  // A command with a `cwd` has its project's tools on PATH.
  return {program, fmt::format("{}{} {}", is_own && project.directory().empty() ? bin : "", program, arguments),
          is_own ? "" : unless_installed(program), files};
}

}  // namespace fixwright
