#include "core/verify/silencing/disabled_scripts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "core/base/characters.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/node.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

/// A script of a package.json, or a target of a Makefile.
struct ProjectScript {
  Strings lines;  ///< Each runs in a shell of its own, and fails the script if it fails.
  std::set<std::string> prerequisites;
};
using ProjectScripts = std::map<std::string, ProjectScript>;

void add_words(std::string_view text, std::set<std::string>& words) {
  for (const auto word : split(text, ' ')) {
    if (!trim(word).empty()) words.emplace(trim(word));
  }
}

ProjectScripts scripts_of_package(const Text& text) {
  ProjectScripts scripts;
  try {
    const auto document = Document::parse(std::string(text.view()));
    if (!document) return scripts;
    for (const auto& [name, command] : document->root()["scripts"].members())
      scripts[std::string(name)].lines = {command.text()};
  } catch (const Error&) {
    // No script of a broken manifest can run, so none can pass wrongly.
    return {};
  }
  return scripts;
}

ProjectScripts targets_of_makefile(const Text& text) {
  ProjectScripts scripts;
  std::string target;
  for (const auto& line : split_copies(replace_all(text.view(), "\\\n", " "), '\n')) {
    if (line.starts_with('\t')) {
      const auto start = std::min(line.find_first_not_of("\t @+-"), line.size());
      const bool ignores_failure = contains(line.substr(0, start), "-");
      if (!ignores_failure) scripts[target].lines.push_back(line.substr(start));
    } else if (const auto colon = line.find_first_of(":=#"); colon != std::string::npos && line[colon] == ':') {
      target = trim(line.substr(0, colon));
      add_words(line.substr(colon + 1, line.find('#') - colon - 1), scripts[target].prerequisites);
    }
  }
  return scripts;
}

Strings split_at_operator(const std::string& command, std::string_view shell_operator) {
  auto parts = split_copies(replace_all(command, shell_operator, "\n"), '\n');
  for (auto& part : parts) part = std::string(trim(part));
  std::erase(parts, "");
  return parts;
}

/// This reads a shell's command line roughly, and returns false if in doubt.
bool always_succeeds(const std::string& line) {
  static const Strings succeeding{"true", "true *", "*/bin/true", ":", ": *", "echo", "echo *", "exit 0", "#*"};
  if (line.starts_with("exit 0")) return true;
  // With these, a command other than the last can decide the status.
  if (contains(line, "set -") || contains(replace_all(line, "exit 0", ""), "exit")) return false;
  const auto commands = split_at_operator(line, ";");
  if (commands.empty()) return true;
  return std::ranges::any_of(split_at_operator(commands.back(), "||"), [](const std::string& alternative) {
    return std::ranges::all_of(split_at_operator(alternative, "&&"), [](const std::string& command) {
      return matches_name(succeeding, command) && !contains(command, "|");
    });
  });
}

bool can_fail(const ProjectScript& script) {
  return !std::ranges::all_of(script.lines, always_succeeds);
}

bool is_named_with(std::string name, const Strings& words) {
  std::ranges::replace_if(name, std::not_fn(is_letter_or_digit), ' ');
  return std::ranges::any_of(split(name, ' '), [&](std::string_view word) { return matches_name(words, word); });
}

}  // namespace

std::vector<Suppression> disabled_scripts_in(const std::string& path, const FileChange& file) {
  static const Strings packages{"package.json"};
  static const Strings makefiles{"Makefile", "makefile", "GNUmakefile", "*.mk"};
  const bool is_package = matches_path(packages, path);
  if (!file.before || !file.after || (!is_package && !matches_path(makefiles, path))) return {};
  const auto scripts_in = is_package ? scripts_of_package : targets_of_makefile;
  const auto after = scripts_in(file.after.value());

  std::vector<Suppression> found;
  for (const auto& [name, old_script] : scripts_in(file.before.value())) {
    const bool runs_tests = is_named_with(name, {"test", "tests"});
    if (!runs_tests && !is_named_with(name, {"lint", "check", "typecheck"})) continue;
    // Running a script that is gone fails, and a new prerequisite may have taken over the work.
    const auto script = after.find(name);
    if (script == after.end() || !std::ranges::includes(old_script.prerequisites, script->second.prerequisites))
      continue;
    if (can_fail(old_script) && !can_fail(script->second))
      found.push_back({fmt::format("makes `{}` in {} always pass", one_line(name), path), runs_tests});
  }
  return found;
}

}  // namespace fixwright
