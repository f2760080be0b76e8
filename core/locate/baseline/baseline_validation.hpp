#pragma once

#include "core/locate/baseline/baselines.hpp"

namespace fixwright {

/// Checks each file's baseline against the report's own positions, snippets and messages. A baseline that fails gets
/// an `uncertainty`. A report without edits is not checked.
void validate_baselines(const RepoState& state, std::vector<PendingBaseline>& files);

}  // namespace fixwright
