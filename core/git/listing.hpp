#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/git/repository.hpp"

namespace fixwright {

enum class Mode : unsigned {
  file = 0100644,
  executable = 0100755,
  link = 0120000,
  submodule = 0160000,
  directory = 040000
};

/// A file as a tree or the index records it.
struct Entry {
  Mode mode = Mode::file;
  ObjectId id;

  bool is_file() const { return mode != Mode::link && mode != Mode::submodule; }
  bool operator==(const Entry&) const = default;
};

/// The new entry for each changed path. `std::nullopt` means that the file is removed.
using EntryChanges = std::map<std::string, std::optional<Entry>>;

/// The files of a commit or of the index. A listing is immutable, and cheap to copy: it is a shared array of rows plus
/// a small map of changes that override them.
class Listing {
public:
  /// Lists the files of `commit`. An empty id gives an empty listing.
  static Listing of_commit(const Git& git, const ObjectId& commit);

  std::optional<Entry> find(const std::string& path) const;
  /// Returns all entries, unsorted. The paths are valid for as long as the listing is.
  std::vector<std::pair<std::string_view, Entry>> entries() const;
  /// Returns the number of entries, without regard to the changes.
  std::size_t approximate_size() const { return rows_->sorted.size(); }
  bool has_directory(const std::string& path) const;
  /// Returns a copy of `listing` with `changes` applied.
  template <std::derived_from<Listing> Kind>
  friend Kind updated(Kind listing, const EntryChanges& changes) {
    for (const auto& [path, entry] : changes) listing.changes_[path] = entry;
    return listing;
  }

protected:
  struct Row {
    std::string_view path;
    std::string_view id;
    Mode mode;
  };
  struct Rows {
    std::shared_ptr<const void> bytes;  ///< Owns the buffer that the rows point into.
    bool ids_are_hex = true;
    std::vector<Row> sorted;
  };

  Rows& rows() { return *rows_; }

private:
  Entry entry_of(const Row& row) const;
  std::vector<Row>::const_iterator lower_bound(std::string_view path) const;

  std::shared_ptr<Rows> rows_ = std::make_shared<Rows>();
  EntryChanges changes_;
};

/// The files of the index, with the flags that only the index has.
class IndexListing : public Listing {
public:
  static IndexListing read(const Repository& repository);
  /// Returns whether the index file is unchanged since it was listed.
  bool is_current(const Repository& repository) const;

  /// Lists the files of `commit`, which should be HEAD. It asks git how the commit differs from the index, which is
  /// much quicker than listing the whole commit.
  Listing of_head(const Repository& repository, const ObjectId& commit) const;

  /// Returns a path that has a merge conflict, or an empty string if none has.
  const std::string& unmerged_path() const { return unmerged_path_; }
  /// Returns whether the file has the skip-worktree bit, which a sparse checkout or the user may have set.
  bool skips_worktree(const std::string& path) const;
  bool assumes_unchanged(const std::string& path) const;

private:
  /// Parses the index file in this process. Returns false if `IndexFile` does not support its format.
  bool try_parse(std::string bytes, HashKind kind);
  void list_with_git(const Git& git);

  /// This is empty if the index file changed while it was being listed.
  std::optional<std::uint64_t> file_digest_;
  std::string unmerged_path_;
  /// The status letters of `git ls-files -v`, for the paths whose letter is not the usual `H`. `S` means skip-worktree,
  /// and lower case means assume-unchanged.
  using Tags = std::unordered_map<std::string, char>;
  std::shared_ptr<Tags> tags_ = std::make_shared<Tags>();
};

/// Parses the `--raw -z` output of git's diff commands, and returns the new entry of each path.
EntryChanges parse_raw_diff(std::string_view output);
/// Parses the output of `--diff-filter=R --name-status -z`, and maps each old path to its new one.
std::unordered_map<std::string, std::string> parse_renames(std::string_view output);

}  // namespace fixwright
