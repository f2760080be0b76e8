#include "core/workspace/committed_files.hpp"

#include "core/git/objects.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

const std::map<std::string, CommittedFiles::Item>& CommittedFiles::items_in(const std::string& directory) {
  const auto [cached, is_new] = directories_.try_emplace(directory);
  if (!is_new || (!directory.empty() && !is_directory(directory))) return cached->second;
  // This fails before the first commit, and the listing is then empty.
  const auto listing =
      repository_.git().attempt({"ls-tree", "-z", directory.empty() ? revision_ : item_at(directory).id});
  for (const auto& row : nul_separated(listing.out)) {
    // A row is "MODE TYPE ID\tNAME".
    const auto tab = row.find('\t');
    const auto fields = split_copies(row.substr(0, tab), ' ');
    cached->second[row.substr(tab + 1)] = {fields.at(1), fields.at(2)};
  }
  return cached->second;
}

CommittedFiles::Item CommittedFiles::item_at(const std::string& path) {
  const auto& items = items_in(parent_of(path));
  const auto found = items.find(std::string(name_of(path)));
  return found == items.end() ? Item() : found->second;
}

Strings CommittedFiles::names_in(const std::string& directory) {
  Strings names;
  for (const auto& [name, item] : items_in(directory)) names.push_back(name);
  return names;
}

bool CommittedFiles::is_directory(const std::string& path) {
  return item_at(path).type == "tree";
}

bool CommittedFiles::is_file(const std::string& path) {
  return item_at(path).type == "blob";
}

std::optional<std::string> CommittedFiles::differing_text(const std::string& path) {
  if (!is_file(path)) return std::nullopt;
  const auto file = join_path(repository_.root(), path);
  const auto kind = file_info(file).kind;
  std::optional<std::string> working;
  if (kind == FileKind::link) working = read_link(file);
  if (kind == FileKind::regular) working = read_file(file);
  const auto id = item_at(path).id;
  if (working && object_id(repository_.hash_kind(), ObjectType::blob, Text(*working)) == id) return std::nullopt;
  auto committed = repository_.git().output({"cat-file", "blob", id});
  if (working && with_lf(*working) == with_lf(committed)) return std::nullopt;
  return committed;
}

}  // namespace fixwright
