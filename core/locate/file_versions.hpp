#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "core/git/checkout_form.hpp"
#include "core/git/history.hpp"
#include "core/git/listing.hpp"

namespace fixwright {

/// The user's files as HEAD, the index and the disk have them. Each is read once, so that all who ask see one state.
class FileVersions {
public:
  /// Without a repository there is only the disk.
  FileVersions(std::string root, const Repository* repository, CheckoutForm* form);

  const Head& head() const { return head_; }
  const Listing& committed() const { return committed_; }
  const IndexListing& index() const { return index_; }
  /// HEAD's blob for the path; empty if there is none.
  ObjectId committed_id(const std::string& path) const { return committed_.find(path).value_or(Entry()).id; }
  /// The submodule that holds `path`; empty if none does.
  std::string submodule_of(const std::string& path) const;

  /// Only a speed-up, for files that are about to be asked for.
  void expect(const Strings& paths);

  /// The same for `disk_text` alone: reads and hashes them on several threads.
  void read_ahead(const Strings& paths);

  const FileText& disk_text(const std::string& path);
  /// Checkout form makes sense of regular files only, so these are empty for links and submodules.
  const FileText& head_text(const std::string& path);
  FileText index_text(const std::string& path);
  FileText text_at(const ObjectId& commit, const std::string& path);

  const PastVersions& past_versions();

  /// Lists the index again if it has changed.
  void reread_index();
  /// After a publication of our own, which spares listing everything again.
  void advance(const ObjectId& commit, const EntryChanges& committed, const EntryChanges& staged);
  void forget_disk() { disk_texts_.clear(); }

private:
  FileText text_of(const std::string& path, const std::optional<Entry>& entry);

  std::string root_;
  const Repository* repository_;
  CheckoutForm* form_;
  Head head_;
  Listing committed_;
  IndexListing index_;
  std::unordered_map<std::string, FileText> disk_texts_;
  std::unordered_map<std::string, FileText> head_texts_;
  std::unordered_map<ObjectId, Listing> earlier_;
  std::optional<PastVersions> past_versions_;
};

}  // namespace fixwright
