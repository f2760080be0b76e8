#pragma once

#include <optional>

#include "core/exec/launch.hpp"
#include "core/system/files.hpp"

// A supervisor is a second run of this program that stands between us and a command. It keeps track of orphans, so it
// can find all that the command started, in any group or session. It ends them when its line to us closes, which the
// kernel sees to if we are killed.
namespace fixwright {

/// The first call of `main`, in each program that runs children. In a supervisor it does not return.
void supervise_if_asked(int argc, char** argv);

/// A supervisor's process, and our end of the line to it.
class Supervisor {
public:
  /// One that is not in a session of its own can give a command the terminal.
  explicit Supervisor(bool own_session);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// Not if this program cannot be run again, as under an emulator that the kernel does not know.
  static bool is_possible();

  /// See `SpawnRequest` for `end_group`.
  void start(const Launch& command, bool end_group);
  /// It has something to read when `has_finished` should be asked again.
  int line() const { return line_.get(); }
  bool has_finished();
  /// Asks the command and its descendants to end, and soon after kills them.
  void end_all();
  /// Once it has finished: the command's wait status, or a negated `errno` if it did not start. Empty if the supervisor
  /// itself never came to run; then no other is tried.
  std::optional<int> result();
  /// Whether it can take another command. Not if the last has left a process behind, which that one's end would take
  /// along.
  bool is_free();

private:
  int reap();

  Descriptor line_;
  pid_t process_ = 0;
  std::vector<int> said_;  ///< The command's id, its result, and whether the supervisor stays.
  bool has_closed_ = false;
  bool is_ending_ = false;
};

}  // namespace fixwright
