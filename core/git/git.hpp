#pragma once

#include <string>

#include "core/exec/process.hpp"

namespace fixwright {

/// Runs the user's own `git` in one repository.
class Git {
public:
  explicit Git(std::string directory, Environment environment = {});

  const std::string& directory() const { return directory_; }
  /// Returns a copy that sets one more environment variable for its commands.
  Git with_variable(const std::string& name, const std::string& value) const;
  /// Builds a git command without running it, so that the caller can adjust it.
  Command command(Strings arguments, std::string input = {}) const;
  /// Runs git and returns the result, whether or not git succeeded.
  Exit attempt(Strings arguments, std::string input = {}) const;

  /// Runs git and returns its standard output. Throws with git's error message if git fails.
  std::string output(Strings arguments, std::string input = {}) const;
  static std::string output(const Command& command);
  /// Like `output`, but removes the final newline.
  std::string line(Strings arguments, std::string input = {}) const;

private:
  std::string directory_;
  Environment environment_;
};

/// Appends a NUL to each item and joins them, as git's `-z` options expect.
std::string nul_terminated(const Strings& items);
Strings nul_separated(std::string_view output);

}  // namespace fixwright
