#include "core/setup/installed_tools.hpp"

#include <fmt/core.h>

#include "core/system/paths.hpp"

namespace fixwright {

std::string install_hint_if_missing(const std::string& program) {
  return find_program(program) ? "" : "install " + program;
}

ConfigDraft::Tool project_tool(const Project& project, const std::string& bin, const std::string& program,
                               const std::string& arguments, const Strings& files) {
  const bool is_local = project.inherits_any({bin + program});
  // Only the root project must name `bin`, because a command with a `cwd` gets its project's tools on the PATH.
  return {program, fmt::format("{}{} {}", is_local && project.directory().empty() ? bin : "", program, arguments),
          is_local ? "" : install_hint_if_missing(program), files};
}

}  // namespace fixwright
