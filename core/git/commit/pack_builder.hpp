#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/git/objects.hpp"

namespace fixwright {

/// Collects objects in memory, and writes them as one pack with its index.
///
///     PackBuilder pack(repository);
///     pack.add(ObjectType::blob, "a.c", first);   // This version is stored whole.
///     pack.add(ObjectType::blob, "a.c", second);  // This one is a delta: copy a prefix, insert, copy a suffix.
///     pack.flush();                               // Writes objects/pack/pack-HASH.pack and pack-HASH.idx.
///
/// A version of a file or directory usually differs from the previous one in a single range. So the delta needs no
/// search, and only about one version in fifty is compressed whole. libgit2's pack builder is slower, because it
/// searches for deltas and hashes every object again.
class PackBuilder : public ObjectSink {
public:
  explicit PackBuilder(const Repository& repository) : repository_(repository) {}

  ObjectId add(ObjectType type, const std::string& path, const Text& content) override;
  void flush() override;

private:
  struct Object {
    std::string id;  ///< Raw bytes, not hexadecimal.
    ObjectType type;
    Text data;         ///< The content, or a delta from `base`.
    std::size_t base;  ///< An index into `objects_`.
    int depth;         ///< The length of the delta chain, which is 0 for a whole object.
  };
  struct Version {
    Text content;
    std::size_t object;  ///< An index into `objects_`.
  };

  const Repository& repository_;
  std::vector<Object> objects_;
  std::unordered_map<std::string, std::size_t> index_by_id_;
  /// The base for each path's next delta. A directory's key has a slash appended.
  std::unordered_map<std::string, Version> latest_by_path_;
};

}  // namespace fixwright
