#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "core/git/listing.hpp"
#include "core/git/objects.hpp"

namespace fixwright {

/// Makes one tree from another, touching only the directories on the way to the changed files.
class TreeEditor {
public:
  TreeEditor(Objects& source, ObjectSink& sink, ObjectId root) : source_(source), sink_(sink), root_(std::move(root)) {}

  /// The new root tree, from which the next call goes on.
  const ObjectId& update(const EntryChanges& changes);

private:
  using Changes = std::span<const EntryChanges::value_type* const>;
  /// `directory` is empty or ends in a slash. No id stands for a directory that is missing or has become empty.
  ObjectId update(const std::string& directory, const ObjectId& id, Changes changes);

  Objects& source_;
  ObjectSink& sink_;
  ObjectId root_;
  std::unordered_map<std::string, Text> written_;  ///< By directory; the sink cannot be read from.
};

}  // namespace fixwright
