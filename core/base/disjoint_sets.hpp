#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace fixwright {

/// A union-find structure over the numbers from 0 to `size - 1`.
class DisjointSets {
public:
  explicit DisjointSets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::size_t find(std::size_t item) {
    while (parents_[item] != item) {
      parents_[item] = parents_[parents_[item]];  // Halving the path keeps later searches short.
      item = parents_[item];
    }
    return item;
  }

  /// The joined set keeps the representative of `into`.
  void merge(std::size_t item, std::size_t into) {
    const auto root = find(into);
    parents_[find(item)] = root;
  }

private:
  std::vector<std::size_t> parents_;
};

}  // namespace fixwright
