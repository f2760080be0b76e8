#pragma once

#include <optional>
#include <vector>

#include "core/exec/launch.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// A command on its way to a supervisor.
struct SpawnRequest {
  Launch command;
  /// The command's process group ends with it even if nobody asks. A daemon has left that group, and stays.
  bool end_group = false;
  std::vector<Descriptor> streams;  ///< Once it is received: what the command's three numbers refer to.
};

/// Over a socket. If nobody listens, the missing answer tells.
void send_request(const Descriptor& line, const Launch& command, bool end_group);
/// Waits for one. Empty once the line has closed.
std::optional<SpawnRequest> receive_request(int line);

}  // namespace fixwright
