#pragma once

#include <map>
#include <optional>

#include "core/git/repository.hpp"

namespace fixwright {

/// Looks up a few files in a commit. It lists only the directories that it is asked about, so its cost does not grow
/// with the repository. Paths are relative to the repository root.
class CommittedFiles {
public:
  explicit CommittedFiles(const Repository& repository, std::string revision = "HEAD")
      : repository_(repository), revision_(std::move(revision)) {}

  Strings names_in(const std::string& directory);
  bool is_directory(const std::string& path);
  bool is_file(const std::string& path);
  /// Returns the commit's content of the file, if it has one and the work tree does not have the same.
  std::optional<std::string> differing_text(const std::string& path);

private:
  struct Item {
    std::string type;
    ObjectId id;
  };
  const std::map<std::string, Item>& items_in(const std::string& directory);
  Item item_at(const std::string& path);

  const Repository& repository_;
  std::string revision_;
  std::map<std::string, std::map<std::string, Item>> directories_;
};

}  // namespace fixwright
