#pragma once

#include <map>
#include <string>

#include "core/text/diff.hpp"
#include "core/tracking/tracker.hpp"

namespace fixwright {

/// How the user's own texts differ from HEAD. It is carried over each fix, so that a file is compared once in a run.
class UserChanges {
public:
  Change between(const std::string& path, Layer layer, const Text& head, const Text& own) const {
    const auto carried = carried_.find({path, layer});
    const bool holds = carried != carried_.end() && carried->second.base() == head && carried->second.produces(own);
    return holds ? carried->second : cautious_diff(head, own, Granularity::lines);
  }

  /// `fix` is about to change HEAD.
  void advance(const std::string& path, Layer layer, const Change& changes, const FileChange& fix) {
    if (auto moved = fix.after ? changes.rebase(fix.change, *fix.after) : std::nullopt)
      carried_[{path, layer}] = std::move(*moved);
  }

private:
  std::map<std::pair<std::string, Layer>, Change> carried_;
};

}  // namespace fixwright
