#pragma once

#include <optional>

#include "core/base/files.hpp"
#include "core/exec/launch.hpp"

// A supervisor is a second run of this program that stands between us and a command. It keeps track of orphans, so it
// can find all that the command started, in any group or session. It ends them when its line to us closes, which the
// kernel sees to if we are killed.
namespace fixwright {

/// The first call of `main`, in each program that runs children. In a supervisor it does not return.
void supervise_if_asked(int argc, char** argv);

/// Our end of the line to a supervisor.
class Supervision {
public:
  /// Turns `command` into the launch of its supervisor. With `end_group`, the command's process group also ends with
  /// it when nobody asks. A daemon has left that group, and stays.
  Supervision(Launch& command, bool end_group);

  /// Not if this program cannot be run again, as under an emulator that the kernel does not know.
  static bool is_possible();
  /// Once the supervisor has ended: whether it never came to run. If so, no other is tried.
  bool gave_up() const;

  /// Asks the command and its descendants to end, and soon after kills them.
  void end_all() const;
  /// Once the supervisor has ended: the command's wait status, or a negated `errno` if it did not start.
  /// Empty if the supervisor itself was killed.
  std::optional<int> result() const;

private:
  Descriptor ours_;
  Descriptor theirs_;
};

}  // namespace fixwright
