#pragma once

#include <string>
#include <unordered_set>

#include "core/git/objects.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

/// Stores earlier versions of files by `Text::id`. A committed text is not copied, so `git gc` can prune it once its
/// commit has been rewritten.
class TextStore {
public:
  /// `objects` is null where there is no repository.
  TextStore(const StateDirectory& directory, Objects* objects) : directory_(directory), objects_(objects) {}

  /// Returns nothing if the text was never stored, or has been lost.
  FileText find(const std::string& id);
  /// `committed` is the blob that HEAD has for the same file, if any.
  void keep(const Text& text, const ObjectId& committed);

private:
  const StateDirectory& directory_;
  Objects* objects_;
  std::unordered_map<std::string, Text> found_;
  std::unordered_set<std::string> kept_;
};

}  // namespace fixwright
