#include "core/setup/projects.hpp"

#include <algorithm>
#include <set>

#include "core/config/command_directory.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

bool is_side_directory(const std::string& directory) {
  static const Strings names{
      ".*",       "*{{*",         "vendor", "vendored",    "_vendor",      "third*party",   "3rd*party",
      "extern",   "external",     "deps",   "subprojects", "node_modules", "site-packages", "*fixture*",
      "testdata", "test[-_]data", "test",   "tests",       "__tests__",    "example",       "examples",
      "sample",   "samples",      "demo",   "demos",       "template",     "templates"};
  const auto path = lower(directory);
  return std::ranges::any_of(split(path, '/'), [](auto name) { return matches_name(names, name); });
}

/// An outer directory sorts before those in it.
std::set<std::string> directories_with(const RepoState& state, const Strings& manifests) {
  std::set<std::string> directories;
  const auto is_manifest = [&](std::string_view name) { return std::ranges::count(manifests, name) > 0; };
  if (std::ranges::any_of(list_directory(state.root()), is_manifest)) directories.emplace();
  for (const auto& entry : state.index().entries()) {
    if (!is_manifest(name_of(entry.first))) continue;
    auto directory = parent_of(entry.first);
    // A `cwd` would read a backslash as a slash.
    if (!is_side_directory(directory) && !contains(directory, "\\") && exists(join_path(state.root(), entry.first)))
      directories.insert(std::move(directory));
  }
  return directories;
}

}  // namespace

std::vector<Project> Project::upwards() const {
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
  return std::ranges::any_of(upwards(), [&](const Project& each) { return each.has_any(patterns); });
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

Strings Project::own(Strings patterns) const {
  for (const auto& each : inner) patterns.push_back("!/" + glob_quoted(each));
  return patterns;
}

Strings Project::tracked(const Strings& patterns) const {
  const auto wanted = own(patterns);
  Strings found;
  for (const auto& entry : state_->index().entries()) {
    if (!is_within(directory_, entry.first)) continue;
    const std::string path(entry.first);
    if (covers_file(directory_, wanted, path)) found.push_back(seen_from(directory_, path));
  }
  return found;
}

bool Project::mentions(const Strings& phrases) const {
  static const Strings places{"*.toml",   ".pre-commit-config.yaml", "lefthook.yml", ".github/workflows/*",
                              "Makefile", ".gitlab-ci.yml",          "[Jj]ustfile",  "tox.ini"};
  const auto says_one = [&](const std::string& file) {
    const auto text = read_file(file).value_or("");
    return std::ranges::any_of(split(text, '\n'), [&](auto line) {
      const auto said = line.substr(0, line.find('#'));
      return std::ranges::any_of(phrases, [&](const auto& phrase) { return contains(said, phrase); });
    });
  };
  for (const auto& start : std::set<std::string>{directory_, ""}) {
    for (const auto& place : places) {
      for (const auto& file : expand_glob(join_path(state_->root(), start), place)) {
        if (state_->index().find(path_below(state_->root(), file).value_or("")) && says_one(file)) return true;
      }
    }
  }
  return false;
}

std::vector<Project> find_projects(const RepoState& state, const ProjectKind& kind) {
  using enum ProjectKind::Nesting;
  const auto directories = directories_with(state, kind.manifests);
  const bool has_loose_top = !kind.code.empty() && !directories.contains("");
  std::vector<Project> projects;
  if (has_loose_top) projects.emplace_back(state, "");
  for (const auto& directory : directories) {
    Project project(state, directory);
    if (!kind.code.empty() && !project.tracks(kind.code)) continue;
    auto nesting = apart;
    std::vector<Project*> left_out_of;
    for (auto outer = projects.rbegin(); outer != projects.rend() && nesting == apart; ++outer) {
      if (!is_within(outer->directory(), directory)) continue;
      if (!has_loose_top || !outer->directory().empty()) nesting = kind.nesting(*outer, project);
      nesting == apart ? left_out_of.push_back(&*outer) : void(project.workspace = outer->directory());
    }
    if (nesting == part) continue;
    for (auto* outer : left_out_of) {
      const auto path = seen_from(outer->directory(), directory);
      if (std::ranges::none_of(outer->inner, [&](const auto& each) { return is_within(each, path); }))
        outer->inner.push_back(path);
    }
    projects.push_back(std::move(project));
  }
  if (has_loose_top) {
    auto loose = projects[0].tracked(kind.code);
    if (projects.size() > 1) std::erase_if(loose, [](const auto& path) { return is_side_directory(parent_of(path)); });
    if (loose.empty()) projects.erase(projects.begin());
  }
  return projects;
}

}  // namespace fixwright
