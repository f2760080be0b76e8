#include "core/own_changes/edited_judges.hpp"

#include <algorithm>

#include "core/config/command_directory.hpp"
#include "core/system/glob.hpp"
#include "core/verify/judge_files.hpp"
#include "core/verify/silencing/suppression_table.hpp"
#include "core/verify/silencing/suppressions.hpp"
#include "core/workspace/hook_inputs.hpp"

namespace fixwright {

Strings EditedJudges::Files::all() const {
  std::set<std::string> paths(scripts.begin(), scripts.end());
  paths.insert(others.begin(), others.end());
  return {paths.begin(), paths.end()};
}

bool EditedJudges::is_edited(const std::string& path) const {
  const auto file = change_.find(path);
  return file != change_.end() && file->second.before;
}

EditedJudges::Files EditedJudges::scripts_of(const NamedCommand& command) const {
  if (std::ranges::none_of(change_, [](const auto& entry) { return entry.second.before.has_value(); })) return {};
  const auto run = scripts_run_by(repository_, command.command, command.cwd, base_);
  Files edited;
  auto& files = run.makefile.empty() ? edited.scripts : edited.others;
  for (const auto& path : run.files) {
    if (is_edited(path)) files.push_back(path);
  }
  if (is_edited(run.makefile)) files.push_back(run.makefile);
  for (const auto& [path, names] : run.package_scripts) {
    if (!is_edited(path)) continue;
    const auto& file = change_.at(path);
    const auto differs = [&](const std::string& name) {
      return package_script(file.before.value().view(), name) !=
             package_script(file.after.value_or(Text()).view(), name);
    };
    if (std::ranges::any_of(names, differs)) files.push_back(path);
  }
  return edited;
}

bool EditedJudges::is_loaded_by_settings(const std::string& path) {
  // The search lists the whole repository, so it is made only for a file that looks like settings.
  static const Strings patterns{"*.json", "*.jsonc", "*.toml", "*.yaml", "*.yml", "*.cfg", "*.ini", "*.js", "*.[cm]js"};
  if (holds_linter_settings(path) || !matches_path(patterns, path)) return false;
  if (!settings_files_) settings_files_ = settings_files_of(repository_);
  return settings_files_.value().contains(path);
}

EditedJudges::Files EditedJudges::of_source(const Source& source) {
  auto edited = scripts_of(source);
  for (const auto& [path, file] : change_) {
    // A file that the source covers is code to be judged, even if the command names it.
    if (!file.before || source.covers(path)) continue;
    if (contains(source.command, relative_to_cwd(source.cwd, path)) || is_loaded_by_settings(path))
      edited.others.push_back(path);
  }
  return edited;
}

Strings EditedJudges::of_check(const Check& check) const {
  static const Strings test_directories{"test/", "tests/"};
  // A Makefile is left out, because a feature's tests often cannot be built with the old one.
  auto paths = scripts_of(check).scripts;
  std::erase_if(paths,
                [](const std::string& path) { return is_test_file(path) || matches_path(test_directories, path); });
  return paths;
}

BeforeAfter with_old_files(BeforeAfter trees, const Strings& paths) {
  for (const auto& path : paths) {
    // The old mode is not at hand. A script needs this one, and it does no harm to a settings file.
    trees.after.overlay[path] = {std::nullopt, trees.change.at(path).before, Change(), true};
    trees.change.erase(path);
  }
  trees.after.key += " with the old " + nul_terminated(paths);
  return trees;
}

}  // namespace fixwright
