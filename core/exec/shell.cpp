#include "core/exec/shell.hpp"

namespace fixwright {

Environment without_git_variables() {
  Environment environment;
  for (const auto* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
        "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX", "GIT_GRAFT_FILE",
        "GIT_SHALLOW_FILE", "GIT_NAMESPACE", "GIT_CONFIG", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}) {
    environment[name] = std::nullopt;
  }
  return environment;
}

Command shell_command(const NamedCommand& named, const std::string& folder, const Strings& files) {
  constexpr std::uint64_t mebibyte = 1U << 20U;
  const auto unquoted = replace_all(replace_all(named.command, "\"{files}\"", "{files}"), "'{files}'", "{files}");
  Command command{.arguments = {"sh", "-c", replace_all(unquoted, "{files}", "\"$@\""), "sh"},
                  .folder = folder,
                  .environment = without_git_variables(),
                  .timeout = named.timeout,
                  .merge_errors = true,
                  .keep_bytes = 2 * mebibyte,
                  .max_bytes = 256 * mebibyte,
                  .end_leftovers = true};
  command.environment["PWD"] = folder;
  if (takes_files(named)) {
    // A leading dash would make a file name an option.
    for (const auto& file : files) command.arguments.push_back(file.starts_with('-') ? "./" + file : file);
  }
  return command;
}

std::string shell_quoted(std::string_view word) {
  return '\'' + replace_all(word, "'", R"('\'')") + '\'';
}

}  // namespace fixwright
