#include "core/gate/base_sources.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/gate/dependency_changes.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

bool covers_a_file_of(const Listing& files, const Source& source) {
  return std::ranges::any_of(files.entries(), [&](const auto& file) { return source.covers(std::string(file.first)); });
}

/// Returns the files that the source covers now and that had another path at the base, by that path.
std::map<std::string, std::string> files_moved_under(const Source& source, const Base& base) {
  std::map<std::string, std::string> moved;
  for (const auto& [old_path, new_path] : base.renames()) {
    if (source.covers(new_path)) moved.emplace(old_path, new_path);
  }
  return moved;
}

Config config_at(const RepoState& state, const Base& base) {
  const auto text = state.text_at(base.commit(), std::string(config_files[0]));
  try {
    return parse_committed_config(text ? std::string(text->view()) : "");
  } catch (const Error& error) {
    fail("the config of commit {:.7} cannot be read: {}", base.commit(), error.what());
  }
}

/// Returns the sources of `old_config` that ran the same tool as `source` on one of the `moved` files. If there is
/// none, as when the config is newer than the base, `source` itself is run in the directory that the files came from.
std::vector<Source> sources_before_move(const Config& old_config, const Source& source,
                                        const std::map<std::string, std::string>& moved) {
  auto sources = old_config.sources;
  std::erase_if(sources, [&](const Source& old) {
    const bool is_same_tool = tool_of_source(old.name) == tool_of_source(source.name) || old.command == source.command;
    return !is_same_tool || std::ranges::none_of(moved, [&](const auto& file) { return old.covers(file.first); });
  });
  if (!sources.empty()) return sources;
  for (const auto& [old_path, new_path] : moved) {
    for (const auto& directory : directories_up_from(parent_of(old_path))) {
      if (relative_to_cwd(directory, old_path) != relative_to_cwd(source.cwd, new_path)) continue;
      auto in_old_directory = source;
      in_old_directory.cwd = directory;
      return {in_old_directory};
    }
  }
  return {};
}

/// Returns the shared paths in which the packages of `change` are installed, at any depth of its project.
Strings installed_in(const DependencyChange& change, Strings shared) {
  std::erase_if(shared, [&](const std::string& path) {
    return !is_within(change.project, path) || std::ranges::count(change.package_directories, name_of(path)) == 0;
  });
  return shared;
}

/// All changes count here, and not only those of one source, so that all sources can use the same installation.
void plan_installation(BasePackages& packages, const std::vector<DependencyChange>& changes, const Strings& shared) {
  for (const auto& change : changes) {
    for (const auto& path : installed_in(change, shared)) {
      packages.withheld.push_back(path);
      if (change.project_at_base && parent_of(path) == change.project)
        packages.expected.push_back(join_path(*change.project_at_base, name_of(path)));
    }
  }
}

/// Returns the path of a change that may alter what the source reports about `files`, or an empty string.
std::string change_that_matters(const std::vector<DependencyChange>& changes, const Source& source,
                                const std::set<std::string>& files) {
  for (const auto& change : changes) {
    const auto is_in_project = [&](const std::string& path) { return is_within(change.project, path); };
    if (is_in_project(source.cwd) || std::ranges::any_of(files, is_in_project)) return change.path;
  }
  return {};
}

}  // namespace

std::vector<BaseSource> sources_at_base(const RepoState& state, const Base& base, const Source& source,
                                        const std::set<std::string>& files, BaseCheckout& checkout) {
  const auto& config = state.workspace().config;
  std::vector<Source> sources{source};
  auto install = config.install;
  if (!covers_a_file_of(base.files(), source)) {
    const auto moved = files_moved_under(source, base);
    if (moved.empty()) return {};
    const auto old_config = config_at(state, base);
    sources = sources_before_move(old_config, source, moved);
    // The current command would look for the project in its new directory.
    if (!install.empty() && !old_config.install.empty()) install = old_config.install;
  }

  const auto changes = takes_files(source) ? std::vector<DependencyChange>() : dependency_changes(state, base);
  const auto changed_file = change_that_matters(changes, source, files);
  std::vector<BaseSource> result;
  for (const auto& each : sources) {
    auto& [at_base, packages, uninstalled_change] = result.emplace_back(BaseSource{each});
    if (at_base.command != source.command) checkout.require_consent_to(at_base.command);
    if (at_base.cwd != source.cwd) {
      packages.moved_from = at_base.cwd;
      packages.moved_to = source.cwd;
    }
    if (install.empty()) {
      uninstalled_change = changed_file;
    } else if (!changed_file.empty()) {
      if (install != config.install) checkout.require_consent_to(install);
      packages.install = install;
      plan_installation(packages, changes, checkout.shared().paths);
    }
  }
  return result;
}

}  // namespace fixwright
