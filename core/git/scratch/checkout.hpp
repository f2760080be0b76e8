#pragma once

#include <stop_token>
#include <string>

#include "core/config/config.hpp"
#include "core/exec/consent.hpp"
#include "core/git/listing.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// A scratch checkout: a private copy of the repository in the user's cache directory, where hooks, checks and fixers
/// run. It is kept between runs, with its ignored files, so that builds in it are incremental.
class Checkout {
public:
  /// The slot in which a branch's base is scanned. It has a lock of its own, beside its directory.
  static constexpr std::size_t base_slot = SIZE_MAX;

  /// `shared` is the result of `find_shared`. Each `slot` is a separate checkout. The caller holds the run lock.
  /// What is shared below one of `projects` is on the PATH of that project's commands only.
  Checkout(Consent consent, const Repository& real, std::size_t slot, Strings shared, std::string setup,
           std::stop_token stop, Strings projects = {});

  const Git& git() const { return git_; }
  const std::string& directory() const { return git_.directory(); }

  /// Makes it `head` and nothing else, apart from ignored files. The first time, also links and sets up.
  void reset(const Head& head);
  /// Whether the index and the files are known to be just as the new commit has them, apart from ignored files.
  /// With `files_are_clean`, only the index is looked at.
  bool is_clean_after_commit(bool files_are_clean = false) const;
  /// After a commit that left it clean. If the next `reset` is to that commit, it has no file to restore.
  void note_clean_at(ObjectId commit) { clean_at_ = std::move(commit); }
  /// Writes and stages the results of `patch`.
  void stage(const Patch& patch) const;

  /// From now on, this ends its commands. `setup` is not ended by it, since the next use needs that too.
  void stop_commands_with(std::stop_token stop) { stop_ = std::move(stop); }
  /// A user's command that runs here, in its `cwd`, with the shared tools first on its PATH. `files` are from the top.
  Command shell(const NamedCommand& named, const Strings& files = {}) const;
  Environment environment(const std::string& cwd = {}) const;

  ObjectId staged_tree() const;
  /// All that differs from `tree` now, staged, committed or neither.
  EntryChanges changes_since(const ObjectId& tree) const;
  /// After `changes_since`: those with edits of their own, which it cannot hold.
  Strings changed_submodules() const;

private:
  void check_out(const Head& head);
  void set_up();

  Consent consent_;
  const Repository& real_;
  Git git_;
  Strings shared_;
  std::string setup_;
  std::stop_token stop_;
  Strings projects_;
  std::stop_token setup_stop_ = stop_;
  ObjectId clean_at_;
  bool created_ = false;
  bool ready_ = false;
};

}  // namespace fixwright
