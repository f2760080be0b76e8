#pragma once

#include "core/locate/project.hpp"
#include "core/plan/selection.hpp"

namespace fixwright::cli {

/// Asks about each open finding, most severe first, showing each option's diff. The answers go to `selector`.
void hold_dialogue(Project& project, const Catalog& catalog, Selector& selector);

}  // namespace fixwright::cli
