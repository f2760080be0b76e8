#include "core/own_changes/earlier_work.hpp"

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/gate/new_findings.hpp"
#include "core/state/agent_sessions.hpp"

namespace fixwright {
namespace {

/// `take_back` removes the user's changes from the text at the start of the turn. Returns it as a change of `later`, or
/// nothing if those lines have changed again.
std::optional<Change> moved_to(const Change& take_back, const Text& later) {
  return take_back.rebase(diff(take_back.base(), later, Granularity::lines), later);
}

/// Returns the latest turn that a hook has recorded, if it is on this branch and git still has its commits.
std::optional<AgentSession> recorded_turn(const RepoState& state) {
  auto session = latest_agent_session(state.workspace().state);
  const auto& git = state.workspace().repository().git();
  if (session.base.empty() || session.head.branch != state.head().branch || !resolve_commit(git, session.base))
    return std::nullopt;
  if (!session.head.commit.empty() && !resolve_commit(git, session.head.commit)) return std::nullopt;
  return session;
}

}  // namespace

FindingIndexes findings_of_earlier_work(const RepoState& state, const Catalog& catalog, FindingIndexes findings,
                                        BaseCheckout& checkout) {
  const auto turn = recorded_turn(state);
  if (!turn) return {};
  const auto& session = turn.value();
  std::map<std::string, bool> was_uncommitted;
  std::erase_if(findings, [&](FindingIndex index) {
    const auto& place = catalog.findings[index].place;
    if (!place.resolved) return true;
    const auto [file, is_new] = was_uncommitted.try_emplace(place.path.str());
    if (is_new)
      file->second = state.text_at(session.base, place.path) != state.text_at(session.head.commit, place.path);
    return !file->second;
  });
  const auto missing_at = [&](const ObjectId& commit) {
    if (findings.empty() || commit.empty()) return findings;
    return new_findings_since(state, catalog, findings, {.revision = commit, .uses_merge_base = false}, checkout);
  };
  findings = missing_at(state.head().commit);
  FindingIndexes earlier;
  std::ranges::set_difference(findings, missing_at(session.base), std::back_inserter(earlier));
  return earlier;
}

void leave_out_earlier_work(const RepoState& state, Patch& patch) {
  const auto turn = recorded_turn(state);
  if (!turn || turn->head.commit.empty()) return;
  const auto& session = turn.value();

  for (auto& [path, file] : patch) {
    const auto at_start = state.text_at(session.base, path);
    const auto committed_then = state.text_at(session.head.commit, path);
    if (at_start == committed_then || at_start == file.before) continue;
    std::optional<Change> without;
    if (at_start && committed_then && file.before && file.after) {
      const auto take_back = diff(*at_start, *committed_then, Granularity::lines);
      // If the user has committed those changes since, they are not in the patch.
      const auto at_head = moved_to(take_back, *file.before);
      if (at_head && at_head->parts().size() == take_back.parts().size()) continue;
      const bool head_lacks_them = file.before == committed_then || (at_head && at_head->empty());
      if (head_lacks_them) without = moved_to(take_back, *file.after);
    }
    if (!without || without->apply() == file.before) {
      fail(
          "{} had uncommitted changes before this turn, and your fix cannot be committed apart from them. Leave the "
          "commit to the user.",
          one_line(path));
    }
    const auto executable = file.executable;
    file = FileChange::between(file.before, without->apply());
    file.executable = executable;
  }
}

}  // namespace fixwright
