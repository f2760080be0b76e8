#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "core/base/strings.hpp"

namespace fixwright {

/// A child's environment, given as changes to ours. `std::nullopt` removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

class Supervisor;

/// A program to run, with its input and its limits.
struct Command {
  Strings arguments;
  std::string directory;
  Environment environment;
  std::string input;
  double timeout = 0;  ///< In seconds. 0 means no limit.
  std::stop_token stop;
  bool merge_errors = false;  ///< If set, standard error is interleaved into `Exit::out`.
  /// If `Exit::out` would be longer than about this size, its middle is dropped.
  std::uint64_t keep_bytes = UINT64_MAX;
  /// The same for `Exit::err`. A caller that reads a report from either stream must lift both limits.
  std::uint64_t keep_error_bytes = 1U << 20U;
  /// A child that writes more than this is terminated.
  std::uint64_t max_bytes = UINT64_MAX;
  /// Whether to kill the rest of the child's process group when the child exits, so that no background process keeps
  /// writing to its directory.
  bool end_leftovers = false;
  /// Whether the child stays in our process group, so that it can prompt on the terminal.
  bool foreground = false;
  /// A descriptor, such as a lock, that the child inherits. A child with one is not supervised, so it can outlive us.
  int inherited_descriptor = -1;
  /// If set, the supervisor is stored here and reused, which saves starting a new one for the next command.
  std::unique_ptr<Supervisor>* kept_supervisor = nullptr;
};

/// How a command ended, and what it printed.
struct Exit {
  enum class How : std::uint8_t { exited, signalled, timed_out, output_too_large, cancelled };
  How how = How::exited;
  int status = 0;  ///< The exit status, or the number of the signal that killed the child.
  std::string out;
  std::string err;

  bool ok() const { return how == How::exited && status == 0; }
  /// Whether the status is one that a shell uses for a program that is missing or not executable.
  bool could_not_start() const { return how == How::exited && (status == 126 || status == 127); }
  /// Returns a phrase such as "exited with status 1".
  std::string describe() const;
  /// Returns the last lines of the output, without colours or control characters.
  std::string tail() const;
};

/// Runs the command and waits for it. Throws only if the program cannot be started.
Exit execute(const Command& command);

/// A callback that is called after each command has ended, on the thread that ran the command.
using CommandObserver = std::function<void(const Command& command, const Exit& exit, double seconds)>;

/// Installs the observer. This must happen before any other thread starts.
void observe_commands(CommandObserver observer);

}  // namespace fixwright
