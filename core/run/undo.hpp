#pragma once

#include <stop_token>

#include "core/run/run.hpp"

namespace fixwright {

/// Takes back the fixes of these findings, or with no ids the last run's, newest first and each as a new commit.
/// Throws for an id that has no standing fix.
Summary undo(Project& project, const Strings& ids, Purpose purpose, Host& host, const std::stop_token& stop);

}  // namespace fixwright
