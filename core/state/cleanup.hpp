#pragma once

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Removes old baselines, unused texts and, from a huge ledger, the older entries. It does so at most once a day.
void tidy(const StateDirectory& directory);

}  // namespace fixwright
