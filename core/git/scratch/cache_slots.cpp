#include "core/git/scratch/cache_slots.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdio>

#include "core/base/clock.hpp"
#include "core/base/digest.hpp"
#include "core/system/file_lock.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

constexpr std::int64_t max_unused_ns = std::int64_t{30} * 24 * 3600 * 1'000'000'000;
constexpr std::string_view discarded_prefix = "discarded-";

std::string cache_root() {
  return user_directory("XDG_CACHE_HOME", ".cache");
}

/// This lock keeps a slot from being discarded just as another process begins to use it.
FileLock lock_cache_slots() {
  return FileLock::wait_for(join_path(cache_root(), "lock"));
}

bool is_work_tree_directory(const std::string& name) {
  return name.size() == Digest().hex().size() && name.find_first_not_of("0123456789abcdef") == std::string::npos &&
         file_info(join_path(cache_root(), name)).kind == FileKind::directory;
}

/// Renames the unused slots, which is quick, and returns the paths that can be removed without the lock.
Strings discard_unused_slots(const std::string& directory) {
  Strings discarded;
  for (const auto& name : list_directory(directory)) {
    const auto slot = join_path(directory, name);
    const auto info = file_info(slot);
    if (info.kind != FileKind::directory) continue;
    if (name.starts_with(discarded_prefix)) {
      discarded.push_back(slot);
    } else if (now_ns() - info.modified_ns > max_unused_ns) {
      const auto renamed = fmt::format("{}/{}{}-{}", directory, discarded_prefix, now_ns(), name);
      if (::rename(slot.c_str(), renamed.c_str()) == 0) discarded.push_back(renamed);
    }
  }
  return discarded;
}

void remove_if_without_slots(const std::string& directory) {
  const auto lock = lock_cache_slots();
  for (const auto& name : list_directory(directory)) {
    if (file_info(join_path(directory, name)).kind == FileKind::directory) return;
  }
  remove_path(directory);
}

}  // namespace

std::string use_cache_slot(const Repository& real, const std::string& name) {
  const auto directory = join_path(cache_root(), Digest().add(real.git_dir()).hex());
  const auto lock = lock_cache_slots();
  make_directories(directory);
  ::chmod(directory.c_str(), 0700);
  auto slot = join_path(real_path(directory), name);
  make_directories(slot);
  set_modified(slot, now_ns());
  return slot;
}

void remove_unused_cache_slots() {
  Strings discarded;
  {
    const auto lock = lock_cache_slots();
    for (const auto& name : list_directory(cache_root())) {
      if (!is_work_tree_directory(name)) continue;
      for (auto& slot : discard_unused_slots(join_path(cache_root(), name))) discarded.push_back(std::move(slot));
    }
  }
  for (const auto& slot : discarded) {
    remove_path(slot);
    remove_if_without_slots(parent_of(slot));
  }
}

}  // namespace fixwright
