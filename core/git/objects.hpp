#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/git/repository.hpp"
#include "core/text/text.hpp"

struct git_odb;

namespace fixwright {

/// Numbered as in pack files.
enum class ObjectType : std::uint8_t { commit = 1, tree = 2, blob = 3 };

std::string_view name(ObjectType type);
ObjectId object_id(HashKind kind, ObjectType type, const Text& content);

/// Where the objects of new commits go.
class ObjectSink {
public:
  virtual ~ObjectSink() = default;
  /// Objects with the same `lineage` are successive versions of one file or directory.
  virtual ObjectId add(ObjectType type, const std::string& lineage, const Text& content) = 0;
  /// Makes all that was added readable to git.
  virtual void flush() = 0;
};

/// The repository's object database: through libgit2, or through `git` for what libgit2 cannot do (SHA-256, and
/// objects that a partial clone has yet to fetch). As a sink it writes loose objects.
class Objects : public ObjectSink {
public:
  explicit Objects(const Repository& repository) : Objects(repository, repository.git(), repository.objects_dir()) {}
  /// Those of a scratch copy of `repository`.
  Objects(const Repository& repository, const Git& git, std::string directory)
      : repository_(repository), git_(git), directory_(std::move(directory)) {}

  std::optional<Text> find(ObjectType type, const ObjectId& id);
  Text read(ObjectType type, const ObjectId& id);
  ObjectId tree_of(const ObjectId& commit);

  ObjectId add(ObjectType type, const std::string& lineage, const Text& content) override;
  void flush() override {}

private:
  /// Null if libgit2 cannot open it. Opened on first use, since starting libgit2 takes longer than many whole runs.
  git_odb* database();

  const Repository& repository_;
  const Git& git_;
  std::string directory_;
  std::once_flag opened_;
  std::shared_ptr<git_odb> database_;
};

}  // namespace fixwright
