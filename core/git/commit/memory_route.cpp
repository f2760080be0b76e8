#include <fmt/core.h>

#include "core/git/commit/commit_route.hpp"
#include "core/git/commit/pack_builder.hpp"
#include "core/git/commit/tree_editor.hpp"

namespace fixwright {
namespace {

class MemoryRoute : public CommitRoute {
public:
  MemoryRoute(const Repository& repository, Objects& objects, WorktreeFilter& form, Identity identity, Storage storage)
      : objects_(objects),
        form_(form),
        identity_(std::move(identity)),
        pack_(repository),
        sink_(storage == Storage::pack ? static_cast<ObjectSink&>(pack_) : objects) {}

  Result<Commit> commit(const CommitRequest& request) override {
    if (!trees_ || request.parent.commit != last_) start_from(request.parent.commit);
    Commit commit;
    for (const auto& [path, file] : request.patch) {
      auto& entry = commit.entries[path];
      if (file.after)
        entry = Entry{request.modes.at(path), sink_.add(ObjectType::blob, path, form_.blob_of(path, *file.after))};
    }
    const Text content(fmt::format("tree {}\nparent {}\nauthor {}\ncommitter {}\n\n{}", trees_->update(commit.entries),
                                   request.parent.commit, identity_.author, identity_.committer, request.message));
    last_ = commit.id = sink_.add(ObjectType::commit, {}, content);
    return commit;
  }

  void store(const ObjectId& /*base*/, const ObjectId& /*tip*/) override { sink_.flush(); }

private:
  void start_from(const ObjectId& parent) {
    sink_.flush();
    trees_.emplace(objects_, sink_, objects_.tree_of(parent));
  }

  Objects& objects_;
  WorktreeFilter& form_;
  Identity identity_;
  PackBuilder pack_;
  ObjectSink& sink_;
  std::optional<TreeEditor> trees_;
  ObjectId last_;
};

}  // namespace

std::unique_ptr<CommitRoute> memory_route(const Repository& repository, Objects& objects, WorktreeFilter& form,
                                          Identity identity, Storage storage) {
  return std::make_unique<MemoryRoute>(repository, objects, form, std::move(identity), storage);
}

}  // namespace fixwright
