#pragma once

#include <map>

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

/// Returns the files in the work tree that a shell command runs in the directory `cwd`, directly or through other
/// scripts. They are found as those of a hook are.
Strings scripts_run_by(const Repository& repository, const std::string& command, const std::string& cwd);

/// Returns the hook managers' settings in the text of a package.json, or an empty string if it has none.
std::string hook_settings_in(std::string_view package);

}  // namespace fixwright
