#pragma once

#include <string>
#include <unordered_set>

#include "core/git/objects.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

/// Earlier versions of files, by `Text::id`. What git holds already is not stored again.
class TextStore {
public:
  /// `objects` is null where there is no repository.
  TextStore(const StateDirectory& directory, Objects* objects) : directory_(directory), objects_(objects) {}

  /// Empty if it was never kept, or has been lost.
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
