#pragma once

#include <string_view>
#include <unordered_set>

#include "core/base/strings.hpp"

namespace fixwright {

/// Collects paths without duplicates, in the order of their first appearance. Adding the same path many times in a row,
/// as a report does, is fast.
class DistinctPaths {
public:
  /// The strings in `paths` must outlive this object.
  void add(const Strings& paths) {
    for (const auto& path : paths) {
      if (path == last_) continue;
      last_ = path;
      if (seen_.insert(path).second) paths_.push_back(path);
    }
  }
  const Strings& paths() const { return paths_; }

private:
  std::string_view last_;
  std::unordered_set<std::string_view> seen_;
  Strings paths_;
};

}  // namespace fixwright
