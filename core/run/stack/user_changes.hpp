#pragma once

#include <map>

#include "core/model/destination.hpp"
#include "core/text/diff.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// How the index and the working text differ from a run's base. Each difference is rebased over every fix, so a file
/// with thousands of fixes is diffed only once in a run.
class UserChanges {
public:
  /// Returns the change from `base` to `text`, which is the file's text in `layer`.
  Change between(const std::string& path, Layer layer, const Text& base, const Text& text) const {
    const auto known = rebased_.find({path, layer});
    const bool is_current = known != rebased_.end() && known->second.base() == base && known->second.produces(text);
    return is_current ? known->second : cautious_diff(base, text, Granularity::lines);
  }

  /// Remembers the user's `changes` as they will be once `fix` has changed the base.
  void advance(const std::string& path, Layer layer, const Change& changes, const FileChange& fix) {
    if (!fix.after) return;
    if (auto rebased = changes.rebase(fix.change, *fix.after)) rebased_[{path, layer}] = std::move(*rebased);
  }

private:
  std::map<std::pair<std::string, Layer>, Change> rebased_;
};

}  // namespace fixwright
