#pragma once

#include <map>

#include "core/git/repository.hpp"

namespace fixwright {

/// What in the work tree says what its hooks run. Paths are from its top.
struct HookInputs {
  explicit HookInputs(const Repository& repository);

  bool any_installed = false;
  /// The hooks, hook managers' settings (whether or not they exist), and the hooks' parts and scripts.
  Strings files;
  /// Of each package.json, only what concerns hooks. The rest of it changes all the time.
  std::map<std::string, std::string> package_settings;
};

/// The hook managers' settings in the text of a package.json; empty if it has none.
std::string hook_settings_in(std::string_view package);

}  // namespace fixwright
