#pragma once

#include <string>

#include "core/locate/catalog.hpp"
#include "core/model/outcome.hpp"

namespace fixwright {

/// Returns a report in fixwright's own format, which a later run can apply. Each finding has one option, whose patch is
/// the proposed fix.
std::string proposal_json(const Catalog& catalog, const Summary& summary);

}  // namespace fixwright
