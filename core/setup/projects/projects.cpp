#include "core/setup/projects/projects.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/config/command_directory.hpp"
#include "core/setup/projects/own_commands.hpp"
#include "core/setup/projects/settings_file.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// Returns the directories that have one of `manifests`. In the set, a directory comes before its subdirectories.
std::set<std::string> directories_with(const RepoState& state, const Strings& manifests) {
  std::set<std::string> directories;
  const auto is_manifest = [&](std::string_view name) { return std::ranges::count(manifests, name) > 0; };
  if (std::ranges::any_of(list_directory(state.root()), is_manifest)) directories.emplace();
  for (const auto& entry : state.index().entries()) {
    if (!is_manifest(name_of(entry.first))) continue;
    auto directory = parent_of(entry.first);
    // A directory with a backslash cannot be a `cwd`, because the config reads a backslash as a slash.
    if (!is_auxiliary_directory(directory) && !contains(directory, "\\") &&
        exists(join_path(state.root(), entry.first)))
      directories.insert(std::move(directory));
  }
  return directories;
}

/// Appends `project` to `projects`, unless it is only a part of one of them. The enclosing projects are asked from the
/// inside out, until one includes it. Those that do not include it must exclude its directory.
void nest_project(Project project, const ProjectKind& kind, bool has_implicit_root, std::vector<Project>& projects) {
  using enum ProjectKind::Nesting;
  std::vector<Project*> excluding;
  for (auto outer = projects.rbegin(); outer != projects.rend(); ++outer) {
    if (!is_within(outer->directory(), project.directory())) continue;
    const bool is_implicit = has_implicit_root && outer->directory().empty();
    const auto nesting = is_implicit ? separate : kind.nesting(*outer, project);
    if (nesting == part) return;
    if (nesting == member) {
      project.member_of = outer->directory();
      break;
    }
    excluding.push_back(&*outer);
  }
  for (auto* outer : excluding) {
    const auto path = relative_to_cwd(outer->directory(), project.directory());
    if (std::ranges::none_of(outer->inner, [&](const auto& each) { return is_within(each, path); }))
      outer->inner.push_back(path);
  }
  projects.push_back(std::move(project));
}

}  // namespace

bool is_auxiliary_directory(const std::string& directory) {
  static const Strings names{
      ".*",       "*{{*",         "vendor", "vendored",    "_vendor",      "third*party",   "3rd*party",
      "extern",   "external",     "deps",   "subprojects", "node_modules", "site-packages", "*fixture*",
      "testdata", "test[-_]data", "test",   "tests",       "__tests__",    "example",       "examples",
      "sample",   "samples",      "demo",   "demos",       "template",     "templates"};
  const auto path = lower(directory);
  return std::ranges::any_of(split(path, '/'), [](auto name) { return matches_name(names, name); });
}

bool is_supporting_directory(const std::string& directory) {
  static const Strings names{"doc",    "docs",    "website", "playground", "bench*", "fuzz*",
                             "script", "scripts", "tools",   "ci",         "contrib"};
  const auto path = lower(directory);
  return is_auxiliary_directory(directory) ||
         std::ranges::any_of(split(path, '/'), [](auto name) { return matches_name(names, name); });
}

std::vector<Project> Project::with_ancestors() const {
  std::vector<Project> all;
  for (auto& each : directories_up_from(directory_)) all.emplace_back(*state_, std::move(each)).parsed_ = parsed_;
  return all;
}

bool Project::has(std::string_view path) const {
  return exists(join_path(join_path(state_->root(), directory_), path));
}

bool Project::has_any(const Strings& patterns) const {
  return std::ranges::any_of(
      patterns, [&](const auto& each) { return !expand_glob(join_path(state_->root(), directory_), each).empty(); });
}

bool Project::inherits_any(const Strings& patterns) const {
  return std::ranges::any_of(with_ancestors(), [&](const Project& each) { return each.has_any(patterns); });
}

std::string Project::read(std::string_view path) const {
  const auto file = join_path(join_path(state_->root(), directory_), path);
  return file_info(file, Links::follow).kind == FileKind::regular ? read_file(file).value_or("") : "";
}

Node Project::settings(const std::string& path) const {
  const auto key = join_path(directory_, path);
  if (!parsed_->settings.contains(key)) parsed_->settings.emplace(key, parse_settings(name_of(path), read(path)));
  return parsed_->settings.at(key).root();
}

const std::vector<OwnCommand>& Project::commands() const {
  auto& commands = parsed_->commands[directory_];
  if (!commands) commands = std::make_shared<std::vector<OwnCommand>>(own_commands(*this));
  return *commands;
}

Strings Project::excluding_nested(Strings patterns) const {
  for (const auto& each : inner) patterns.push_back("!/" + glob_quoted(each));
  return patterns;
}

Strings Project::tracked(const Strings& patterns) const {
  const auto wanted = excluding_nested(patterns);
  Strings found;
  for (const auto& entry : state_->index().entries()) {
    if (!is_within(directory_, entry.first)) continue;
    const std::string path(entry.first);
    if (covers_file(directory_, wanted, path)) found.push_back(relative_to_cwd(directory_, path));
  }
  return found;
}

Strings Project::tracked_at(const std::string& glob) const {
  Strings found;
  for (const auto& file : expand_glob(join_path(root(), directory_), glob)) {
    const auto path = path_below(root(), file).value_or("");
    if (state_->index().find(path)) found.push_back(relative_to_cwd(directory_, path));
  }
  return found;
}

bool Project::has_only_helper_scripts(const Strings& patterns) const {
  static const Strings manifests{"CMakeLists.txt", "Makefile",   "meson.build",    "package.json",
                                 "go.mod",         "Cargo.toml", "pyproject.toml", "setup.py"};
  static const Strings code{"*.[ch]",   "*.[ch]pp",    "*.cc", "*.cxx", "*.hh", "*.[jt]s",
                            "*.[jt]sx", "*.[cm][jt]s", "*.go", "*.rs",  "*.py"};
  const auto top = with_ancestors().back();
  auto others = top.tracked(code);
  std::erase_if(others, [&](const std::string& path) { return matches_path(patterns, path); });
  if (others.empty() || !top.has_any(manifests)) return false;
  const auto scripts = tracked(patterns);
  const auto outside = std::ranges::count_if(
      scripts, [&](const auto& path) { return !is_supporting_directory(parent_of(join_path(directory_, path))); });
  // A few scripts beside the manifest are helpers too, but a directory of its own makes them a part of the product.
  return outside == 0 || (directory_.empty() && outside <= 3 && std::cmp_less(outside, others.size()));
}

std::vector<Project> find_projects(const RepoState& state, const ProjectKind& kind) {
  const auto directories = directories_with(state, kind.manifests);
  // The root is a project even without a manifest, provided that it has code that belongs to no other project.
  const bool has_implicit_root = !kind.code.empty() && !directories.contains("");
  std::vector<Project> projects;
  if (has_implicit_root) projects.emplace_back(state, "");
  for (const auto& directory : directories) {
    Project project(state, directory);
    if (kind.code.empty() || project.tracks(kind.code))
      nest_project(std::move(project), kind, has_implicit_root, projects);
  }
  if (has_implicit_root) {
    auto root_code = projects[0].tracked(kind.code);
    if (projects.size() > 1)
      std::erase_if(root_code, [](const auto& path) { return is_auxiliary_directory(parent_of(path)); });
    if (root_code.empty()) projects.erase(projects.begin());
  }
  return projects;
}

}  // namespace fixwright
