#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/data/json_writer.hpp"
#include "core/tracking/place_follower.hpp"
#include "server/lsp/findings/editor_model.hpp"

// These functions write findings straight to JSON text. There may be 100,000 findings, so no JSON tree is built.
namespace fixwright::lsp {

/// Returns the finding's range in the follower's text. A finding whose file was not found gets the first line.
Range range_in(PlaceFollower& follower, const Finding& finding);

/// Returns an array of LSP diagnostics, with positions in the follower's text.
std::string diagnostics_json(const EditorModel& model, const FindingIndexes& findings, PlaceFollower& follower);

/// Returns the result of the `fixwright/findings` request.
std::string findings_json(const std::vector<std::shared_ptr<const EditorModel>>& models, Counting counting);

}  // namespace fixwright::lsp
