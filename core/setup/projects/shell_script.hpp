#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fixwright {

struct ShellWord {
  std::string text;     ///< The word as the program receives it.
  std::string spelled;  ///< The word as it was written, with its quotes.

  /// Returns a word for a text that no shell has read, such as an item of a list in YAML.
  static ShellWord of(const std::string& text);
};

using ShellWords = std::vector<ShellWord>;

struct ShellScript {
  std::vector<ShellWords> commands;  ///< The simple commands, without their redirections.
  /// Whether the commands only follow one another, with no pipe, `||`, subshell or redirection.
  bool is_sequence = true;
};

/// Splits a script into commands and words. Nothing is expanded or run.
ShellScript parse_shell_script(std::string_view script);

/// Returns the words as they were written.
std::string spelled(const ShellWords& words);

/// Returns whether the word has the form `NAME=VALUE`.
bool is_assignment(const ShellWord& word);

}  // namespace fixwright
