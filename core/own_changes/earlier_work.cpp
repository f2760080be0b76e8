#include "core/own_changes/earlier_work.hpp"

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/state/agent_sessions.hpp"

namespace fixwright {
namespace {

/// `take_back` removes the user's changes from the text at the start of the turn. Returns it as a change of `later`, or
/// nothing if those lines have changed again.
std::optional<Change> moved_to(const Change& take_back, const Text& later) {
  return take_back.rebase(diff(take_back.base(), later, Granularity::lines), later);
}

}  // namespace

void leave_out_earlier_work(const RepoState& state, Patch& patch) {
  const auto session = latest_agent_session(state.workspace().state);
  const auto& git = state.workspace().repository().git();
  const auto is_known = [&](const ObjectId& commit) { return !commit.empty() && resolve_commit(git, commit); };
  if (session.head.branch != state.head().branch || !is_known(session.base) || !is_known(session.head.commit)) return;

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
