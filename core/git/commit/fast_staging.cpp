#include "core/git/commit/fast_staging.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/git/commit/tree_editor.hpp"
#include "core/git/working_file.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// Gives objects their ids and keeps none.
class Naming : public ObjectSink {
public:
  explicit Naming(HashKind kind) : kind_(kind) {}
  ObjectId add(ObjectType type, const std::string& /*lineage*/, const Text& content) override {
    return object_id(kind_, type, content);
  }
  void flush() override {}

private:
  HashKind kind_;
};

}  // namespace

FastStaging::FastStaging(const Repository& real, WorktreeFilter& form, const Git& scratch)
    : real_(real), form_(form), top_(scratch.directory()), objects_(real, scratch, top_ + "/.git/objects") {}

bool FastStaging::stage(const CommitRequest& request) {
  staged_.clear();
  const auto index_file = top_ + "/.git/index";
  index_ = IndexFile::parse(read_file(index_file).value_or(""), real_.hash_kind());
  const auto is_plain = [&](const auto& each) {
    const auto& [path, file] = each;
    const auto entry = index_->find(path);
    return entry && file.after && index_->mode(*entry) == static_cast<unsigned>(request.modes.at(path)) &&
           !contains(file.after->view(), "\r") && !form_.is_filtered(path);
  };
  if (!index_ || real_.config_flag("core.sparsecheckout") || !std::ranges::all_of(request.patch, is_plain))
    return false;

  for (const auto& [path, file] : request.patch) {
    const auto target = join_path(top_, path);
    const Entry entry{request.modes.at(path), objects_.add(ObjectType::blob, path, file.after.value())};
    write_file(target, file.after.value().view(), entry.mode == Mode::executable ? 0777 : 0666);
    struct stat status {};
    if (::lstat(target.c_str(), &status) != 0) fail_on_file("read", target);
    const auto place = index_->find(path).value();
    index_->set_id(place, from_hex(entry.id));
    index_->set_status(place, status);
    staged_[path] = entry;
  }
  write_file(index_file, index_->finish());
  staged_ns_ = file_info(index_file).changed_ns;
  // git would hash each file of this second twice more, though we know that none has changed. It writes the index
  // anew, with the true time, before any hook can change one.
  set_modified(index_file, staged_ns_ + 1'000'000'000);
  return true;
}

std::optional<Commit> FastStaging::commit_as_staged(const CommitRequest& request) {
  const auto& parent = request.parent;
  const auto content_of = [&](std::string_view name) {
    return std::string(trim(read_file(join_path(top_ + "/.git", name)).value_or("")));
  };
  if (staged_.empty() || (!parent.branch.empty() && content_of("HEAD") != "ref: " + parent.branch)) return std::nullopt;
  auto id = content_of(parent.branch.empty() ? "HEAD" : parent.branch);
  const auto made = id.size() == parent.commit.size() ? objects_.find(ObjectType::commit, id) : std::nullopt;
  if (!made) return std::nullopt;

  const auto old_tree = objects_.tree_of(parent.commit);
  Naming naming(real_.hash_kind());
  const auto tree = ObjectId(TreeEditor(objects_, naming, old_tree).update(staged_));
  if (tree == old_tree || !made->view().starts_with(fmt::format("tree {}\nparent {}\nauthor ", tree, parent.commit)))
    return std::nullopt;
  return Commit{std::move(id), staged_, {}};
}

bool FastStaging::is_as_staged(const Descriptor& top, std::size_t entry) const {
  const auto& index = index_.value();
  const std::string path(index.path(entry));
  const auto info = file_info(top, path);
  if (info.kind == FileKind::missing || info.kind == FileKind::directory) return false;
  // Whatever touches a file sets this time, and nothing can set it back.
  if (info.changed_ns < staged_ns_) return true;
  const auto text = read_working_file(top_, path);
  return text && index.mode(entry) == static_cast<unsigned>(info.executable() ? Mode::executable : Mode::file) &&
         object_id(real_.hash_kind(), ObjectType::blob, *text) == to_hex(index.id(entry));
}

bool FastStaging::holds_only_tracked(const std::string& directory) const {
  if (file_info(join_path(top_, directory)).changed_ns < staged_ns_) return true;
  return std::ranges::all_of(list_directory(join_path(top_, directory)), [&](const std::string& name) {
    const auto path = join_path(directory, name);
    return path == ".git" || index_.value().find(path) || index_.value().has_directory(path);
  });
}

bool FastStaging::is_untouched() const {
  const auto& index = index_.value();
  const Descriptor top(::open(top_.c_str(), O_RDONLY | O_CLOEXEC));
  std::set<std::string> directories{""};
  for (std::size_t entry = 0; entry < index.size(); ++entry) {
    if (!is_as_staged(top, entry)) return false;
    auto directory = parent_of(index.path(entry));
    while (directories.insert(directory).second) directory = parent_of(directory);
  }
  return std::ranges::all_of(directories, [&](const std::string& directory) { return holds_only_tracked(directory); });
}

}  // namespace fixwright
