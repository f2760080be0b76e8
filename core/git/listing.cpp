#include "core/git/listing.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/base/files.hpp"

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
    visit(split(record.substr(0, tab), ' '), record.substr(tab + 1));
  }
}

std::uint64_t index_digest(const Repository& repository) {
  return Digest().add(read_file(repository.index_file()).value_or("")).value();
}

}  // namespace

void Listing::add(std::string_view path, std::string_view mode, std::string_view id) {
  listed_->try_emplace(std::string(path), Entry{parse_mode(mode), std::string(id)});
}

Listing Listing::of_commit(const Git& git, const ObjectId& commit) {
  Listing listing;
  if (commit.empty()) return listing;
  for_each_record(git.output({"ls-tree", "-r", "-z", commit}),
                  [&](const auto& fields, auto path) { listing.add(path, fields.at(0), fields.at(2)); });
  return listing;
}

std::optional<Entry> Listing::find(const std::string& path) const {
  if (const auto changed = changes_.find(path); changed != changes_.end()) return changed->second;
  const auto found = listed_->find(path);
  return found == listed_->end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::pair<std::string_view, Entry>> Listing::entries() const {
  std::vector<std::pair<std::string_view, Entry>> all;
  for (const auto& [path, entry] : *listed_) {
    if (!changes_.contains(path)) all.emplace_back(path, entry);
  }
  for (const auto& [path, entry] : changes_) {
    if (entry) all.emplace_back(path, *entry);
  }
  return all;
}

bool Listing::has_folder(const std::string& path) const {
  const auto prefix = path + '/';
  const auto is_in_it = [&](const auto& entry) { return entry.first.starts_with(prefix) && find(entry.first); };
  return std::ranges::any_of(*listed_, is_in_it) || std::ranges::any_of(changes_, is_in_it);
}

IndexListing IndexListing::read(const Repository& repository) {
  IndexListing index;
  const auto before = index_digest(repository);
  for_each_record(repository.git().output({"ls-files", "--stage", "-v", "-z"}), [&](const auto& fields, auto path) {
    index.add(path, fields.at(1), fields.at(2));
    if (fields.at(3) != "0") index.unmerged_path_ = path;
    if (fields[0] != "H") index.tags_->try_emplace(std::string(path), fields[0][0]);
  });
  if (index_digest(repository) == before) index.file_digest_ = before;
  return index;
}

bool IndexListing::is_current(const Repository& repository) const {
  return file_digest_ == index_digest(repository);
}

bool IndexListing::skips_worktree(const std::string& path) const {
  const auto tag = tags_->find(path);
  return tag != tags_->end() && std::toupper(tag->second) == 'S';
}

bool IndexListing::assumes_unchanged(const std::string& path) const {
  const auto tag = tags_->find(path);
  return tag != tags_->end() && std::islower(tag->second) != 0;
}

EntryChanges parse_raw_diff(std::string_view output) {
  EntryChanges changes;
  const auto records = split(output, '\0');
  for (std::size_t i = 0; i + 1 < records.size(); ++i) {
    if (!records[i].starts_with(':')) continue;
    const auto fields = split(records[i], ' ');
    auto& entry = changes[std::string(records[++i])];
    if (fields.at(4) != "D") entry = Entry{parse_mode(fields[1]), std::string(fields[3])};
  }
  return changes;
}

}  // namespace fixwright
