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

/// Changes to our own environment. An empty value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

class Supervisor;

struct Command {
  Strings arguments;
  std::string directory;
  Environment environment;
  std::string input;
  double timeout = 0;  ///< Seconds; 0 for none.
  std::stop_token stop;
  bool merge_errors = false;  ///< Standard error goes to `out` too, in the order written.
  /// Of longer output, only the start and the end are kept.
  std::uint64_t keep_bytes = UINT64_MAX;
  /// A child that writes more than this is ended.
  std::uint64_t max_bytes = UINT64_MAX;
  /// End what the child left running, so that nothing goes on writing to its directory.
  bool end_leftovers = false;
  /// Stay in our process group, so that the child may prompt on the terminal. Otherwise it gets a group of its own.
  bool foreground = false;
  int inherited_descriptor = -1;
  /// Where its supervisor is kept for the next command, which is then spared the start of one.
  std::unique_ptr<Supervisor>* kept_supervisor = nullptr;
};

struct Exit {
  enum class How : std::uint8_t { exited, signalled, timed_out, flooded, cancelled };
  How how = How::exited;
  int status = 0;  ///< The exit status, or the signal.
  std::string out;
  std::string err;

  bool ok() const { return how == How::exited && status == 0; }
  /// The shell's statuses for a program that is missing or not executable.
  bool could_not_start() const { return how == How::exited && (status == 126 || status == 127); }
  /// Such as "exited with status 1".
  std::string describe() const;
  /// The last lines of output, safe to show.
  std::string tail() const;
};

/// Runs to the end. Throws only if the program cannot be started.
Exit execute(const Command& command);

/// Hears of each command when it has ended, on the thread that ran it.
using CommandObserver = std::function<void(const Command& command, const Exit& exit, double seconds)>;

/// To be called before any other thread starts.
void observe_commands(CommandObserver observer);

}  // namespace fixwright
