#pragma once

#include <string>
#include <vector>

#include "core/run/checkouts.hpp"
#include "core/run/workbench.hpp"

namespace fixwright {

/// Runs the jobs' fixers at the same time, each in a checkout of its own that shows the workbench.
/// Gives what each has changed. `last_failure` is for a second try.
std::vector<Result<Patch>> run_fixers(Project& project, Checkouts& checkouts, Workbench& bench, const Jobs& jobs,
                                      const std::string& last_failure);

/// A warning for each comment that the patch adds to silence a linter or a type checker.
Strings added_suppressions(const Patch& patch);

}  // namespace fixwright
