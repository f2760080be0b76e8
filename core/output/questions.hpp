#pragma once

#include <string>

#include "core/locate/catalog.hpp"

namespace fixwright {

/// Returns a JSON object whose `question_batches` ask how to fix each finding. `findings` must be sorted by severity.
std::string questions_json(const Catalog& catalog, const FindingIndexes& findings);

}  // namespace fixwright
