#pragma once

#include <string>

#include "core/git/git.hpp"
#include "core/identity/match.hpp"
#include "core/reports/report.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// Locates the findings of a report that a tool has just made in a scratch checkout. The
/// checkout's files must still be as the tool saw them. Paths are resolved with the workspace's `map_path` settings,
/// and the anchors' paths are relative to the checkout's root.
FindingAnchors anchors_in(const Report& report, const Git& checkout, const Workspace& workspace);

}  // namespace fixwright
