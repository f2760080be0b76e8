#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/git/objects.hpp"

namespace fixwright {

/// Gathers objects in memory and stores them as one pack with its index.
///
/// Each version of a file or directory differs from the one before in one stretch, so its delta needs no search, and
/// only one version in fifty is compressed whole. libgit2's pack builder searches, and then hashes everything again.
class PackBuilder : public ObjectSink {
public:
  explicit PackBuilder(const Repository& repository) : repository_(repository) {}

  ObjectId add(ObjectType type, const std::string& lineage, const Text& content) override;
  void flush() override;

private:
  struct Object {
    std::string id;  ///< Raw.
    ObjectType type;
    Text data;  ///< The content, or a delta from `base`.
    std::size_t base;
    int depth;  ///< 0 for a whole object.
  };
  struct Version {
    Text content;
    std::size_t object;
  };

  const Repository& repository_;
  std::vector<Object> objects_;
  std::unordered_map<std::string, std::size_t> by_id_;
  std::unordered_map<std::string, Version> latest_;
};

}  // namespace fixwright
