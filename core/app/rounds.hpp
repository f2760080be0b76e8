#pragma once

#include <functional>
#include <stop_token>

#include "core/model/outcome.hpp"

namespace fixwright {

/// Repeats `round`, which scans and fixes and is told how many findings are fixed so far, until one fixes nothing.
/// The summary holds every round's fixes, and what the last round left.
Summary until_clean(const std::function<Summary(std::size_t)>& round, const Warn& warn, const std::stop_token& stop);

}  // namespace fixwright
