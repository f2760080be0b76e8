#pragma once

#include <memory>
#include <string>

#include "core/git/history.hpp"
#include "core/git/listing.hpp"
#include "core/git/recent_history.hpp"
#include "core/git/worktree_filter.hpp"
#include "core/model/destination.hpp"
#include "core/state/ledger.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// The state of the repository: HEAD, the index, the working files and the ledger. Each part is read once and is never
/// refreshed, so repeated questions get the same answer. To see later changes, make a new `RepoState`:
///
///     const RepoState state(workspace);
///     state.disk_text("a.c");               // Reads the file.
///     // ... The user saves a.c ...
///     state.disk_text("a.c");               // Still returns the text that was read first.
///     state.read_again().disk_text("a.c");  // Returns the saved text.
///
/// A working file is read when it is first requested, so the state is not an atomic snapshot. Copies share their
/// caches. Any thread may use a `RepoState`, except through `objects` and `filter`.
class RepoState {
public:
  /// Starts listing HEAD and the index in the background. Without a repository, both listings are empty.
  explicit RepoState(std::shared_ptr<const Workspace> workspace);

  const Workspace& workspace() const;
  const std::string& root() const { return workspace().root; }

  const Head& head() const;
  /// Returns the files of HEAD.
  const Listing& committed() const;
  const IndexListing& index() const;
  const Ledger& ledger() const;
  const RecentHistory& recent_history() const;
  /// Returns the id of HEAD's blob for `path`, or an empty id if there is none.
  ObjectId committed_id(const std::string& path) const { return committed().find(path).value_or(Entry()).id; }
  /// Returns the path of the submodule that contains `path`, or an empty string if none does.
  std::string submodule_of(const std::string& path) const;

  /// Returns the files that are modified, staged, deleted or untracked.
  const Strings& uncommitted_files() const;
  /// Starts listing those files in the background. Calling this is optional, and only saves time.
  void prefetch_uncommitted_files() const;
  /// Takes that list from `earlier`, since git would look at every file again. It then lacks the files that have
  /// been changed since.
  void reuse_uncommitted_files(const RepoState& earlier) const;

  const FileText& disk_text(const std::string& path) const;
  /// These four functions return a blob as working text (see `WorktreeFilter`). They return nothing for a missing file,
  /// a symbolic link or a submodule.
  const FileText& head_text(const std::string& path) const;
  FileText index_text(const std::string& path) const;
  FileText text_at(const ObjectId& commit, const std::string& path) const;
  FileText text_of(const std::string& path, const std::optional<Entry>& entry) const;

  /// Reads the git attributes of files that are about to be requested. Calling this is optional, and only saves time.
  void prefetch_attributes(const Strings& paths) const;
  /// Like `prefetch_attributes`, but also reads and hashes the working files, on several threads.
  void read_ahead(const Strings& paths) const;

  /// Returns the version of a file whose `Text::id` is `id`, if `keep` stored it or git has it.
  FileText stored_text(const std::string& id) const;
  /// Stores a version of the file at `path`, so that a later run can find it.
  void keep(const std::string& path, const Text& text) const;

  /// These two objects are for making commits, and exist only in a repository. They are not locked, so no other thread
  /// may use this state at the same time.
  Objects& objects() const;
  WorktreeFilter& filter() const;

  /// Returns a new state that reads everything again.
  RepoState read_again() const;
  /// Returns a state in which `disk_text` gives the text of `layer`, as if that layer were checked out.
  RepoState viewing(Layer layer) const;
  Layer viewed_layer() const { return viewed_; }
  /// Returns a state with the same HEAD and index, which reads the working files and the ledger again.
  RepoState with_current_disk() const { return after(head().commit, {}, {}); }
  /// Returns this state if the index is unchanged, and otherwise a state with the same HEAD and the current index.
  RepoState with_current_index() const;
  /// Returns the state after we have published `commit`, which made the changes `committed` to HEAD and `staged` to the
  /// index. This is quicker than listing both again.
  RepoState after(const ObjectId& commit, const EntryChanges& committed, const EntryChanges& staged) const;

private:
  struct Shared;
  struct Listings;
  struct Cache;

  explicit RepoState(std::shared_ptr<Shared> shared);
  RepoState(std::shared_ptr<Shared> shared, Listings listings);

  /// Returns the file on disk, even in a state that views another layer.
  const FileText& working_file(const std::string& path) const;

  std::shared_ptr<Shared> shared_;
  std::shared_ptr<Cache> cache_;
  Layer viewed_ = Layer::working;
};

}  // namespace fixwright
