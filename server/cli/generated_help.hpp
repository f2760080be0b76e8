#pragma once

#include <string>
#include <vector>

namespace fixwright::cli {

struct FlagHelp {
  std::string name;
  std::string value;  ///< Such as FILE; empty for a flag that takes none.
  std::string text;
};

struct CommandHelp {
  std::string name;
  std::string text;
  std::string examples;
  std::string operands;
  std::vector<FlagHelp> flags;
};

/// The manual page or a shell's completions, made from what `--help` says so that they cannot disagree with it.
/// `what` is man, bash, zsh or fish.
std::string generate_help(const std::string& what, const std::string& version,
                          const std::vector<CommandHelp>& commands);

}  // namespace fixwright::cli
