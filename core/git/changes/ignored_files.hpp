#pragma once

#include <string>
#include <unordered_map>
#include <utility>

#include "core/git/changes/uncommitted_files.hpp"

namespace fixwright {

/// Tells whether git ignores a file. It asks git about many files at once, and remembers the answers.
class IgnoredFiles {
public:
  /// `expected` are the files that are likely to be asked about.
  explicit IgnoredFiles(Strings expected) : expected_(std::move(expected)) {}

  bool contains(const Repository& repository, const IndexListing& index, const std::string& path) {
    if (index.find(path)) return false;
    if (const auto known = answers_.find(path); known != answers_.end()) return known->second;
    auto paths = std::exchange(expected_, {});
    paths.push_back(path);
    const auto ignored = ignored_among(repository, paths);
    for (const auto& each : paths) answers_[each] = ignored.contains(each);
    return answers_[path];
  }

private:
  Strings expected_;
  std::unordered_map<std::string, bool> answers_;
};

}  // namespace fixwright
