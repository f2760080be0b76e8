#include "core/git/listing.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/base/characters.hpp"
#include "core/git/index_file.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

Mode parse_mode(std::string_view octal) {
  unsigned mode = 0;
  std::from_chars(octal.data(), octal.data() + octal.size(), mode, 8);
  return static_cast<Mode>(mode);
}

/// Calls `visit` with the fields and the path of each "fields TAB path NUL" record.
void for_each_record(std::string_view output, auto visit) {
  for (const auto record : split(output, '\0')) {
    const auto tab = record.find('\t');
    auto rest = record.substr(0, tab);
    std::array<std::string_view, 4> fields;
    for (auto& field : fields) {
      field = rest.substr(0, rest.find(' '));
      rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    }
    visit(fields, record.substr(tab + 1));
  }
}

/// Returns a digest that changes when the index does. The file normally ends in its own checksum, so only that is read.
/// With `index.skipHash` the checksum is all zeros, and the whole file is hashed.
std::uint64_t index_digest(const Repository& repository) {
  constexpr std::size_t checksum_size = 20;
  const auto& path = repository.index_file();
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const auto size = std::max<std::uint64_t>(file_info(path, Links::follow).size, checksum_size);
  const auto checksum = read_at(file, size - checksum_size, checksum_size, path);
  const bool has_no_checksum = checksum.find_first_not_of('\0') == std::string::npos;
  return Digest().add(has_no_checksum ? read_file(path).value_or("") : checksum).value();
}

}  // namespace

Listing Listing::of_commit(const Git& git, const ObjectId& commit) {
  Listing listing;
  if (commit.empty()) return listing;
  const auto output = std::make_shared<const std::string>(git.output({"ls-tree", "-r", "-z", commit}));
  auto& sorted = listing.rows().sorted;
  listing.rows().bytes = output;
  for_each_record(*output, [&](const auto& fields, auto path) {
    sorted.push_back({path, fields[2], parse_mode(fields[0])});
  });
  // Some old tools wrote trees with unsorted entries.
  if (!std::ranges::is_sorted(sorted, {}, &Row::path)) std::ranges::stable_sort(sorted, {}, &Row::path);
  return listing;
}

Entry Listing::entry_of(const Row& row) const {
  return {row.mode, rows_->ids_are_hex ? ObjectId(row.id) : to_hex(row.id)};
}

std::vector<Listing::Row>::const_iterator Listing::lower_bound(std::string_view path) const {
  return std::ranges::lower_bound(rows_->sorted, path, {}, &Row::path);
}

std::optional<Entry> Listing::find(const std::string& path) const {
  if (const auto changed = changes_.find(path); changed != changes_.end()) return changed->second;
  const auto found = lower_bound(path);
  return found == rows_->sorted.end() || found->path != path ? std::nullopt : std::optional(entry_of(*found));
}

std::vector<std::pair<std::string_view, Entry>> Listing::entries() const {
  std::vector<std::pair<std::string_view, Entry>> all;
  for (const auto& row : rows_->sorted) {
    const bool is_another_merge_stage = !all.empty() && all.back().first == row.path;
    if (!is_another_merge_stage && (changes_.empty() || !changes_.contains(std::string(row.path))))
      all.emplace_back(row.path, entry_of(row));
  }
  for (const auto& [path, entry] : changes_) {
    if (entry) all.emplace_back(path, *entry);
  }
  return all;
}

bool Listing::has_directory(const std::string& path) const {
  const auto prefix = path + '/';
  for (auto row = lower_bound(prefix); row != rows_->sorted.end() && row->path.starts_with(prefix); ++row) {
    if (find(std::string(row->path))) return true;
  }
  for (auto change = changes_.lower_bound(prefix); change != changes_.end() && change->first.starts_with(prefix);
       ++change) {
    if (change->second) return true;
  }
  return false;
}

bool IndexListing::try_parse(std::string bytes, HashKind kind) {
  auto parsed = IndexFile::parse(std::move(bytes), kind);
  if (!parsed) return false;
  const auto file = std::make_shared<const IndexFile>(std::move(*parsed));
  rows() = {file, false, {}};
  rows().sorted.reserve(file->size());
  for (std::size_t i = 0; i < file->size(); ++i) {
    const auto path = file->path(i);
    rows().sorted.push_back({path, file->id(i), static_cast<Mode>(file->mode(i))});
    if (file->is_unmerged(i)) unmerged_path_ = path;
    if (file->assumes_unchanged(i)) tags_->try_emplace(std::string(path), file->skips_worktree(i) ? 's' : 'h');
    if (file->skips_worktree(i)) tags_->try_emplace(std::string(path), 'S');
  }
  return true;
}

void IndexListing::list_with_git(const Git& git) {
  const auto output = std::make_shared<const std::string>(git.output({"ls-files", "--stage", "-v", "-z"}));
  rows().bytes = output;
  for_each_record(*output, [&](const auto& fields, auto path) {
    rows().sorted.push_back({path, fields[2], parse_mode(fields[1])});
    if (fields[3] != "0") unmerged_path_ = path;
    if (fields[0] != "H") tags_->try_emplace(std::string(path), fields[0][0]);
  });
}

IndexListing IndexListing::read(const Repository& repository) {
  IndexListing index;
  const auto before = index_digest(repository);
  // In a sparse checkout git's flags also depend on which files exist on disk, so the index file is not enough.
  const bool is_parsed = !repository.config_flag("core.sparsecheckout") &&
                         index.try_parse(read_file(repository.index_file()).value_or(""), repository.hash_kind());
  if (!is_parsed) index.list_with_git(repository.git());
  if (index_digest(repository) == before) index.file_digest_ = before;
  return index;
}

Listing IndexListing::of_head(const Repository& repository, const ObjectId& commit) const {
  if (commit.empty() || !unmerged_path_.empty()) return of_commit(repository.git(), commit);
  const auto difference =
      repository.git().attempt({"-c", "core.fsmonitor=false", "diff-index", "--cached", "-R", "--raw", "-z",
                                "--no-renames", "--ita-visible-in-index", "--ignore-submodules=none", commit, "--"});
  if (!difference.ok() || !is_current(repository)) return of_commit(repository.git(), commit);
  return updated(static_cast<const Listing&>(*this), parse_raw_diff(difference.out));
}

bool IndexListing::is_current(const Repository& repository) const {
  return file_digest_ == index_digest(repository);
}

bool IndexListing::skips_worktree(const std::string& path) const {
  const auto tag = tags_->find(path);
  return tag != tags_->end() && (tag->second == 'S' || tag->second == 's');
}

bool IndexListing::assumes_unchanged(const std::string& path) const {
  const auto tag = tags_->find(path);
  return tag != tags_->end() && is_lower(tag->second);
}

EntryChanges parse_raw_diff(std::string_view output) {
  EntryChanges changes;
  const auto records = split(output, '\0');
  for (std::size_t i = 0; i + 1 < records.size(); ++i) {
    if (!records[i].starts_with(':')) continue;
    const auto fields = split(records[i], ' ');
    ++i;  // The path is a record of its own.
    auto& entry = changes[std::string(records[i])];
    if (fields.at(4) != "D") entry = Entry{parse_mode(fields[1]), std::string(fields[3])};
  }
  return changes;
}

std::unordered_map<std::string, std::string> parse_renames(std::string_view output) {
  const auto fields = nul_separated(output);
  std::unordered_map<std::string, std::string> renames;
  for (std::size_t i = 0; i + 2 < fields.size(); i += 3) renames.emplace(fields[i + 1], fields[i + 2]);
  return renames;
}

}  // namespace fixwright
