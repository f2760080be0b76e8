#pragma once

#include <optional>
#include <vector>

#include "core/exec/launch.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// A command that a supervisor is asked to run.
struct SpawnRequest {
  Launch command;
  /// Whether the command's process group is killed when the command exits. A daemon has left that group, so it
  /// survives.
  bool end_group = false;
  std::vector<Descriptor> streams;  ///< In a received request, these own the descriptors that `command` names.
};

/// Sends the command and its standard streams. It reports no error: the caller notices that no reply comes.
void send_request(const Descriptor& socket, const Launch& command, bool end_group);
/// Waits for a request. Returns nothing once the socket has closed.
std::optional<SpawnRequest> receive_request(int socket);

}  // namespace fixwright
