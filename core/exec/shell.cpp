#include "core/exec/shell.hpp"

#include <algorithm>

#include "core/config/command_directory.hpp"
#include "core/exec/project_tools.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

namespace {

constexpr std::string_view all_arguments = "\"$@\"";

/// Returns whether a quoted string that follows `before` is the script of a nested shell, as it is after `bash -ec`.
bool introduces_shell_script(std::string_view before) {
  auto words = split(before.substr(before.find_last_of("\n;&|(") + 1), ' ');
  std::erase(words, "");
  if (words.empty() || !words.back().starts_with('-') || !words.back().ends_with('c')) return false;
  return std::ranges::any_of(
      words, [](auto word) { return contains(" sh bash dash ksh zsh ", ' ' + std::string(name_of(word)) + ' '); });
}

/// Returns the position of the quote that closes the one at `open`, or a position beyond the end if there is none.
std::size_t find_closing_quote(std::string_view command, std::size_t open) {
  const char quote = command[open];
  auto at = open + 1;
  while (at < command.size() && command[at] != quote) {
    const bool escapes_next = quote == '"' && command[at] == '\\';
    at += escapes_next ? 2 : 1;
  }
  return at;
}

bool starts_shell_comment(std::string_view command, std::size_t at) {
  return command[at] == '#' && (at == 0 || contains(" \t\n", command.substr(at - 1, 1)));
}

/// Returns whether `rest`, the text after a word, starts with another argument of the same command.
bool starts_with_argument(std::string_view rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  return !rest.empty() && !contains("\n;&|)<>#", rest.substr(0, 1)) && !rest.starts_with("2>");
}

/// Rewrites `bash -c 'lint {files}'` as `bash -c 'lint "$@"' sh "$@"`. Without the added arguments, `"$@"` would be
/// empty inside single quotes, and inside double quotes the outer shell would paste the file names in as code. A nested
/// shell that already has arguments is not changed.
std::string forward_files_to_nested_shells(std::string command) {
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    if (c == '\\') {
      ++at;
    } else if (starts_shell_comment(command, at)) {
      at = std::min(command.find('\n', at), command.size());
    } else if (c == '\'' || c == '"') {
      const auto open = at;
      at = find_closing_quote(command, open);
      if (at >= command.size()) break;
      const auto script = command.substr(open, at + 1 - open);
      if (!contains(script, "{files}") || !introduces_shell_script(command.substr(0, open))) continue;
      if (starts_with_argument(command.substr(at + 1))) continue;
      const auto inner_arguments = c == '"' ? R"(\"\$@\")" : all_arguments;
      const auto forwarding = replace_all(script, "{files}", inner_arguments).append(" sh ").append(all_arguments);
      command.replace(open, script.size(), forwarding);
      at = open + forwarding.size() - 1;
    }
  }
  return command;
}

/// Puts the project's own tools first on the PATH, as if its environment were activated.
void prepend_project_tools(Environment& environment, const std::string& root, const std::string& cwd) {
  auto tools = project_tools(root, cwd);
  // A scratch checkout has already chosen the environment that belongs to the user's work tree.
  if (const auto external = environment.contains("VIRTUAL_ENV") ? "" : external_virtualenv(root, cwd);
      !external.empty()) {
    tools.directories.insert(tools.directories.begin(), external + "/bin");
    tools.virtualenv = external;
  }
  if (tools.directories.empty()) return;
  if (!tools.virtualenv.empty()) environment["VIRTUAL_ENV"] = tools.virtualenv;
  auto& path = environment["PATH"];
  path = join(tools.directories, ":") + ':' + path.value_or(search_path());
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

Command shell_command(Consent /*consent*/, const NamedCommand& named, const std::string& root, const Strings& files,
                      Environment environment) {
  constexpr std::uint64_t mebibyte = 1U << 20U;
  const auto unquoted = replace_all(replace_all(named.command, "\"{files}\"", "{files}"), "'{files}'", "{files}");
  Command command{
      .arguments = {"sh", "-c", replace_all(forward_files_to_nested_shells(unquoted), "{files}", all_arguments), "sh"},
      .directory = join_path(root, named.cwd),
      .environment = without_git_variables(),
      .timeout = named.timeout,
      .merge_errors = true,
      .keep_bytes = 2 * mebibyte,
      .max_bytes = 256 * mebibyte,
      .end_leftovers = true};
  command.environment["PWD"] = command.directory;
  command.environment.merge(environment);
  prepend_project_tools(command.environment, root, named.cwd);
  if (!takes_files(named)) return command;
  for (const auto& file : files) {
    if (!is_within(named.cwd, file)) continue;
    const auto relative = relative_to_cwd(named.cwd, file);
    // A file name with a leading dash would be parsed as an option.
    command.arguments.push_back(relative.starts_with('-') ? "./" + relative : relative);
  }
  return command;
}

std::string shell_quoted(std::string_view word) {
  return '\'' + replace_all(word, "'", R"('\'')") + '\'';
}

}  // namespace fixwright
