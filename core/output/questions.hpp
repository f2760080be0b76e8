#pragma once

#include <string>

#include "core/locate/catalog.hpp"

namespace fixwright {

/// `{question_batches}` about findings, which are in order of severity.
std::string questions_json(const Catalog& catalog, const FindingIndexes& findings);

}  // namespace fixwright
