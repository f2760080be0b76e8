#include "core/exec/command_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// Returns what a simple command runs: its program, or the script that it passes to an interpreter.
std::string program_of(const Strings& words) {
  const auto program = std::ranges::find_if(words, [](const std::string& word) {
    return !word.starts_with('-') && !word.ends_with(':') && !contains(word, "=") &&
           !is_one_of(
               " if then else elif do ! { exec env command . source sh bash dash zsh python python3 node ruby "
               "perl php ",
               word == "." ? word : name_of(word));
  });
  return program == words.end() ? "" : *program;
}

}  // namespace

bool is_one_of(std::string_view words, std::string_view word) {
  return !word.empty() && contains(words, fmt::format(" {} ", word));
}

Strings shell_words(std::string_view command) {
  Strings words(1);
  int depth = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (command.substr(i, 2) == "$(") {
      ++depth;
    } else if (depth > 0) {
      if (c == ')') --depth;
    } else if (contains(" \t\r,[]()", {&c, 1})) {
      words.emplace_back();
    } else if (c != '"' && c != '\'') {
      words.back() += c;
    }
  }
  for (auto& word : words) {
    if (word.starts_with('$') || word.starts_with('/')) word.erase(0, std::min(word.find('/'), word.size()));
  }
  std::erase(words, "");
  return words;
}

std::vector<SimpleCommand> simple_commands(std::string script) {
  std::ranges::replace_if(
      script, [](char c) { return c == ';' || c == '&' || c == '|'; }, '\n');
  std::vector<SimpleCommand> commands;
  for (const auto line : split(script, '\n')) {
    auto words = shell_words(line);
    auto program = program_of(words);
    if (!program.empty() && !program.starts_with('#')) commands.push_back({std::move(program), std::move(words)});
  }
  return commands;
}

Strings possible_paths(const std::string& program, const std::string& cwd, const std::string& script_directory) {
  // A leading slash may be all that is left of a prefix such as "$(dirname $0)" or "$HOME".
  Strings paths{normal_path(cwd + '/' + program), normal_path(script_directory + '/' + program)};
  if (program.starts_with('/')) paths.push_back(normal_path(program));
  const char* home = std::getenv("HOME");
  if (home != nullptr && (program.starts_with('/') || program.starts_with("~/")))
    paths.push_back(normal_path(home + program.substr(program.find('/'))));
  return paths;
}

}  // namespace fixwright
