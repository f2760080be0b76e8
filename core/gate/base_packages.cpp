#include "core/gate/base_packages.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/gate/dependency_changes.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// Changes the environment so that a package manager installs into the directory that it runs in.
void hide_user_environments(Environment& variables, const std::string& root) {
  for (const auto* name :
       {"VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT", "UV_SYSTEM_PYTHON", "UV_PROJECT", "PIP_TARGET",
        "PIP_PREFIX", "PIP_PYTHON", "npm_config_local_prefix", "COMPOSER_VENDOR_DIR"}) {
    variables[name] = std::nullopt;
  }
  for (const auto* name : {"PIP_REQUIRE_VIRTUALENV", "POETRY_VIRTUALENVS_CREATE", "POETRY_VIRTUALENVS_IN_PROJECT",
                           "PIPENV_VENV_IN_PROJECT"}) {
    variables[name] = "true";
  }
  auto directories = split_copies(variables["PATH"].value_or(search_path()), ':');
  std::erase_if(directories, [&](const std::string& directory) {
    if (!directory.starts_with('/')) return false;
    const auto prefix = parent_of(real_path(directory));
    return exists(prefix + "/pyvenv.cfg") || path_below(root, real_path(directory)).has_value();
  });
  variables["PATH"] = join(directories, ":");
}

void run_at_base(const Checkout& checkout, const std::string& key, const std::string& text, const std::string& root) {
  if (text.empty()) return;
  constexpr double timeout = 3600;
  auto command = checkout.shell({key, text, timeout});
  if (key == "install") hide_user_environments(command.environment, root);
  const auto exit = execute(command);
  if (exit.how == Exit::How::cancelled) fail("the scan was cancelled.");
  if (!exit.ok()) {
    fail("the `{}` command {} in {}. Fix it in fixwright.toml.\n{}", key, exit.describe(), checkout.directory(),
         exit.tail());
  }
}

/// Shares the paths that `install` has not created, and returns where the checkout has them or its own.
std::set<std::string> share_the_rest(const std::string& directory, const BasePackages& packages, const Repository& real,
                                     const Strings& shared) {
  std::set<std::string> paths;
  for (const auto& path : shared) {
    const bool is_moved = packages.moved_from != packages.moved_to && is_within(packages.moved_to, path);
    const auto at_base = is_moved ? join_path(packages.moved_from, relative_to_cwd(packages.moved_to, path)) : path;
    paths.insert(at_base);
    if (exists(join_path(directory, at_base)) || std::ranges::count(packages.withheld, path) > 0) continue;
    if (!exists(join_path(directory, path))) share_into(real, directory, path);
    if (is_moved) {
      make_directories(parent_of(join_path(directory, at_base)));
      make_link(join_path(directory, path), join_path(directory, at_base));
    }
  }
  return paths;
}

}  // namespace

void check_out_with_packages(Checkout& checkout, const ObjectId& commit, const BasePackages& packages,
                             const Workspace& workspace, const Strings& shared) {
  const auto& directory = checkout.directory();
  // An earlier use has left links to the shared copy's files, through which `install` would write.
  remove_path(directory);
  if (exists(directory)) fail("{} cannot be emptied. Remove it.", directory);
  checkout.reset({commit, {}});
  run_at_base(checkout, "install", packages.install, workspace.root);
  for (const auto& expected : packages.expected) {
    if (!exists(join_path(directory, expected))) {
      fail("the `install` command did not create {} in {}. Make it install those packages too, in fixwright.toml.",
           expected, directory);
    }
  }

  auto tool_directories = share_the_rest(directory, packages, workspace.repository(), shared);
  auto projects = project_directories(workspace.config);
  projects.push_back(packages.moved_from);
  for (const auto& project : projects) {
    for (const auto& parent : directories_up_from(project)) {
      for (const auto& name : package_directory_names()) tool_directories.insert(join_path(parent, name));
    }
  }
  // A project's own tools must come before those of the directories above it.
  Strings ordered(tool_directories.begin(), tool_directories.end());
  std::ranges::stable_sort(ordered, std::greater(),
                           [](const std::string& path) { return std::ranges::count(path, '/'); });
  checkout.keep_untracked(ordered);
  run_at_base(checkout, "setup", workspace.config.setup, workspace.root);
  checkout.keep_untracked(std::move(ordered));
}

}  // namespace fixwright
