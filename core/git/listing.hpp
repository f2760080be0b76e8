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

/// By path. An empty value stands for a removal.
using EntryChanges = std::map<std::string, std::optional<Entry>>;

/// The files of a commit or of the index. It never changes, and copies share the bulk of it.
class Listing {
public:
  static Listing of_commit(const Git& git, const ObjectId& commit);

  std::optional<Entry> find(const std::string& path) const;
  /// In no order. The paths live as long as the listing.
  std::vector<std::pair<std::string_view, Entry>> entries() const;
  bool has_directory(const std::string& path) const;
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
    std::shared_ptr<const void> bytes;  ///< What the rows point into.
    bool ids_are_hex = true;
    std::vector<Row> sorted;
  };

  Rows& rows() { return *listed_; }

private:
  Entry entry_of(const Row& row) const;
  std::vector<Row>::const_iterator first_from(std::string_view path) const;

  std::shared_ptr<Rows> listed_ = std::make_shared<Rows>();
  EntryChanges changes_;
};

class IndexListing : public Listing {
public:
  static IndexListing read(const Repository& repository);
  /// Whether the index file is still the one that was listed.
  bool is_current(const Repository& repository) const;

  /// The files of `commit`. Asking how it differs from the index is much quicker than listing it.
  Listing of_head(const Repository& repository, const ObjectId& commit) const;

  /// A path with a merge conflict; empty if there is none.
  const std::string& unmerged_path() const { return unmerged_path_; }
  /// Outside a sparse checkout, or hidden from git by the user.
  bool skips_worktree(const std::string& path) const;
  bool assumes_unchanged(const std::string& path) const;

private:
  bool read_plain(std::string bytes, HashKind kind);
  void ask(const Git& git);

  std::optional<std::uint64_t> file_digest_;
  std::string unmerged_path_;
  using Tags = std::unordered_map<std::string, char>;
  std::shared_ptr<Tags> tags_ = std::make_shared<Tags>();
};

/// Reads the `--raw -z` output of git's diff commands: the new side of each path.
EntryChanges parse_raw_diff(std::string_view output);

}  // namespace fixwright
