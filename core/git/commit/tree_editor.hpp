#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "core/git/listing.hpp"
#include "core/git/objects.hpp"

namespace fixwright {

/// Applies changes to a git tree. It rewrites only the directories that contain a changed file.
class TreeEditor {
public:
  TreeEditor(Objects& source, ObjectSink& sink, ObjectId root) : source_(source), sink_(sink), root_(std::move(root)) {}

  /// Applies `changes` and returns the id of the new root tree. The next call continues from that tree.
  const ObjectId& update(const EntryChanges& changes);

private:
  using Changes = std::span<const EntryChanges::value_type* const>;
  /// Applies `changes`, which all lie below `directory`, to the tree `id`, and returns the new id. `directory` is empty
  /// or ends in a slash. An empty id means that the directory does not exist, or has become empty.
  ObjectId update(const std::string& directory, const ObjectId& id, Changes changes);

  Objects& source_;
  ObjectSink& sink_;
  ObjectId root_;
  /// The latest tree of each directory that we rewrote. This is needed because a sink cannot be read.
  std::unordered_map<std::string, Text> written_;
};

}  // namespace fixwright
