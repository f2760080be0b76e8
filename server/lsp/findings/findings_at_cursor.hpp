#pragma once

#include <optional>

#include "core/tracking/place_follower.hpp"
#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// The findings at the cursor or in the selection, ordered by phase.
struct FindingsAtCursor {
  std::shared_ptr<const EditorModel> model;
  PlaceFollower follower;
  FindingIndexes findings;
  /// The findings that these lines had until the user saved a fix. They live as long as `model`.
  std::vector<const Finding*> fixed_by_hand;
};

/// Returns the findings that touch `asked` in the request's `textDocument`, and those that the request names as
/// diagnostics. Returns nothing if no model has findings for that file.
std::optional<FindingsAtCursor> findings_at(Client& client, const Workspaces& workspaces, const Json& params,
                                            const protocol::Range& asked);

}  // namespace fixwright::lsp
