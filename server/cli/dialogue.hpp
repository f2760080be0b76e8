#pragma once

#include "core/app/requests.hpp"

namespace fixwright::cli {

/// Asks about each open finding, most severe first, showing each option's diff. The answers go to the selector.
void hold_dialogue(const Questions& questions);

}  // namespace fixwright::cli
