#include "core/git/commit/fast_staging.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/git/commit/tree_editor.hpp"
#include "core/git/working_file.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// Computes the ids of objects without storing them.
class IdOnlySink : public ObjectSink {
public:
  explicit IdOnlySink(HashKind kind) : kind_(kind) {}
  ObjectId add(ObjectType type, const std::string& /*lineage*/, const Text& content) override {
    return object_id(kind_, type, content);
  }
  void flush() override {}

private:
  HashKind kind_;
};

}  // namespace

FastStaging::FastStaging(const Repository& real, WorktreeFilter& filter, const Git& scratch)
    : real_(real), filter_(filter), root_(scratch.directory()), objects_(real, scratch, root_ + "/.git/objects") {}

bool FastStaging::stage(const CommitRequest& request) {
  staged_.clear();
  const auto index_file = root_ + "/.git/index";
  index_ = IndexFile::parse(read_file(index_file).value_or(""), real_.hash_kind());
  const auto is_plain = [&](const auto& each) {
    const auto& [path, file] = each;
    const auto entry = index_->find(path);
    return entry && file.after && index_->mode(*entry) == static_cast<unsigned>(request.modes.at(path)) &&
           !contains(file.after->view(), "\r") && !filter_.is_filtered(path);
  };
  if (!index_ || real_.config_flag("core.sparsecheckout") || !std::ranges::all_of(request.patch, is_plain))
    return false;

  for (const auto& [path, file] : request.patch) {
    const auto target = join_path(root_, path);
    const Entry entry{request.modes.at(path), objects_.add(ObjectType::blob, path, file.after.value())};
    write_file(target, file.after.value().view(), entry.mode == Mode::executable ? 0777 : 0666);
    struct stat status {};
    if (::lstat(target.c_str(), &status) != 0) fail_on_file("read", target);
    const auto position = index_->find(path).value();
    index_->set_id(position, from_hex(entry.id));
    index_->set_status(position, status);
    staged_[path] = entry;
  }
  write_file(index_file, index_->finish());
  staged_ns_ = file_info(index_file).changed_ns;
  // git hashes each file that is as new as the index again, though we know that none has changed. A later time prevents
  // that. It is safe, because git writes the index again with the true time before any hook runs.
  set_modified(index_file, staged_ns_ + 1'000'000'000);
  return true;
}

std::optional<Commit> FastStaging::commit_as_staged(const CommitRequest& request) {
  const auto& parent = request.parent;
  const auto content_of = [&](std::string_view name) {
    return std::string(trim(read_file(join_path(root_ + "/.git", name)).value_or("")));
  };
  if (staged_.empty() || (!parent.branch.empty() && content_of("HEAD") != "ref: " + parent.branch)) return std::nullopt;
  auto id = content_of(parent.branch.empty() ? "HEAD" : parent.branch);
  const auto made = id.size() == parent.commit.size() ? objects_.find(ObjectType::commit, id) : std::nullopt;
  if (!made) return std::nullopt;

  const auto old_tree = objects_.tree_of(parent.commit);
  IdOnlySink sink(real_.hash_kind());
  const auto tree = ObjectId(TreeEditor(objects_, sink, old_tree).update(staged_));
  if (tree == old_tree || !made->view().starts_with(fmt::format("tree {}\nparent {}\nauthor ", tree, parent.commit)))
    return std::nullopt;
  return Commit{std::move(id), staged_, {}};
}

bool FastStaging::is_as_staged(std::size_t entry, const FileInfo& info) const {
  const auto& index = index_.value();
  if (info.kind == FileKind::missing || info.kind == FileKind::directory) return false;
  // Every change to a file sets its change time, and no program can set that time back.
  if (info.changed_ns < staged_ns_) return true;
  const auto text = read_working_file(root_, std::string(index.path(entry)));
  return text && index.mode(entry) == static_cast<unsigned>(info.executable() ? Mode::executable : Mode::file) &&
         object_id(real_.hash_kind(), ObjectType::blob, *text) == to_hex(index.id(entry));
}

bool FastStaging::holds_only_tracked(const std::string& directory) const {
  if (file_info(join_path(root_, directory)).changed_ns < staged_ns_) return true;
  return std::ranges::all_of(list_directory(join_path(root_, directory)), [&](const std::string& name) {
    const auto path = join_path(directory, name);
    return path == ".git" || index_.value().find(path) || index_.value().has_directory(path);
  });
}

bool FastStaging::is_untouched() const {
  const auto& index = index_.value();
  Strings paths;
  for (std::size_t entry = 0; entry < index.size(); ++entry) paths.emplace_back(index.path(entry));
  const auto infos = file_infos(root_, paths);
  for (std::size_t entry = 0; entry < index.size(); ++entry) {
    if (!is_as_staged(entry, infos[entry])) return false;
  }
  return holds_only_tracked("") &&
         std::ranges::all_of(directories_of(paths), [&](const std::string& each) { return holds_only_tracked(each); });
}

}  // namespace fixwright
