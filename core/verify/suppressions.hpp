#pragma once

#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// A way to make a tool or a test say nothing, without mending the code.
struct Suppression {
  std::string what;  ///< Such as "adds a suppression comment (`noqa`) in a.py".
  bool of_a_test = false;
};

/// `finding_files` are those of the findings that the patch is to fix.
std::vector<Suppression> suppressions_in(const Patch& patch, const Strings& finding_files);

}  // namespace fixwright
