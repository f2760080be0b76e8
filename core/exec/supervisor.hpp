#pragma once

#include <optional>

#include "core/exec/launch.hpp"
#include "core/system/files.hpp"

// A supervisor is a second process of this program that starts a command for us. It keeps track of orphans, so it can
// find every process that the command started, in any group or session. It kills them when its socket to us closes,
// which also happens if we are killed. One supervisor can run many commands in turn, because starting a new one for
// each commit would make commits through hooks a third slower.
namespace fixwright {

/// Each program that runs commands must call this first in `main`. In a supervisor it does not return.
void supervise_if_asked(int argc, char** argv);

/// A supervisor's process, and our end of the socket to it.
class Supervisor {
public:
  /// Only a supervisor without a session of its own can let a command use the terminal.
  explicit Supervisor(bool own_session);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// Returns false if this program cannot start itself, as under an emulator that the kernel does not know.
  static bool is_possible();

  /// See `SpawnRequest` for `end_group`.
  void start(const Launch& command, bool end_group);
  /// This descriptor becomes readable when `has_finished` should be called again.
  int socket() const { return socket_.get(); }
  bool has_finished();
  /// Asks the command and its descendants to end, and soon after kills them.
  void end_all();
  /// Returns the finished command's wait status, or a negated `errno` if it did not start. Returns nothing if the
  /// supervisor itself could not start, after which `is_possible` is false.
  std::optional<int> result();
  /// Whether the supervisor can take another command. It cannot if the last command has left a process running, since
  /// stopping the next command would kill that process too.
  bool is_free();

private:
  int reap();

  Descriptor socket_;
  pid_t process_ = 0;
  std::vector<int> replies_;  ///< The command's process id, its result, and whether the supervisor is reusable.
  bool has_closed_ = false;
  bool is_ending_ = false;
};

}  // namespace fixwright
