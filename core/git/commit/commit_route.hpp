#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "core/git/scratch/checkout.hpp"
#include "core/git/worktree_filter.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// A commit that no branch points at yet.
struct Commit {
  ObjectId id;
  EntryChanges entries;  ///< How the commit differs from its parent.
  /// The files that a hook made differ from the patch, each with the working text that the commit has for it.
  std::map<std::string, FileText> rewritten;
};

struct CommitRequest {
  const Head& parent;
  const Patch& patch;
  /// The mode of each file in the patch, except for removed files.
  const std::map<std::string, Mode>& modes;
  const std::string& message;
  /// Returns the paragraph to add to the message if a hook has changed these files.
  std::function<std::string(const Strings& paths)> describe_rewrite;
};

/// A way to create commits without publishing them. No route changes the user's refs, index or working files.
class CommitRoute {
public:
  virtual ~CommitRoute() = default;
  virtual Result<Commit> commit(const CommitRequest& request) = 0;
  /// Ensures that the commits in `base..tip` are in the user's object database.
  virtual void store(const ObjectId& base, const ObjectId& tip) = 0;
};

/// Returns whether commits need a real `git commit`, because commit hooks must run, or the repository signs commits,
/// sets a commit encoding or is shared.
bool needs_real_git(const Repository& repository, bool skips_hooks);

/// How the memory route stores new objects.
enum class Storage : std::uint8_t { loose, pack };

/// Returns a route that builds the objects in this process, without `git commit`.
std::unique_ptr<CommitRoute> memory_route(const Repository& repository, Objects& objects, WorktreeFilter& filter,
                                          Identity identity, Storage storage);

/// Returns a route that runs `git commit` in a scratch checkout, so that hooks never see the user's uncommitted work.
std::unique_ptr<CommitRoute> scratch_route(const Repository& repository, WorktreeFilter& filter, Checkout& checkout,
                                           bool skips_hooks, std::stop_token stop);

}  // namespace fixwright
