#include "core/git/objects.hpp"

#include <git2/errors.h>
#include <git2/global.h>
#include <git2/odb.h>

#include "core/base/error.hpp"
#include "core/system/disk_space.hpp"

namespace fixwright {

std::string_view name(ObjectType type) {
  if (type == ObjectType::blob) return "blob";
  return type == ObjectType::tree ? "tree" : "commit";
}

ObjectId object_id(HashKind kind, ObjectType type, const Text& content) {
  if (kind == HashKind::sha1 && type == ObjectType::blob) return content.id();
  return to_hex(secure_hash(kind, {fmt::format("{} {}{}", name(type), content.size(), '\0'), content.view()}));
}

git_odb* Objects::database() {
  std::call_once(opened_, [&] {
    // libgit2 would not give new objects the permissions of a shared repository.
    if (repository_.hash_kind() != HashKind::sha1 || !repository_.config_value("core.sharedrepository").empty()) return;
    static const bool is_initialised = ::git_libgit2_init() > 0;
    git_odb* database = nullptr;
    if (is_initialised && ::git_odb_open(&database, directory_.c_str()) == 0) database_.reset(database, ::git_odb_free);
  });
  return database_.get();
}

std::optional<Text> Objects::find(ObjectType type, const ObjectId& id) {
  git_oid binary;
  git_odb_object* object = nullptr;
  if (database() != nullptr && ::git_oid_fromstr(&binary, id.c_str()) == 0 &&
      ::git_odb_read(&object, database(), &binary) == 0) {
    const std::unique_ptr<git_odb_object, void (*)(git_odb_object*)> owned(object, ::git_odb_object_free);
    return Text(std::string(static_cast<const char*>(::git_odb_object_data(object)), ::git_odb_object_size(object)));
  }
  auto printed = git_.attempt({"cat-file", std::string(name(type)), id});
  return printed.ok() ? std::optional(Text(std::move(printed.out))) : std::nullopt;
}

Text Objects::read(ObjectType type, const ObjectId& id) {
  auto content = find(type, id);
  if (!content) fail("the {} {} is missing from the repository. Run `git fsck`.", name(type), id);
  return *content;
}

ObjectId Objects::tree_of(const ObjectId& commit) {
  return ObjectId(read(ObjectType::commit, commit).view().substr(std::string_view("tree ").size(), commit.size()));
}

ObjectId Objects::add(ObjectType type, const std::string& /*path*/, const Text& content) {
  if (database() == nullptr) {
    return git_.line({"hash-object", "-w", "--stdin", "--no-filters", "-t", std::string(name(type))},
                     std::string(content.view()));
  }
  git_oid id;
  if (::git_odb_write(&id, database(), content.view().data(), content.size(), static_cast<git_object_t>(type)) != 0) {
    fail_if_disk_is_full(directory_);
    const auto* error = ::git_error_last();
    fail("cannot write to {}: {}", directory_, error != nullptr ? error->message : "libgit2 failed");
  }
  return ::git_oid_tostr_s(&id);
}

}  // namespace fixwright
