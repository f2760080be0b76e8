#include <fmt/core.h>

#include <cstdlib>

#include "core/base/clock.hpp"
#include "core/git/commit/commit_route.hpp"
#include "core/git/commit/pack_builder.hpp"
#include "core/git/commit/tree_editor.hpp"

namespace fixwright {
namespace {

/// Replaces the time in "NAME <ADDRESS> SECONDS ZONE", unless the user has set it with `date_variable`.
std::string with_current_time(const std::string& signature, const char* date_variable) {
  const char* date = std::getenv(date_variable);
  if (date != nullptr && *date != '\0') return signature;
  return fmt::format("{} {}{}", signature.substr(0, signature.rfind('>') + 1), now_ms() / 1000,
                     signature.substr(signature.rfind(' ')));
}

class MemoryRoute : public CommitRoute {
public:
  MemoryRoute(const Repository& repository, Objects& objects, WorktreeFilter& filter, Identity identity,
              Storage storage)
      : objects_(objects),
        filter_(filter),
        identity_(std::move(identity)),
        pack_(repository),
        sink_(storage == Storage::pack ? static_cast<ObjectSink&>(pack_) : objects) {}

  Result<Commit> commit(const CommitRequest& request) override {
    if (!trees_ || request.parent.commit != last_commit_) start_from(request.parent.commit);
    Commit commit;
    for (const auto& [path, file] : request.patch) {
      auto& entry = commit.entries[path];
      if (!file.after) continue;
      const auto blob = sink_.add(ObjectType::blob, path, filter_.blob_of(path, *file.after));
      entry = Entry{request.modes.at(path), blob};
    }
    const Text content(fmt::format("tree {}\nparent {}\nauthor {}\ncommitter {}\n\n{}", trees_->update(commit.entries),
                                   request.parent.commit, with_current_time(identity_.author, "GIT_AUTHOR_DATE"),
                                   with_current_time(identity_.committer, "GIT_COMMITTER_DATE"), request.message));
    commit.id = sink_.add(ObjectType::commit, {}, content);
    last_commit_ = commit.id;
    return commit;
  }

  void store(const ObjectId& /*base*/, const ObjectId& /*tip*/) override { sink_.flush(); }

private:
  /// Restarts the tree editor at `parent`. That commit may still be in the sink, which cannot be read until it is
  /// flushed.
  void start_from(const ObjectId& parent) {
    sink_.flush();
    trees_.emplace(objects_, sink_, objects_.tree_of(parent));
  }

  Objects& objects_;
  WorktreeFilter& filter_;
  Identity identity_;
  PackBuilder pack_;
  ObjectSink& sink_;
  std::optional<TreeEditor> trees_;
  ObjectId last_commit_;
};

}  // namespace

std::unique_ptr<CommitRoute> memory_route(const Repository& repository, Objects& objects, WorktreeFilter& filter,
                                          Identity identity, Storage storage) {
  return std::make_unique<MemoryRoute>(repository, objects, filter, std::move(identity), storage);
}

}  // namespace fixwright
