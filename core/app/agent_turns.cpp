#include "core/app/agent_turns.hpp"

#include <unistd.h>

#include <cstdlib>

#include "core/app/engine.hpp"
#include "core/app/engine_call.hpp"
#include "core/base/digest.hpp"
#include "core/git/changes/working_commit.hpp"
#include "core/git/history.hpp"
#include "core/state/agent_sessions.hpp"
#include "core/status/dismissing.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr int max_blocks_in_a_row = 3;

/// A recorded base is of no use if git has pruned it. Nor is it after a switch to a branch with another history, whose
/// findings are not the agent's.
bool has_usable_base(const Repository& repository, const AgentSession& session) {
  if (session.base.empty() || !resolve_commit(repository.git(), session.base)) return false;
  const auto head = repository.head();
  if (head.branch == session.head.branch || session.head.commit.empty()) return true;
  return !head.commit.empty() && !in_history(repository.git(), {session.head.commit}, head.commit).empty();
}

/// Returns an empty string if there is no such file. Git usually ignores it, so no commit shows whether it has changed.
std::string digest_of_local_config(const Repository& repository) {
  const auto bytes = read_file(join_path(repository.root(), config_files[1]));
  return bytes ? Digest().add(*bytes).hex() : "";
}

}  // namespace

bool Engine::runs_inside_fixer() {
  return std::getenv("FIXWRIGHT_BRIEF") != nullptr;
}

ConnectResult Engine::connect(const std::string& agent, Host& host) {
  const std::scoped_lock lock(config_mutex_);
  const EngineCall call(directory_, {}, host, {});
  auto result = connect_agent(call.workspace()->root, agent);
  if (call.workspace()->config.sources.empty())
    result.notes.emplace_back(
        "No linter is set up, so new findings cannot be detected. Run `fixwright init` to set one up.");
  return result;
}

void Engine::begin_turn(const std::string& session_id, Host& host) {
  const EngineCall call(directory_, {}, host, {});
  const auto& state = call.workspace()->state;
  // Some agents deliver the reason for a block as a new prompt, which must not excuse the work that was refused.
  if (!state.writable() || read_agent_session(state, session_id).blocks > 0) return;
  const Busy busy(host);
  const auto& repository = call.workspace()->repository();
  AgentSession session{.head = repository.head(),
                       .dismissals = digest_of_personal_dismissals(state),
                       .local_config = digest_of_local_config(repository)};
  session.base =
      store_work_tree(repository, session.head.commit, state.path(fmt::format("sessions/{}.index", ::getpid())));
  write_agent_session(state, session_id, session);
}

TurnVerdict Engine::end_turn(const TurnRequest& request, Host& host, const std::stop_token& stop) {
  const EngineCall call(directory_, request.overrides, host, stop);
  const auto& state = call.workspace()->state;
  const auto& repository = call.workspace()->repository();
  if (!state.writable())
    fail(
        "the git directory is read-only, so fixwright cannot count how often it has sent the agent back. Let the hook "
        "write to it.");
  auto session = read_agent_session(state, request.session_id);
  // The count is cleared first, so that a turn which ends with an error does not count as sent back.
  const int earlier_blocks = std::exchange(session.blocks, 0);
  if (earlier_blocks > 0) write_agent_session(state, request.session_id, session);
  if (request.was_interrupted) return {};

  VerifyRequest comparison;
  comparison.load = request.load;
  comparison.runs_checks = request.runs_checks;
  // An agent can run `dismiss` too, so dismissals that have changed during the turn excuse nothing.
  comparison.heeds_personal_dismissals =
      session.base.empty() || session.dismissals == digest_of_personal_dismissals(state);
  if (!session.base.empty())
    comparison.has_local_config_changed = session.local_config != digest_of_local_config(repository);
  TurnVerdict verdict{.base = repository.head().commit};
  if (has_usable_base(repository, session)) {
    comparison.base_commit = session.base;
    verdict.base = session.base;
  }
  verdict.problems = verify(comparison, host, stop).problems;
  if (comparison.has_local_config_changed.value_or(false)) {
    verdict.problems.push_back({.code = Code::silenced,
                                .message = fmt::format("the change edits fixwright's settings in {}", config_files[1]),
                                .file = std::string(config_files[1])});
  }
  verdict.sends_back = !verdict.problems.empty() && earlier_blocks < max_blocks_in_a_row;
  if (verdict.sends_back) {
    session.blocks = earlier_blocks + 1;
    write_agent_session(state, request.session_id, session);
  }
  return verdict;
}

}  // namespace fixwright
