#include "core/state/agent_sessions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/digest.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

constexpr std::int64_t session_lifetime_ns = 7 * day_ns;

std::string agent_session_file(const std::string& id) {
  return fmt::format("sessions/{:.32}.json", to_hex(secure_hash(HashKind::sha256, {id})));
}

AgentSession read_session_file(const StateDirectory& directory, const std::string& name) {
  AgentSession session;
  directory.read_json(name, [&](Node stored) {
    session = {stored["base"].text(),
               {stored["head"].text(), stored["branch"].text()},
               static_cast<int>(stored["blocks"].integer().value_or(0)),
               stored["dismissals"].text(),
               stored["local_config"].text()};
  });
  return session;
}

}  // namespace

AgentSession read_agent_session(const StateDirectory& directory, const std::string& id) {
  return read_session_file(directory, agent_session_file(id));
}

AgentSession latest_agent_session(const StateDirectory& directory) {
  std::pair<std::int64_t, std::string> latest;
  for (const auto& each : list_directory(directory.path("sessions"))) {
    const auto name = "sessions/" + each;
    if (name.ends_with(".json")) latest = std::max(latest, {file_info(directory.path(name)).modified_ns, name});
  }
  return latest.second.empty() ? AgentSession() : read_session_file(directory, latest.second);
}

void write_agent_session(const StateDirectory& directory, const std::string& id, const AgentSession& session) {
  JsonWriter out;
  out.object([&] {
    out.field("base", session.base).field("head", session.head.commit).field("branch", session.head.branch);
    out.field("blocks", session.blocks)
        .field("dismissals", session.dismissals)
        .field("local_config", session.local_config);
  });
  directory.write(agent_session_file(id), out.finish());
  for (const auto& name : list_directory(directory.path("sessions"))) {
    // A temporary index has the modification time of the user's index, so the time of the last change is used.
    const auto info = file_info(directory.path("sessions/" + name));
    if (info.kind != FileKind::missing && info.changed_ns < now_ns() - session_lifetime_ns)
      directory.remove("sessions/" + name);
  }
}

}  // namespace fixwright
