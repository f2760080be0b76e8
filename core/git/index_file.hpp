#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/digest.hpp"

namespace fixwright {

/// git's index file in its plain form: version 2 or 3, neither split nor sparse. Any other form is left to git. In a
/// large repository, having git or libgit2 list and refresh the index costs more than all the rest of a fix.
class IndexFile {
public:
  static std::optional<IndexFile> parse(std::string bytes, HashKind kind);

  /// The entries are sorted by path.
  std::size_t size() const { return offsets_.size(); }
  std::string_view path(std::size_t entry) const;
  unsigned mode(std::size_t entry) const;
  /// Returns the object id as raw bytes.
  std::string_view id(std::size_t entry) const;
  bool is_unmerged(std::size_t entry) const;
  bool skips_worktree(std::size_t entry) const;
  bool assumes_unchanged(std::size_t entry) const;
  std::optional<std::size_t> find(std::string_view path) const;
  bool has_directory(const std::string& path) const;

  /// Records that the file with this status has the entry's content. This is the only change that we make to a user's
  /// index ourselves.
  void set_status(std::size_t entry, const struct stat& status);
  /// Stages other content for the entry. It drops all extensions except the cached ids of unaffected directories.
  void set_id(std::size_t entry, std::string_view id);
  /// Returns the whole file, with a new checksum.
  const std::string& finish();

private:
  IndexFile(std::string bytes, HashKind kind) : bytes_(std::move(bytes)), kind_(kind) {}

  std::size_t id_size() const { return kind_ == HashKind::sha1 ? 20 : 32; }
  std::uint32_t number_at(std::size_t offset, std::size_t size = 4) const;
  std::uint32_t flags_at(std::size_t offset) const;
  std::size_t path_start(std::size_t offset) const;
  void set_number(std::size_t offset, std::uint32_t number);
  std::vector<std::size_t>::const_iterator first_from(std::string_view path) const;
  std::string_view path_at(std::size_t offset) const { return &bytes_[path_start(offset)]; }

  std::string bytes_;
  HashKind kind_;
  std::vector<std::size_t> offsets_;
  std::size_t entries_end_ = 0;
};

}  // namespace fixwright
