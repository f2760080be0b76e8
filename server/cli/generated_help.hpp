#pragma once

#include <string>
#include <vector>

namespace fixwright::cli {

struct FlagHelp {
  std::string name;
  std::string value;  ///< A placeholder such as FILE. It is empty if the flag takes no value.
  std::string text;
};

struct CommandHelp {
  std::string name;
  std::string text;
  std::string examples;
  std::string operands;
  std::vector<FlagHelp> flags;
};

/// Returns the manual page or a shell's completions. Both are generated from the text of `--help`, so that they cannot
/// disagree with it. `what` is man, bash, zsh or fish.
std::string generate_help(const std::string& what, const std::string& version,
                          const std::vector<CommandHelp>& commands);

}  // namespace fixwright::cli
