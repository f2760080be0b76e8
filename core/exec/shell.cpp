#include "core/exec/shell.hpp"

#include <algorithm>

namespace fixwright {

namespace {

std::string with_bare_files(const std::string& command) {
  return replace_all(replace_all(command, "\"{files}\"", "{files}"), "'{files}'", "{files}");
}

/// Whether a quotation that comes after `before` is a script: `sh -c`, `bash -ec`, `eval`.
bool starts_script(std::string_view before) {
  const auto word = trim(before).substr(trim(before).find_last_of(" \t\n") + 1);
  return word == "eval" || (word.starts_with('-') && !word.starts_with("--") && word.ends_with('c'));
}

}  // namespace

std::string misplaced_files(const NamedCommand& named) {
  const auto command = with_bare_files(named.command);
  const std::string_view text = command;
  bool hidden = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("{files}")) return {};
    if (text[at] == '#' && (at == 0 || contains(" \t\n", text.substr(at - 1, 1))))
      at = std::min(text.find('\n', at), text.size() - 1);
    if (text[at] == '\\') {
      ++at;
    } else if (const char quote = text[at]; quote == '\'' || quote == '"') {
      const auto open = at;
      for (++at; at < text.size() && text[at] != quote; ++at) at += quote == '"' && text[at] == '\\' ? 1 : 0;
      if (!contains(text.substr(open, at - open), "{files}")) continue;
      if (at >= text.size() || (quote == '"' && !starts_script(text.substr(0, open)))) return {};
      hidden = true;
    }
  }
  return hidden ? "has {files} inside quotes, where it does not stand for the files. Pass them on, as in: bash -c "
                  "'lint \"$@\"' bash {files}"
                : "";
}

Environment without_git_variables() {
  Environment environment;
  for (const auto* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
        "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX", "GIT_GRAFT_FILE",
        "GIT_SHALLOW_FILE", "GIT_NAMESPACE", "GIT_CONFIG", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}) {
    environment[name] = std::nullopt;
  }
  return environment;
}

Command shell_command(const NamedCommand& named, const std::string& folder, const Strings& files) {
  constexpr std::uint64_t mebibyte = 1U << 20U;
  Command command{.arguments = {"sh", "-c", replace_all(with_bare_files(named.command), "{files}", "\"$@\""), "sh"},
                  .folder = folder,
                  .environment = without_git_variables(),
                  .timeout = named.timeout,
                  .merge_errors = true,
                  .keep_bytes = 2 * mebibyte,
                  .max_bytes = 256 * mebibyte,
                  .end_leftovers = true};
  command.environment["PWD"] = folder;
  if (takes_files(named)) {
    // A leading dash would make a file name an option.
    for (const auto& file : files) command.arguments.push_back(file.starts_with('-') ? "./" + file : file);
  }
  return command;
}

std::string shell_quoted(std::string_view word) {
  return '\'' + replace_all(word, "'", R"('\'')") + '\'';
}

}  // namespace fixwright
