#include "core/git/index_file.hpp"

#include <algorithm>

#include "core/base/strings.hpp"
#include "core/system/platform.hpp"

// The layout is that of gitformat-index(5).
namespace fixwright {
namespace {

constexpr std::size_t index_header_size = 12;
constexpr std::size_t extension_header_size = 8;

/// An entry's fields, by their offsets.
enum IndexField : std::uint8_t {
  changed_field = 0,
  modified_field = 8,
  device_field = 16,
  inode_field = 20,
  mode_field = 24,
  user_field = 28,
  group_field = 32,
  size_field = 36,
  id_field = 40
};

constexpr std::uint32_t assume_unchanged_flag = 0x8000;
constexpr std::uint32_t extended_flag = 0x4000;
constexpr std::uint32_t stage_flags = 0x3000;
constexpr std::uint32_t skip_worktree_flag = 0x4000;  // This is one of the extended flags.

/// Moves one directory of the TREE extension and its subdirectories from `in` to `out`. The directories that contain
/// `path` lose their cached ids.
void copy_directories(std::string_view& in, std::string& out, const std::string& parent, std::string_view path,
                      std::size_t id_size) {
  const std::string name(in.substr(0, in.find('\0')));
  const auto space = in.find(' ', name.size());
  const auto counts_end = in.find('\n', space) + 1;
  const auto size = counts_end + (in.at(name.size() + 1) == '-' ? 0 : id_size);
  const auto inner_count = in.substr(space, counts_end - space);
  const auto directory = name.empty() ? name : parent + name + '/';
  path.starts_with(directory) ? out.append(name).append(1, '\0').append("-1").append(inner_count)
                              : out.append(in.substr(0, size));
  in = in.substr(size);
  for (auto left = parse_integer(trim(inner_count)).value_or(0); left > 0; --left)
    copy_directories(in, out, directory, path, id_size);
}

}  // namespace

std::optional<IndexFile> IndexFile::parse(std::string bytes, HashKind kind) {
  IndexFile file(std::move(bytes), kind);
  if (file.bytes_.size() < index_header_size + file.id_size() || !file.bytes_.starts_with("DIRC")) return std::nullopt;
  if (const auto version = file.number_at(4); version != 2 && version != 3) return std::nullopt;
  const auto end = file.bytes_.size() - file.id_size();
  auto at = index_header_size;
  for (auto left = file.number_at(8); left > 0; --left) {
    if (at + id_field + file.id_size() + 4 > end) return std::nullopt;
    file.offsets_.push_back(at);
    at += (file.path_start(at) - at + file.path_at(at).size() + 8) / 8 * 8;
  }
  file.entries_end_ = at;
  while (at + extension_header_size <= end) {
    // An extension is optional only if its name starts with a capital letter.
    if (file.bytes_[at] < 'A' || file.bytes_[at] > 'Z') return std::nullopt;
    at += extension_header_size + file.number_at(at + 4);
  }
  return at == end ? std::optional(std::move(file)) : std::nullopt;
}

std::uint32_t IndexFile::number_at(std::size_t offset, std::size_t size) const {
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < size; ++i) number = number << 8U | static_cast<unsigned char>(bytes_[offset + i]);
  return number;
}

std::uint32_t IndexFile::flags_at(std::size_t offset) const {
  return number_at(offset + id_field + id_size(), 2);
}

std::size_t IndexFile::path_start(std::size_t offset) const {
  return offset + id_field + id_size() + ((flags_at(offset) & extended_flag) != 0 ? 4 : 2);
}

std::string_view IndexFile::path(std::size_t entry) const {
  return path_at(offsets_[entry]);
}

unsigned IndexFile::mode(std::size_t entry) const {
  return number_at(offsets_[entry] + mode_field);
}

std::string_view IndexFile::id(std::size_t entry) const {
  return std::string_view(bytes_).substr(offsets_[entry] + id_field, id_size());
}

bool IndexFile::is_unmerged(std::size_t entry) const {
  return (flags_at(offsets_[entry]) & stage_flags) != 0;
}

bool IndexFile::skips_worktree(std::size_t entry) const {
  const auto offset = offsets_[entry];
  return (flags_at(offset) & extended_flag) != 0 && (number_at(path_start(offset) - 2, 2) & skip_worktree_flag) != 0;
}

bool IndexFile::assumes_unchanged(std::size_t entry) const {
  return (flags_at(offsets_[entry]) & assume_unchanged_flag) != 0;
}

std::vector<std::size_t>::const_iterator IndexFile::first_from(std::string_view path) const {
  return std::ranges::lower_bound(offsets_, path, {}, [&](std::size_t offset) { return path_at(offset); });
}

std::optional<std::size_t> IndexFile::find(std::string_view path) const {
  const auto found = first_from(path);
  if (found == offsets_.end() || path_at(*found) != path) return std::nullopt;
  return found - offsets_.begin();
}

bool IndexFile::has_directory(const std::string& path) const {
  const auto found = first_from(path + '/');
  return found != offsets_.end() && path_at(*found).starts_with(path + '/');
}

void IndexFile::set_number(std::size_t offset, std::uint32_t number) {
  for (std::size_t i = 0; i < 4; ++i) bytes_[offset + i] = static_cast<char>(number >> (24 - 8 * i));
}

void IndexFile::set_id(std::size_t entry, std::string_view id) {
  bytes_.replace(offsets_[entry] + id_field, id_size(), id);
  std::string directories;
  for (auto at = entries_end_; at < bytes_.size() - id_size(); at += extension_header_size + number_at(at + 4)) {
    auto content = std::string_view(bytes_).substr(at + extension_header_size, number_at(at + 4));
    if (bytes_.compare(at, 4, "TREE") == 0) copy_directories(content, directories, {}, path(entry), id_size());
  }
  bytes_.resize(entries_end_);
  if (!directories.empty()) {
    bytes_.append("TREEsize").append(directories);
    set_number(entries_end_ + 4, static_cast<std::uint32_t>(directories.size()));
  }
  bytes_.append(id_size(), '\0');
}

void IndexFile::set_status(std::size_t entry, const struct stat& status) {
  const auto set = [&](std::size_t field, auto value) {
    set_number(offsets_[entry] + field, static_cast<std::uint32_t>(value));
  };
  const auto times = platform::times_of(status);
  set(changed_field, times.changed.tv_sec);
  set(changed_field + 4, times.changed.tv_nsec);
  set(modified_field, times.modified.tv_sec);
  set(modified_field + 4, times.modified.tv_nsec);
  set(device_field, status.st_dev);
  set(inode_field, status.st_ino);
  set(user_field, status.st_uid);
  set(group_field, status.st_gid);
  set(size_field, status.st_size);
}

const std::string& IndexFile::finish() {
  const auto end = bytes_.size() - id_size();
  bytes_.replace(end, id_size(), secure_hash(kind_, {std::string_view(bytes_).substr(0, end)}));
  return bytes_;
}

}  // namespace fixwright
