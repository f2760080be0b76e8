#pragma once

#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// A part of a change that silences a tool or a test instead of fixing the code.
struct Suppression {
  std::string what;  ///< Such as "adds a suppression comment (`noqa`) in a.py".
  bool affects_test = false;
  std::string path;  ///< Only `suppressions_in` sets this.
};

/// Returns the suppressions that `patch` adds. `finding_files` are the files of the findings that it is meant to fix.
std::vector<Suppression> suppressions_in(const Patch& patch, const Strings& finding_files);

/// Returns whether the name of the file says that it holds tests.
bool is_test_file(const std::string& path);

}  // namespace fixwright
