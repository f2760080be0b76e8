#include "core/git/scratch/file_times.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/base/clock.hpp"
#include "core/git/index_file.hpp"
#include "core/git/scratch/scratch_repository.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr std::int64_t ns_per_second = 1'000'000'000;

struct FileVersion {
  std::int64_t modified_ns = 0;
  std::int64_t size = 0;
  std::string digest;

  std::int64_t second() const { return modified_ns / ns_per_second; }
  bool operator==(const FileVersion&) const = default;
};

/// The versions of a checkout's files that a file which is written from now on could be mistaken for.
class RecentVersions {
public:
  explicit RecentVersions(const std::string& directory)
      : directory_(directory),
        record_path_(directory + "/.git/fixwright/file-times"),
        record_(read_file(record_path_).value_or("")) {
    const auto fields = split(record_, '\0');
    for (std::size_t at = 0; at + 3 < fields.size(); at += 4) {
      versions_[std::string(fields[at])].push_back({parse_integer(fields[at + 1]).value_or(0),
                                                    parse_integer(fields[at + 2]).value_or(0),
                                                    std::string(fields[at + 3])});
    }
  }

  /// Records the file as it is now, and returns whether its time had to be moved.
  bool separate(const std::string& path, const FileInfo& info) {
    if (info.kind != FileKind::regular) return false;
    if (info.modified_ns / ns_per_second < current_second_ && !versions_.contains(path)) return false;
    const auto file = join_path(directory_, path);
    if (::access(file.c_str(), R_OK) != 0) return false;
    FileVersion version{info.modified_ns, static_cast<std::int64_t>(info.size),
                        Digest().add(read_file(file).value_or("")).hex()};
    auto& earlier = versions_[path];
    if (!earlier.empty()) move_past(earlier, version);
    if (earlier.empty() || earlier.back() != version) earlier.push_back(version);
    if (version.modified_ns == info.modified_ns) return false;
    set_modified(file, version.modified_ns);
    return true;
  }

  void save() const {
    Strings fields;
    for (const auto& [path, versions] : versions_) {
      // No later version can get a second before this one.
      const auto first_open_second = std::max(current_second_, versions.back().second());
      for (const auto& version : versions) {
        if (version.second() < first_open_second) continue;
        fields.insert(fields.end(),
                      {path, std::to_string(version.modified_ns), std::to_string(version.size), version.digest});
      }
    }
    if (const auto record = nul_terminated(fields); record != record_) write_file(record_path_, record);
  }

private:
  static void move_past(const std::vector<FileVersion>& earlier, FileVersion& version) {
    const auto& last = earlier.back();
    version.modified_ns = std::max(version.modified_ns, last.modified_ns + (last.digest == version.digest ? 0 : 1));
    const auto looks_the_same = [&](const FileVersion& other) {
      return other.second() == version.second() && other.size == version.size && other.digest != version.digest;
    };
    if (std::ranges::any_of(earlier, looks_the_same)) version.modified_ns = (version.second() + 1) * ns_per_second;
  }

  /// The clock that gives files their times runs a few milliseconds behind the one that we read.
  static constexpr std::int64_t file_clock_lag_ns = 50'000'000;

  std::string directory_;
  std::string record_path_;
  std::string record_;
  std::int64_t current_second_ = (now_ns() - file_clock_lag_ns) / ns_per_second;
  std::map<std::string, std::vector<FileVersion>> versions_;  ///< Each file's versions, from the oldest.
};

Strings paths_in_scratch_index(const Git& scratch, HashKind hash_kind) {
  auto bytes = read_file(scratch.directory() + "/.git/index");
  if (!bytes) return {};
  const auto index = IndexFile::parse(std::move(*bytes), hash_kind);
  if (!index) return nul_separated(scratch.attempt({"ls-files", "-z"}).out);
  Strings paths;
  for (std::size_t entry = 0; entry < index->size(); ++entry) paths.emplace_back(index->path(entry));
  return paths;
}

}  // namespace

void separate_all_versions(const Git& scratch, HashKind hash_kind) {
  const auto& directory = scratch.directory();
  if (file_info(directory + "/.git").kind != FileKind::directory) return;
  RecentVersions recent(directory);
  bool has_moved = false;
  const auto paths = paths_in_scratch_index(scratch, hash_kind);
  const auto infos = file_infos(directory, paths);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto& path = paths[i];
    const auto& info = infos[i];
    if (info.kind == FileKind::directory) separate_all_versions(scratch_git(join_path(directory, path)), hash_kind);
    if (recent.separate(path, info)) has_moved = true;
  }
  recent.save();
  // Without this, `git diff-files` would list the moved files as modified.
  if (has_moved) scratch.attempt({"update-index", "-q", "--ignore-submodules", "--refresh"});
}

void separate_versions_of(const Git& scratch, const Strings& paths) {
  RecentVersions recent(scratch.directory());
  for (const auto& path : paths) recent.separate(path, file_info(join_path(scratch.directory(), path)));
  recent.save();
}

bool is_unchanged_since(const Git& scratch, HashKind hash_kind, std::int64_t time_ns) {
  auto paths = paths_in_scratch_index(scratch, hash_kind);
  std::ranges::move(directories_of(paths), std::back_inserter(paths));
  paths.insert(paths.end(), {".", ".git/index"});
  // Every change sets a file's change time, and no program can set that time back.
  return std::ranges::all_of(file_infos(scratch.directory(), paths), [&](const FileInfo& info) {
    return info.kind != FileKind::missing && info.changed_ns <= time_ns;
  });
}

}  // namespace fixwright
