#include "core/setup/init/tools/file_patterns.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "core/config/command_directory.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// Turns `*.{js,ts}` into `*.js` and `*.ts`.
Strings with_braces_expanded(const std::string& glob) {
  const auto close = glob.find('}');
  const auto open = glob.rfind('{', close);
  if (close == std::string::npos || open == std::string::npos) return {glob};
  Strings globs;
  for (const auto& choice : split_copies(glob.substr(open + 1, close - open - 1), ','))
    std::ranges::move(with_braces_expanded(glob.substr(0, open) + choice + glob.substr(close + 1)),
                      std::back_inserter(globs));
  return globs;
}

/// The shell expands a glob without quotes before the tool sees it, and reads `**` as `*`.
std::string glob_as_expanded(const Project& project, const ShellWord& word) {
  const auto for_shell = replace_all(word.text, "**", "*");
  return word.spelled == word.text && project.has_any({for_shell}) ? for_shell : word.text;
}

/// RE2 lacks Python's verbose mode, in which white space and comments do not count.
std::string without_verbose_mode(std::string expression) {
  static const RE2 flag(R"(^\s*\(\?x\))");
  static const RE2 ignored(R"((\\.|\[[^\]]*\])|\s+|#[^\n]*)");
  if (RE2::Replace(&expression, flag, "")) RE2::GlobalReplace(&expression, ignored, R"(\1)");
  return expression;
}

/// Moves the paths to `skipped` for which matching `expression` gives `skips_matches`.
void skip_by_expression(const std::string& expression, bool skips_matches, Strings& paths, Strings& skipped) {
  const RE2 compiled(without_verbose_mode(expression), RE2::Quiet);
  if (!compiled.ok()) return;
  const auto is_skipped = [&](const std::string& path) { return RE2::PartialMatch(path, compiled) == skips_matches; };
  std::ranges::copy_if(paths, std::back_inserter(skipped), is_skipped);
  std::erase_if(paths, is_skipped);
}

}  // namespace

Strings patterns_for_paths(const Project& project, const ShellWords& paths, const Strings& kinds,
                           bool whole_directories) {
  Strings patterns;
  for (const auto& word : paths) {
    for (const auto& glob : with_braces_expanded(glob_as_expanded(project, word))) {
      auto path = normal_path('/' + glob);
      const bool is_directory = path.ends_with("/*") || path.ends_with("/**") || project.has(glob + "/.");
      while (path.ends_with("/*") || path.ends_with("/**")) path = normal_path(path + "/..");
      if (path == "/") return kinds;
      if (glob.starts_with('!')) {
        patterns.push_back("!/" + glob.substr(1));
      } else if (is_directory && !whole_directories) {
        for (const auto& kind : kinds) patterns.push_back(join_path(path, "**/" + kind));
      } else {
        patterns.push_back(path);
      }
    }
  }
  return patterns.empty() ? kinds : patterns;
}

Strings exclusions_for_hook(const Project& project, const Strings& patterns, const Strings& included,
                            const Strings& excluded) {
  if (included.empty() && excluded.empty()) return {};
  auto kept = project.tracked(patterns);
  Strings skipped;
  for (const auto& expression : included) skip_by_expression(expression, false, kept, skipped);
  for (const auto& expression : excluded) skip_by_expression(expression, true, kept, skipped);
  std::set<std::string> kept_directories{""};
  for (const auto& path : kept) {
    for (auto& directory : directories_up_from(parent_of(path))) kept_directories.insert(std::move(directory));
  }
  std::set<std::string> exclusions;
  for (auto path : skipped) {
    while (!kept_directories.contains(parent_of(path))) path = parent_of(path);
    exclusions.insert("!/" + glob_quoted(path));
  }
  return {exclusions.begin(), exclusions.end()};
}

}  // namespace fixwright
