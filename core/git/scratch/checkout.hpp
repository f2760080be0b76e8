#pragma once

#include <atomic>
#include <stop_token>
#include <string>

#include "core/config/config.hpp"
#include "core/exec/consent.hpp"
#include "core/git/listing.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// A scratch checkout: a private copy of the repository in the user's cache directory, where hooks, checks and fixers
/// run. It is kept between runs, together with its ignored files, so that builds in it are incremental.
///
/// Every use starts with `reset`, which discards what the previous use changed:
///
///     checkout.reset(head);                               // The files are those of `head`.
///     checkout.stage(patch);                              // Applies a fix, and stages it.
///     const auto tree = checkout.staged_tree();
///     execute(checkout.shell(formatter, files));          // Runs a user's command on the result.
///     const auto changes = checkout.changes_since(tree);  // Returns what that command edited.
class Checkout {
public:
  /// The slot in which a branch's merge base is scanned. It is guarded by a lock file of its own, not by the run lock.
  static constexpr std::size_t base_slot = SIZE_MAX;
  /// The slot for a merge base that needs packages of its own. It is guarded by the lock of `base_slot`.
  static constexpr std::size_t own_packages_slot = SIZE_MAX - 1;
  /// The slot for a change that is scanned at the same time as its base. The same lock guards it.
  static constexpr std::size_t change_slot = SIZE_MAX - 2;
  /// The slot for a few files of a large repository. The same lock guards it.
  static constexpr std::size_t sparse_slot = SIZE_MAX - 3;

  /// Each `slot` is a separate checkout, and the caller must hold the lock for it. The `SharedCopy` must have been
  /// updated with `shared`. `setup` is the config's setup command. `projects` are the directories of a monorepo's
  /// projects: tools that are shared below one of them are on the PATH of that project's commands only.
  Checkout(Consent consent, const Repository& real, std::size_t slot, SharedFiles shared, std::string setup,
           std::stop_token stop, Strings projects = {});

  const Git& git() const { return git_; }
  const std::string& directory() const { return git_.directory(); }

  /// Makes the index and the files match `head`, and removes all other files that are not ignored. The first call also
  /// brings in the shared paths, and runs `setup` unless an earlier run has already done so.
  void reset(const Head& head);
  /// Returns whether the index and the files are known to match the commit that was just made, apart from ignored
  /// files. Pass `files_are_clean` if the files have been compared already.
  bool is_clean_after_commit(bool files_are_clean = false) const;
  /// Records that the checkout matches `commit`. If the next `reset` is to that commit, it only needs to set HEAD.
  /// That holds for a later run too, if no file has changed since.
  void note_clean_at(ObjectId commit);
  /// Writes the files as they are after `patch`, and stages them.
  void stage(const Patch& patch) const;
  /// Gives the files times by which a hook's cache can tell them from their earlier versions. Call this before and
  /// after `git commit`. For other commands, `shell` sees to it.
  void separate_versions(const Patch& staged);

  /// Makes `reset` keep the untracked files that the checkout has now. The tools in `tool_directories` are found in the
  /// same way as those in shared directories.
  void keep_untracked(Strings tool_directories);

  /// Makes the next `reset` bring in the shared paths again. Any thread may call this.
  void share_again() { must_share_again_ = true; }

  /// Sets the token that cancels later commands. `setup` keeps the constructor's token, because the next use of the
  /// checkout needs its result too.
  void stop_commands_with(std::stop_token stop) { stop_ = std::move(stop); }
  /// Builds a user's command to run in this checkout, in its `cwd`. `files` are relative to the repository root.
  /// Build it only when the files are in place, since this also sets their times as file_times.hpp describes.
  Command shell(const NamedCommand& named, const Strings& files = {}) const;
  /// Returns the environment for a command in `cwd`. It puts the shared tools first on the PATH, and keeps the command
  /// from using the user's sources or build caches in place of the checkout's.
  Environment environment(const std::string& cwd = {}) const;

  ObjectId staged_tree() const;
  /// Stages everything, and returns how the result differs from `tree`. Changes that a command committed are included.
  EntryChanges changes_since(const ObjectId& tree) const;
  /// Returns the submodules with uncommitted edits, which `changes_since` cannot represent. Call that function first.
  Strings changed_submodules() const;

private:
  std::string clean_record() const { return directory() + "/.git/fixwright/clean-at"; }
  bool was_left_clean_at(const ObjectId& commit) const;
  void check_out(const Head& head);
  void install_shared_paths() const;
  void run_setup_if_changed() const;
  void ignore_setup_output() const;
  /// Returns the shared tools' directories, each followed by a colon. Sets VIRTUAL_ENV if a virtualenv is shared.
  std::string activate_shared_tools(const std::string& cwd, Environment& variables) const;
  /// Makes the variables name the checkout's copies of the other virtualenvs, wherever they name the originals.
  void use_virtualenv_copies(Environment& variables) const;

  Consent consent_;
  const Repository& real_;
  Git git_;
  Strings shared_;
  Strings virtualenvs_;
  Strings tool_directories_ = shared_;
  std::string setup_;
  std::stop_token stop_;
  Strings projects_;
  std::stop_token setup_stop_ = stop_;
  ObjectId clean_at_;
  std::atomic<bool> must_share_again_ = false;
  bool has_restored_files_ = false;  ///< git may have written any file since the last `separate_versions`.
  bool created_ = false;             ///< This object has initialised the scratch repository.
  bool ready_ = false;               ///< The shared paths are installed, and `setup` has run.
};

}  // namespace fixwright
