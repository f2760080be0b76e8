#pragma once

#include <string>

namespace fixwright {

/// Returns whether a test runner says in this output that it found no tests, and none says that it ran some.
bool shows_that_no_test_ran(const std::string& output);

}  // namespace fixwright
