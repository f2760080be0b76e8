#pragma once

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
  EntryChanges entries;
  /// Each file that a hook left other than the patch had it, with what the commit holds.
  std::map<std::string, FileText> rewritten;
};

struct CommitRequest {
  const Head& parent;
  const Patch& patch;
  /// The mode of each file of the patch that exists afterwards.
  const std::map<std::string, Mode>& modes;
  const std::string& message;
};

/// A way to make commits out of sight. Neither way touches a ref, the index or a file of the user's.
class CommitRoute {
public:
  virtual ~CommitRoute() = default;
  virtual Result<Commit> commit(const CommitRequest& request) = 0;
  /// Puts the commits after `base` up to `tip` into the user's object database.
  virtual void store(const ObjectId& base, const ObjectId& tip) = 0;
};

/// Whether only real `git commit` makes the commit that this user would get: hooks, signing and the like.
bool needs_real_git(const Repository& repository);

enum class Storage : std::uint8_t { loose, pack };

/// Builds the objects itself, and runs no `git commit`.
std::unique_ptr<CommitRoute> memory_route(const Repository& repository, Objects& objects, WorktreeFilter& form,
                                          Identity identity, Storage storage);

/// Runs `git commit` in a scratch checkout, so that hooks never see the user's work.
std::unique_ptr<CommitRoute> scratch_route(const Repository& repository, WorktreeFilter& form, Checkout& checkout,
                                           std::stop_token stop);

}  // namespace fixwright
