#pragma once

#include "core/exec/linux.hpp"

// A supervisor is a second run of this program that stands between us and a command. Orphans fall to it, so it can
// find all that the command started, in any group or session. It ends them when its line to us closes, which the
// kernel sees to if we are killed.
namespace fixwright {

/// The first call of `main`, in each program that runs children. In a supervisor it does not return.
void supervise_if_asked(int argc, char** argv);

/// Our end of the line to a supervisor.
class Supervision {
public:
  /// Turns `command` into the launch of its supervisor. With `end_group`, the command's process group also ends with
  /// it when nobody asks. A daemon has left that group, and stays.
  Supervision(Launch& command, std::string own_program, bool end_group);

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
