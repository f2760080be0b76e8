#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/git/repository.hpp"
#include "core/text/text.hpp"

struct git_odb;

namespace fixwright {

/// The values are the type numbers of git's pack format.
enum class ObjectType : std::uint8_t { commit = 1, tree = 2, blob = 3 };

std::string_view name(ObjectType type);
/// Computes the id that git gives an object with this content.
ObjectId object_id(HashKind kind, ObjectType type, const Text& content);

/// Returns `commit`, or the id of the empty tree if there is no commit yet. git takes either where it wants a tree.
inline ObjectId commit_or_empty_tree(const Repository& repository, const ObjectId& commit) {
  return commit.empty() ? object_id(repository.hash_kind(), ObjectType::tree, Text()) : commit;
}

/// A destination for the objects of new commits.
class ObjectSink {
public:
  virtual ~ObjectSink() = default;
  /// Adds an object and returns its id. `path` is the file or directory that the object is a version of, and is empty
  /// for a commit. A sink may use it to choose the base of a delta.
  virtual ObjectId add(ObjectType type, const std::string& path, const Text& content) = 0;
  /// Makes every added object readable by git.
  virtual void flush() = 0;
};

/// The repository's object database. It uses libgit2, and falls back to `git` for SHA-256, shared repositories, and
/// objects that a partial clone has not fetched yet. As an `ObjectSink` it writes loose objects.
class Objects : public ObjectSink {
public:
  explicit Objects(const Repository& repository) : Objects(repository, repository.git(), repository.objects_dir()) {}
  /// Opens the object database in `directory`, which belongs to a scratch copy of `repository` that `git` runs in.
  Objects(const Repository& repository, const Git& git, std::string directory)
      : repository_(repository), git_(git), directory_(std::move(directory)) {}

  std::optional<Text> find(ObjectType type, const ObjectId& id);
  /// Like `find`, but throws if the object is missing.
  Text read(ObjectType type, const ObjectId& id);
  ObjectId tree_of(const ObjectId& commit);

  ObjectId add(ObjectType type, const std::string& path, const Text& content) override;
  void flush() override {}

private:
  /// Returns null if libgit2 cannot be used. The database is opened on first use, because initialising libgit2 takes
  /// longer than many whole runs do.
  git_odb* database();

  const Repository& repository_;
  const Git& git_;
  std::string directory_;
  std::once_flag opened_;
  std::shared_ptr<git_odb> database_;
};

}  // namespace fixwright
