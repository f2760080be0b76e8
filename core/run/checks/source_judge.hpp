#pragma once

#include <functional>
#include <set>

#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/candidate.hpp"
#include "core/verify/comparison.hpp"

namespace fixwright {

/// Asks the configured sources whether fixes bring new findings. One tool's fix can break what another tool checks:
/// ruff removes an import that it finds unused, and only mypy sees that another module needs it.
///
///     the change                 is judged by        and refused for a new finding that is
///     a tool's safe edit         the other sources   high or above, with no safe fix
///     any other edit             all sources         high or above, with no safe fix
///     a fixer's or the user's    all sources         above info
///
/// No source judges an undo, or a tool's edit of uncommitted work.
class SourceJudge {
public:
  SourceJudge(const Schedule& schedule, const Workspace& workspace, Layer base, Rescans& rescans);

  /// Returns whether some source will judge a tool's edits. Those are judged in batches.
  bool judges_edits() const { return !judges_of_edits_.empty(); }
  /// Returns a refusal if a source rejects the fixes. `make_trees` is called only if some source covers them.
  std::optional<Refusal> judge(const std::vector<const TaskResult*>& fixes,
                               const std::function<const BeforeAfter&()>& make_trees);

private:
  std::optional<Refusal> ask(const Source& source, const BeforeAfter& trees, bool is_strict);

  const Workspace& workspace_;
  Rescans& rescans_;
  /// The sources that judge at least one edit of the run. Each judges all edits in a batch, its own safe ones too, or a
  /// bisection could blame one edit for what another has caused.
  std::set<const Source*> judges_of_edits_;
  std::set<const Source*> warned_of_;
};

}  // namespace fixwright
