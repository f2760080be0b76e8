#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/data/json_writer.hpp"
#include "core/tracking/place_follower.hpp"
#include "server/lsp/findings/editor_model.hpp"

// Findings as JSON text. There may be 100,000, so no tree is built.
namespace fixwright::lsp {

/// Where a finding shows in its file's text.
Range range_in(PlaceFollower& follower, const Finding& finding);

std::string diagnostics_json(const EditorModel& model, const FindingIndexes& findings, PlaceFollower& follower);

/// The answer to `fixwright/findings`.
std::string findings_json(const std::vector<std::shared_ptr<const EditorModel>>& models, Counting counting);

}  // namespace fixwright::lsp
