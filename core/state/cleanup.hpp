#pragma once

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Keeps the state from growing without bound. It does its work once a day at most.
void tidy(const StateDirectory& directory);

}  // namespace fixwright
