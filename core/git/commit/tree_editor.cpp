#include "core/git/commit/tree_editor.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace fixwright {
namespace {

/// Returns the range of the entry for `name` in a raw tree, or the empty range where it should be inserted. git sorts a
/// directory as if its name ended in a slash, so the `name` of a directory must end in one.
Range find_entry(std::string_view tree, std::string_view name, std::size_t id_size) {
  for (std::size_t at = 0; at < tree.size();) {
    const auto space = tree.find(' ', at);
    const auto nul = tree.find('\0', space);
    if (nul == std::string_view::npos) fail("a tree in the repository is damaged. Run `git fsck`.");
    const auto entry_name = tree.substr(space + 1, nul - space - 1);
    const bool is_directory = tree[at] == '4' || tree[at] == '0';  // The mode is 40000, or 040000 from old tools.
    const auto end = nul + 1 + id_size;
    auto comparison = entry_name.compare(name.substr(0, entry_name.size()));
    if (comparison == 0) comparison = std::string_view(is_directory ? "/" : "").compare(name.substr(entry_name.size()));
    if (comparison == 0) return {at, end};
    if (comparison > 0) return {at, at};
    at = end;
  }
  return {tree.size(), tree.size()};
}

}  // namespace

const ObjectId& TreeEditor::update(const EntryChanges& changes) {
  std::vector<const EntryChanges::value_type*> sorted;
  for (const auto& change : changes) sorted.push_back(&change);
  root_ = update("", root_, sorted);
  return root_;
}

ObjectId TreeEditor::update(const std::string& directory, const ObjectId& id, Changes changes) {
  const auto id_size = root_.size() / 2;
  std::string tree;
  if (!id.empty()) {
    const auto written = written_.find(directory);
    tree = (written != written_.end() ? written->second : source_.read(ObjectType::tree, id)).view();
  }
  while (!changes.empty()) {
    const auto rest = std::string_view(changes[0]->first).substr(directory.size());
    const auto slash = rest.find('/');
    const auto name = rest.substr(0, slash == std::string_view::npos ? slash : slash + 1);
    const auto slot = find_entry(tree, name, id_size);
    auto entry = changes[0]->second;
    std::size_t count = 1;
    if (name.ends_with('/')) {
      const auto subdirectory = directory + std::string(name);
      while (count < changes.size() && changes[count]->first.starts_with(subdirectory)) ++count;
      const auto old_id =
          slot.empty() ? ObjectId() : to_hex(std::string_view(tree).substr(slot.end - id_size, id_size));
      const auto new_id = update(subdirectory, old_id, changes.first(count));
      entry = new_id.empty() ? std::nullopt : std::optional(Entry{Mode::directory, new_id});
    }
    std::string raw_entry;  // It stays empty for a removal.
    if (entry) {
      raw_entry = fmt::format("{:o} {}{}{}", static_cast<unsigned>(entry->mode), rest.substr(0, slash), '\0',
                              from_hex(entry->id));
    }
    tree.replace(slot.begin, slot.size(), raw_entry);
    changes = changes.subspan(count);
  }
  if (tree.empty() && !directory.empty()) return {};
  auto& content = written_[directory];
  content = Text(std::move(tree));
  return sink_.add(ObjectType::tree, directory, content);
}

}  // namespace fixwright
