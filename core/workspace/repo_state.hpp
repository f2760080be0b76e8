#pragma once

#include <memory>
#include <string>

#include "core/git/history.hpp"
#include "core/git/listing.hpp"
#include "core/git/recent_history.hpp"
#include "core/git/worktree_filter.hpp"
#include "core/state/ledger.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// HEAD, the index, the working files and the ledger at one moment. Each part is read once, when it is first asked for,
/// and is never refreshed: a later moment is another value. Copies share all, and any thread may ask.
class RepoState {
public:
  /// git lists the files while the caller goes on. Without a repository there is only the disk.
  explicit RepoState(std::shared_ptr<const Workspace> workspace);

  const Workspace& workspace() const;
  const std::string& root() const { return workspace().root; }

  const Head& head() const;
  const Listing& committed() const;
  const IndexListing& index() const;
  const Ledger& ledger() const;
  const RecentHistory& recent_history() const;
  /// HEAD's blob for the path; empty if there is none.
  ObjectId committed_id(const std::string& path) const { return committed().find(path).value_or(Entry()).id; }
  /// The submodule that holds `path`; empty if none does.
  std::string submodule_of(const std::string& path) const;

  const FileText& disk_text(const std::string& path) const;
  /// Checkout form makes sense of regular files only, so these are empty for links and submodules.
  const FileText& head_text(const std::string& path) const;
  FileText index_text(const std::string& path) const;
  FileText text_at(const ObjectId& commit, const std::string& path) const;
  FileText text_of(const std::string& path, const std::optional<Entry>& entry) const;

  /// Only a speed-up, for files that are about to be asked for.
  void expect(const Strings& paths) const;
  /// The same, and reads and hashes the working files on several threads.
  void read_ahead(const Strings& paths) const;

  /// Earlier versions of files, by `Text::id`.
  FileText kept_text(const std::string& id) const;
  void keep(const std::string& path, const Text& text) const;

  /// For making commits, on one thread and while no other uses this state. They need a repository.
  Objects& objects() const;
  WorktreeFilter& filter() const;

  /// All of it as it is now.
  RepoState read_again() const;
  /// The same HEAD and index, with the working files and the ledger as they are now.
  RepoState with_disk_now() const { return after(head().commit, {}, {}); }
  /// This state, with the index as it is now.
  RepoState with_index_now() const;
  /// After a publication of our own, which spares listing everything again.
  RepoState after(const ObjectId& commit, const EntryChanges& committed, const EntryChanges& staged) const;

private:
  struct Stores;
  struct Listings;
  struct Moment;

  explicit RepoState(std::shared_ptr<Stores> stores);
  RepoState(std::shared_ptr<Stores> stores, Listings listings);

  std::shared_ptr<Stores> stores_;
  std::shared_ptr<Moment> moment_;
};

}  // namespace fixwright
