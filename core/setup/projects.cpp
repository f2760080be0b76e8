#include "core/setup/projects.hpp"

#include <algorithm>
#include <set>

#include "core/config/command_directory.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

/// Returns whether a directory is hidden, or holds vendored code, tests, examples or templates.
bool is_auxiliary_directory(const std::string& directory) {
  static const Strings names{
      ".*",       "*{{*",         "vendor", "vendored",    "_vendor",      "third*party",   "3rd*party",
      "extern",   "external",     "deps",   "subprojects", "node_modules", "site-packages", "*fixture*",
      "testdata", "test[-_]data", "test",   "tests",       "__tests__",    "example",       "examples",
      "sample",   "samples",      "demo",   "demos",       "template",     "templates"};
  const auto path = lower(directory);
  return std::ranges::any_of(split(path, '/'), [](auto name) { return matches_name(names, name); });
}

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

std::vector<Project> Project::with_ancestors() const {
  std::vector<Project> all;
  for (auto& each : directories_up_from(directory_)) all.emplace_back(*state_, std::move(each));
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

std::string Project::section_of(std::string_view path, const std::string& heading) const {
  const auto text = '\n' + read(path);
  const auto start = text.find('\n' + heading);
  return start == std::string::npos ? "" : text.substr(start, text.find("\n[", start + 1) - start);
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

bool Project::mentions(const Strings& phrases) const {
  static const Strings config_patterns{"*.toml",   ".pre-commit-config.yaml", "lefthook.yml", ".github/workflows/*",
                                       "Makefile", ".gitlab-ci.yml",          "[Jj]ustfile",  "tox.ini"};
  const auto contains_phrase = [&](const std::string& file) {
    const auto text = read_file(file).value_or("");
    return std::ranges::any_of(split(text, '\n'), [&](auto line) {
      const auto before_comment = line.substr(0, line.find('#'));
      return std::ranges::any_of(phrases, [&](const auto& phrase) { return contains(before_comment, phrase); });
    });
  };
  for (const auto& start : std::set<std::string>{directory_, ""}) {
    for (const auto& place : config_patterns) {
      for (const auto& file : expand_glob(join_path(state_->root(), start), place)) {
        if (state_->index().find(path_below(state_->root(), file).value_or("")) && contains_phrase(file)) return true;
      }
    }
  }
  return false;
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
