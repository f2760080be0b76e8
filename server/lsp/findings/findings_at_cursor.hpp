#pragma once

#include <optional>

#include "core/tracking/place_follower.hpp"
#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// The findings at a place in a file, by phase.
struct FindingsAtCursor {
  std::shared_ptr<const EditorModel> model;
  PlaceFollower follower;
  FindingIndexes findings;
};

/// For a request's `textDocument`; empty if no findings are shown in it.
std::optional<FindingsAtCursor> findings_at(Client& client, const Workspaces& workspaces, const Json& params,
                                            const protocol::Range& asked);

}  // namespace fixwright::lsp
