#pragma once

#include <string>

#include "core/exec/process.hpp"

namespace fixwright {

/// Runs the user's own `git` in one repository.
class Git {
public:
  explicit Git(std::string directory, Environment environment = {});

  const std::string& directory() const { return directory_; }
  Command command(Strings arguments, std::string input = {}) const;
  Exit attempt(Strings arguments, std::string input = {}) const;

  /// Standard output. Throws with git's own words if it fails.
  std::string output(Strings arguments, std::string input = {}) const;
  static std::string output(const Command& command);
  /// The same without the final newline.
  std::string line(Strings arguments, std::string input = {}) const;

private:
  std::string directory_;
  Environment environment_;
};

/// Each item followed by a NUL, for git's `-z` inputs.
std::string nul_terminated(const Strings& items);
Strings nul_separated(std::string_view output);

}  // namespace fixwright
