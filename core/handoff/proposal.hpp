#pragma once

#include <string>

#include "core/locate/catalog.hpp"
#include "core/model/outcome.hpp"

namespace fixwright {

/// A report in our own format, in which each proposed fix is its finding's one option, as a patch.
std::string proposal_json(const Catalog& catalog, const Summary& summary);

}  // namespace fixwright
