#pragma once

#include <map>
#include <set>

#include "core/config/config.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// Finds out which files a failed check or hook printed in its output. Fixes in those files are the likeliest causes.
class NamedFiles {
public:
  NamedFiles(const Refusal& refusal, const std::vector<Check>& checks);

  /// Returns whether the output names any of `paths`, which are relative to the repository root. The output may print a
  /// path in that form, as an absolute path, or relative to a check's directory.
  bool has_any(const Strings& paths);
  /// Returns the lines of the file that the output names. Warnings count only if there is nothing else.
  std::set<std::size_t> lines_in(const std::string& path) const;

private:
  bool is_named(const std::string& path) const;

  std::string output_;
  Strings directories_{""};
  std::map<std::string, bool> cache_;
};

}  // namespace fixwright
