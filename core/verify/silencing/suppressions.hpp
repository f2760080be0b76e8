#pragma once

#include <map>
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
/// If the patch has a moved file as one change at its new path, `old_paths` maps that path to the old one.
std::vector<Suppression> suppressions_in(const Patch& patch, const Strings& finding_files,
                                         const std::map<std::string, std::string>& old_paths = {});

/// Returns whether the name of the file says that it holds tests.
bool is_test_file(const std::string& path);

}  // namespace fixwright
