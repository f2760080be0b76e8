#include "core/gate/dependency_changes.hpp"

#include <algorithm>

#include "core/config/command_directory.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

struct PackageSystem {
  Strings locks;
  Strings manifests;  ///< Patterns of paths from the project's directory.
  Strings directories;
};

const std::vector<PackageSystem>& package_systems() {
  static const std::vector<PackageSystem> systems{
      {{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"},
       {"package.json"},
       {"node_modules"}},
      {{"uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml"},
       {"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "*requirements*.txt", "requirements/*.txt",
        "constraints*.txt"},
       {".venv", "venv"}},
      {{"composer.lock"}, {"composer.json"}, {"vendor"}}};
  return systems;
}

/// A file outside a sparse checkout is missing from the disk, but the user has not deleted it.
FileText text_in_working_tree(const RepoState& state, const std::string& path) {
  const auto& disk = state.disk_text(path);
  return !disk && state.index().skips_worktree(path) ? state.index_text(path) : disk;
}

/// Returns the outermost directory from which `path` matches one of the patterns.
std::optional<std::string> project_with_file(const std::string& path, const Strings& patterns) {
  const auto parent = parent_of(path);
  for (const auto& directory : {parent_of(parent), parent}) {
    const auto relative = relative_to_cwd(directory, path);
    if (std::ranges::any_of(patterns, [&](const auto& pattern) { return matches_from_root(pattern, relative); }))
      return directory;
  }
  return std::nullopt;
}

/// A lock file further up counts if it names the project's directory, as that of a workspace does.
bool has_lock_file(const RepoState& state, const std::string& project, const PackageSystem& system) {
  for (const auto& directory : directories_up_from(project)) {
    for (const auto& name : system.locks) {
      const auto lock = state.index_text(join_path(directory, name));
      if (lock && (directory == project || contains(lock->view(), relative_to_cwd(directory, project)))) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<DependencyChange> dependency_changes(const RepoState& state, const Base& base) {
  std::vector<DependencyChange> changes;
  for (const auto& system : package_systems()) {
    auto patterns = system.locks;
    patterns.insert(patterns.end(), system.manifests.begin(), system.manifests.end());
    for (const auto& path : base.changed_paths()) {
      const auto project = project_with_file(path, patterns);
      // A renamed file is compared under its new path.
      if (!project || project_with_file(base.current_path(path), patterns).value_or(*project) != *project) continue;
      const bool is_lock = std::ranges::count(system.locks, name_of(path)) > 0;
      if (!is_lock && has_lock_file(state, *project, system)) continue;
      const auto old_path = base.path_at_base(path);
      const auto old_text = state.text_at(base.commit(), old_path);
      if (old_text == text_in_working_tree(state, path)) continue;
      changes.push_back(
          {path, *project, system.directories, old_text ? project_with_file(old_path, patterns) : std::nullopt});
    }
  }
  return changes;
}

Strings package_directory_names() {
  Strings names;
  for (const auto& system : package_systems())
    names.insert(names.end(), system.directories.begin(), system.directories.end());
  return names;
}

}  // namespace fixwright
