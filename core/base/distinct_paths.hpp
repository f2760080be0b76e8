#pragma once

#include <string_view>
#include <unordered_set>
#include <utility>

#include "core/base/strings.hpp"

namespace fixwright {

/// Gathers each path once. It is quick where a path comes many times in a row, as in a report.
class DistinctPaths {
public:
  /// The strings must outlive this.
  void add(const Strings& paths) {
    for (const auto& path : paths) {
      if (std::exchange(last_, path) != path && seen_.insert(path).second) paths_.push_back(path);
    }
  }
  const Strings& paths() const { return paths_; }

private:
  std::string_view last_;
  std::unordered_set<std::string_view> seen_;
  Strings paths_;
};

}  // namespace fixwright
