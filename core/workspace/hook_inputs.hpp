#pragma once

#include <map>
#include <set>

#include "core/git/repository.hpp"

namespace fixwright {

/// The files and settings in the work tree that determine what the repository's hooks run. The user's consent depends
/// on their content. Paths are relative to the repository root.
struct HookInputs {
  HookInputs() = default;
  explicit HookInputs(const Repository& repository);

  bool any_installed = false;  ///< Whether there is a hook that our commits would run.
  /// The hooks, the scripts that they run, and the hook managers' config files, whether or not those exist.
  Strings files;
  /// For each package.json, the hook settings and the scripts that hooks run. The rest of the file changes too often to
  /// be included.
  std::map<std::string, std::string> package_settings;
  /// Hooks run in a checkout of HEAD, so these two hold HEAD's version of each of the above that the work tree lacks.
  std::map<std::string, std::string> committed_texts;
  std::map<std::string, std::string> committed_package_settings;
};

/// What a shell command runs of the work tree, directly or through other scripts.
struct CommandScripts {
  Strings files;
  /// The Makefile, if the command runs make. `files` then also has what its other targets run.
  std::string makefile;
  std::map<std::string, std::set<std::string>> package_scripts;  ///< The scripts' names, for each package.json.
};

/// Follows a command that runs in the directory `cwd`, as a hook is followed. It reads the scripts both as the work
/// tree has them and as `revision` does.
CommandScripts scripts_run_by(const Repository& repository, const std::string& command, const std::string& cwd,
                              const std::string& revision = "HEAD");

/// Returns a script's command from the text of a package.json, or an empty string if it has no such script.
std::string package_script(std::string_view package, std::string_view name);

/// Returns the hook managers' settings in the text of a package.json, or an empty string if it has none.
std::string hook_settings_in(std::string_view package);

}  // namespace fixwright
