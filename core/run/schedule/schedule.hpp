#pragma once

#include <deque>

#include "core/run/schedule/fixups.hpp"
#include "core/run/schedule/task.hpp"

namespace fixwright {

/// Everything that a run is to do. It points into the catalog and the selection that it was made from.
struct Schedule {
  std::deque<Task> tasks;
  std::vector<CommitUnit> units;  ///< The units land in this order.
  const Findings& findings = no_findings();
  std::optional<Policy> policy;  ///< The policy that made the unattended choices, whose constraints they must keep.
  Strings evaluation_files;      ///< The files that an evaluator judges a fix by. No fix may change them.
  const OwnFix* own_fix = nullptr;
};

/// Which tasks form a unit.
enum class UnitSize : std::uint8_t { task, phase, rule, file, fixup, whole_run };

UnitSize unit_size_for(CommitStrategy strategy);

/// `fixups` is needed only for `UnitSize::fixup`.
Schedule make_schedule(const Catalog& catalog, const Selection& selection, const Workspace& workspace,
                       UnitSize unit_size, Fixups* fixups = nullptr);

/// Returns the source that can be asked about a finding again, or null if there is none. That is the source which
/// reported it, or for a saved report the source that is named like its tool, as `ruff` and `api:ruff` are.
const Source* source_to_ask(const Config& config, const Catalog& catalog, const Finding& finding);

}  // namespace fixwright
