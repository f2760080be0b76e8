#include "core/setup/projects/own_commands.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "core/exec/command_words.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr std::string_view launchers =
    " npx npm pnpm yarn bun bunx uv uvx poetry pdm hatch pipenv pipx python python3 coverage cross-env env time ";
constexpr std::string_view launcher_verbs = " run exec x dlx tool ";
constexpr std::string_view launcher_flags_with_value = " --with --group --only-group --extra --python --from -p -W ";
/// With these flags a launcher runs the command in other directories.
constexpr std::string_view launcher_flags_to_move =
    " -r --recursive --filter -F -C --dir --cwd -w --workspace --workspaces --directory --project --package ";

/// The names of the scripts and tasks that check a project, with the most telling first. The commands of the others,
/// such as `build`, show only which tools the project has.
const Strings& checking_names() {
  static const Strings names{"lint",  "lint?*", "*lint*", "*type*check*", "*types",      "typing",
                             "mypy",  "tsc",    "check",  "check?*",      "style",       "test",
                             "tests", "test?*", "*test",  "ci",           "env_run_base"};
  return names;
}

std::size_t checking_rank(std::string_view name) {
  const auto& names = checking_names();
  const auto found = std::ranges::find_if(names, [&](const auto& pattern) { return matches_name({pattern}, name); });
  return static_cast<std::size_t>(found - names.begin());
}

/// Matches a variable of a shell or of make, and a placeholder of tox or Hatch such as `{envdir}`.
bool has_variable(const ShellWord& word) {
  static const RE2 variable(R"([$`]|\{[^,}]*\})");
  return RE2::PartialMatch(word.text, variable);
}

/// Replaces the placeholders for the user's arguments, such as `{posargs:tests}`, with their defaults.
std::string without_user_arguments(std::string script) {
  static const RE2 placeholder(R"(\{(?:pos)?args:?([^}]*)\}|"\$@")");
  RE2::GlobalReplace(&script, placeholder, R"(\1)");
  return script;
}

/// Returns the scripts of package.json that a command starts, or none if it does anything else.
Strings scripts_started_by(const ShellWords& words, Node scripts) {
  Strings names;
  if (is_one_of(" run-s run-p npm-run-all npm-run-all2 ", words[0].text)) {
    for (const auto& word : std::span(words).subspan(1)) {
      for (const auto& [name, script] : scripts.members()) {
        if (matches_name({word.text}, name)) names.emplace_back(name);
      }
    }
  } else if (is_one_of(" npm pnpm yarn bun nr ", words[0].text)) {
    auto rest = std::span(words).subspan(1);
    while (!rest.empty() && is_one_of(" run run-script -s --silent ", rest[0].text)) rest = rest.subspan(1);
    if (rest.size() == 1 && scripts[rest[0].text]) names.push_back(rest[0].text);
  }
  return names;
}

void expand_script(Node scripts, const std::string& name, std::set<std::string>& seen, ShellScript& expanded) {
  if (!seen.insert(name).second) return;
  for (const auto& each : {"pre" + name, name, "post" + name}) {
    const auto script = parse_shell_script(scripts[each].view());
    expanded.is_sequence = expanded.is_sequence && script.is_sequence;
    for (const auto& words : script.commands) {
      const auto started = scripts_started_by(words, scripts);
      if (started.empty()) expanded.commands.push_back(words);
      for (const auto& inner : started) expand_script(scripts, inner, seen, expanded);
    }
  }
}

/// Reads the commands that are written in the files of one directory.
class CommandCollector {
public:
  /// The commands of `place` can be followed only if they run in the directory of `project`.
  CommandCollector(const Project& place, const Project& project) : place_(place), project_(project) {}

  std::vector<OwnCommand> collect() && {
    add_package_scripts();
    add_python_tasks();
    for (const auto& path : tracked_here({"Makefile", "[Jj]ustfile"})) add_recipes(path);
    // `test:types` is more general than `test:dist:types`.
    std::ranges::stable_sort(tasks_, {}, [](const Task& task) {
      return std::pair(checking_rank(task.name), std::ranges::count(task.name, ':'));
    });
    for (const auto& task : tasks_) {
      add_script(task.script, fmt::format("`{}` in {}", task.name, shown(task.file)), {},
                 checking_rank(task.name) < checking_names().size());
    }
    for (const auto& path : tracked_here({".pre-commit-config.yaml"}))
      add_hooks(place_.settings(path), place_.settings(path));
    for (const auto& path : tracked_here({"lefthook.yml", ".github/workflows/*.y*ml", ".gitlab-ci.yml"}))
      add_steps(place_.settings(path), shown(path), {});
    return std::move(commands_);
  }

private:
  struct Task {
    std::string name;
    std::string file;
    ShellScript script;
  };

  std::string shown(const std::string& path) const { return join_path(place_.directory(), path); }

  Strings tracked_here(const Strings& patterns) const {
    Strings paths;
    for (const auto& pattern : patterns) std::ranges::move(place_.tracked_at(pattern), std::back_inserter(paths));
    return paths;
  }

  void add_script(const ShellScript& script, const std::string& origin, const std::string& start, bool is_check) {
    auto directory = join_path(place_.directory(), start);
    for (const auto& words : script.commands) {
      auto command = own_command_of(words);
      if (command.program == "cd" && !command.arguments.empty())
        directory = join_path(directory, command.arguments[0].text);
      command.origin = origin;
      command.can_follow =
          command.can_follow && is_check && normal_path("/" + directory) == normal_path("/" + project_.directory());
      commands_.push_back(std::move(command));
    }
  }

  void add_package_scripts() {
    for (const auto& [name, script] : place_.settings("package.json")["scripts"].members())
      tasks_.push_back({std::string(name), "package.json", expanded_script(place_, std::string(name))});
  }

  /// A task is a script, a list of scripts, a list of commands that are lists of words, or a table with one of those.
  static std::string script_of_task(Node task) {
    for (const auto* key : {"cmd", "shell", "commands", "sequence", "composite"}) {
      if (task[key]) return script_of_task(task[key]);
    }
    if (!task.is_array()) return task.text();
    std::string script;
    for (const auto item : task.items()) {
      ShellWords words;
      for (const auto& word : item.texts()) words.push_back(ShellWord::of(word));
      script += (item.is_array() ? spelled(words) : script_of_task(item)) + '\n';
    }
    return script;
  }

  void add_task(std::string_view name, const std::string& file, Node task) {
    tasks_.push_back({std::string(name), file, parse_shell_script(without_user_arguments(script_of_task(task)))});
  }

  void add_python_tasks() {
    const std::string file = "pyproject.toml";
    const auto tools = place_.settings(file)["tool"];
    std::vector tables{tools["poe"]["tasks"],   tools["pdm"]["scripts"], tools["taskipy"]["tasks"],
                       tools["rye"]["scripts"], tools["tox"]["env"],     tools["tox"]};
    for (const auto& [name, environment] : tools["hatch"]["envs"].members()) tables.push_back(environment["scripts"]);
    for (const auto table : tables) {
      for (const auto& [name, task] : table.members()) add_task(name, file, task);
    }
    for (const auto& [section, values] : place_.settings("tox.ini").members())
      add_task(section.substr(section.find(':') + 1), "tox.ini", values);
  }

  /// In a Makefile or a justfile, the indented lines below `name:` are that target's commands.
  void add_recipes(const std::string& path) {
    static const RE2 target(R"(^([\w.-]+)[^:=]*:(?:[^=]|$))");
    static const RE2 recipe_line(R"(^[ \t]+[@+-]*(.*))");
    std::string name;
    for (const auto& line : split_copies(replace_all(place_.read(path), "\\\n", " "), '\n')) {
      std::string script;
      if (RE2::PartialMatch(line, recipe_line, &script)) {
        tasks_.push_back({name, path, parse_shell_script(script)});
      } else {
        RE2::PartialMatch(line, target, &name);
      }
    }
  }

  void add_hooks(Node node, Node config) {
    for (const auto child : node.is_array() ? node.items() : node["repos"].otherwise(node["hooks"]).items())
      add_hooks(child, config);
    if (!node["id"]) return;
    const auto entry = parse_shell_script(node["entry"].view()).commands;
    auto command = entry.empty() ? OwnCommand{.program = node["id"].text(), .can_follow = true, .is_hook = true}
                                 : own_command_of(entry[0]);
    for (const auto& word : node["args"].texts()) command.arguments.push_back(ShellWord::of(word));
    command.origin = shown(".pre-commit-config.yaml");
    command.can_follow = command.can_follow && place_.directory() == project_.directory();
    if (node["pass_filenames"].boolean() != false) {
      for (const auto level : {config, node}) {
        if (level["files"]) command.included.push_back(level["files"].text());
        if (level["exclude"]) command.excluded.push_back(level["exclude"].text());
      }
    }
    commands_.push_back(std::move(command));
  }

  /// Finds the steps of a CI pipeline at any depth.
  void add_steps(Node node, const std::string& origin, std::string directory) {
    const auto own =
        node["working-directory"].otherwise(node["defaults"]["run"]["working-directory"]).otherwise(node["root"]);
    if (own) directory = own.text();
    for (const auto script : {node["run"], node["script"]})
      add_script(parse_shell_script(join(script.texts(), "\n")), origin, directory, true);
    if (const auto action = node["uses"].view(); !action.empty())
      commands_.push_back(
          {.origin = origin, .program = std::string(action.substr(0, action.find('@'))), .is_hook = true});
    if (node.is_array()) {
      for (const auto item : node.items()) add_steps(item, origin, directory);
    }
    for (const auto& [key, value] : node.members()) add_steps(value, origin, directory);
  }

  const Project& place_;
  const Project& project_;
  std::vector<Task> tasks_;
  std::vector<OwnCommand> commands_;
};

}  // namespace

OwnCommand own_command_of(const ShellWords& words) {
  OwnCommand command{.can_follow = true};
  bool is_launched = false;
  for (std::size_t i = 0; i < words.size() && command.program.empty(); ++i) {
    const auto& word = words[i];
    const auto name = name_of(word.text);
    if (is_assignment(word)) {
      if (!has_variable(word)) command.assignments.push_back(word);
    } else if (is_one_of(launchers, name) || has_variable(ShellWord::of(std::string(name)))) {
      is_launched = true;
    } else if (is_launched && word.text.starts_with('-')) {
      if (is_one_of(launcher_flags_to_move, word.text.substr(0, word.text.find('=')))) command.can_follow = false;
      if (is_one_of(launcher_flags_with_value, word.text)) ++i;
    } else if (!is_launched || !is_one_of(launcher_verbs, word.text)) {
      command.program = name.substr(0, name.find('@'));
      command.arguments.assign(words.begin() + static_cast<std::ptrdiff_t>(i) + 1, words.end());
    }
  }
  if (std::ranges::any_of(command.arguments, has_variable)) command.can_follow = false;
  return command;
}

ShellScript expanded_script(const Project& project, const std::string& name) {
  ShellScript script;
  std::set<std::string> seen;
  expand_script(project.settings("package.json")["scripts"], name, seen, script);
  return script;
}

std::vector<OwnCommand> own_commands(const Project& project) {
  auto commands = CommandCollector(project, project).collect();
  if (project.directory().empty()) return commands;
  const auto root = project.with_ancestors().back();
  std::ranges::move(CommandCollector(root, project).collect(), std::back_inserter(commands));
  return commands;
}

}  // namespace fixwright
