#include "core/exec/shell.hpp"

#include <algorithm>

#include "core/config/command_directory.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

namespace {

constexpr std::string_view all_arguments = "\"$@\"";

/// Whether a quotation that comes after `before` is another shell's script, as after `bash -ec`.
bool starts_script(std::string_view before) {
  auto words = split(before.substr(before.find_last_of("\n;&|(") + 1), ' ');
  std::erase(words, "");
  if (words.empty() || !words.back().starts_with('-') || !words.back().ends_with('c')) return false;
  return std::ranges::any_of(
      words, [](auto word) { return contains(" sh bash dash ksh zsh ", ' ' + std::string(name_of(word)) + ' '); });
}

/// In a nested shell's script, `"$@"` would be empty, or else be pasted in as code. So that shell gets the files as
/// arguments of its own, unless the user passes some on already.
std::string with_files_passed_on(std::string command) {
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char mark = command[at];
    if (mark == '\\') ++at;
    if (mark == '#' && (at == 0 || contains(" \t\n", {&command[at - 1], 1})))
      at = std::min(command.find('\n', at), command.size());
    if (mark != '\'' && mark != '"') continue;
    const auto open = at;
    for (++at; at < command.size() && command[at] != mark; ++at) at += mark == '"' && command[at] == '\\' ? 1 : 0;
    if (at >= command.size()) break;
    const auto script = command.substr(open, at + 1 - open);
    const auto next = command.substr(std::min(command.find_first_not_of(" \t", at + 1), command.size()), 2);
    const bool has_arguments = !next.empty() && !contains("\n;&|)<>#", next.substr(0, 1)) && next != "2>";
    if (has_arguments || !contains(script, "{files}") || !starts_script(command.substr(0, open))) continue;
    const auto passing =
        replace_all(script, "{files}", mark == '"' ? R"(\"\$@\")" : all_arguments).append(" sh ").append(all_arguments);
    command.replace(open, script.size(), passing);
    at = open + passing.size() - 1;
  }
  return command;
}

/// The nearest come first. Those further up count too, since a workspace installs its members' tools at its top.
void put_own_tools_first(Environment& environment, const std::string& top, const std::string& cwd) {
  std::string tools;
  std::string python;
  for (const auto& each : directories_up_from(cwd)) {
    const auto directory = join_path(top, each);
    if (exists(directory + "/node_modules/.bin")) tools += directory + "/node_modules/.bin:";
    for (const auto* name : {"/.venv", "/venv"}) {
      if (!exists(directory + name + "/bin")) continue;
      tools += directory + name + "/bin:";
      if (python.empty() && exists(directory + name + "/pyvenv.cfg")) python = directory + name;
    }
  }
  if (tools.empty()) return;
  if (!python.empty()) environment["VIRTUAL_ENV"] = python;
  auto& path = environment["PATH"];
  path = tools + path.value_or(search_path());
}

}  // namespace

Environment without_git_variables() {
  Environment environment;
  for (const auto* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
                           "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX", "GIT_GRAFT_FILE",
                           "GIT_SHALLOW_FILE", "GIT_NAMESPACE", "GIT_CONFIG", "GIT_GLOB_PATHSPECS",
                           "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS"}) {
    environment[name] = std::nullopt;
  }
  return environment;
}

Command shell_command(Consent /*consent*/, const NamedCommand& named, const std::string& top, const Strings& files,
                      Environment environment) {
  constexpr std::uint64_t mebibyte = 1U << 20U;
  const auto unquoted = replace_all(replace_all(named.command, "\"{files}\"", "{files}"), "'{files}'", "{files}");
  Command command{
      .arguments = {"sh", "-c", replace_all(with_files_passed_on(unquoted), "{files}", all_arguments), "sh"},
      .directory = join_path(top, named.cwd),
      .environment = without_git_variables(),
      .timeout = named.timeout,
      .merge_errors = true,
      .keep_bytes = 2 * mebibyte,
      .max_bytes = 256 * mebibyte,
      .end_leftovers = true};
  command.environment["PWD"] = command.directory;
  command.environment.merge(environment);
  if (!named.cwd.empty()) put_own_tools_first(command.environment, top, named.cwd);
  if (!takes_files(named)) return command;
  for (const auto& file : files) {
    if (!is_within(named.cwd, file)) continue;
    const auto own = seen_from(named.cwd, file);
    // A leading dash would make a file name an option.
    command.arguments.push_back(own.starts_with('-') ? "./" + own : own);
  }
  return command;
}

std::string shell_quoted(std::string_view word) {
  return '\'' + replace_all(word, "'", R"('\'')") + '\'';
}

}  // namespace fixwright
