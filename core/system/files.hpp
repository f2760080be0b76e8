#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/strings.hpp"
#include "core/system/paths.hpp"

// These functions access files. On failure they throw an `Error` that names the path and the cause.
namespace fixwright {

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  void close();

private:
  int number_;
};

enum class FileKind { missing, regular, directory, link, other };
enum class Links { keep, follow };

struct FileInfo {
  FileKind kind = FileKind::missing;
  unsigned permissions = 0;
  std::uint64_t size = 0;
  std::uint64_t inode = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;  ///< The inode's change time. Unlike `modified_ns`, a rename updates it.

  bool executable() const { return (permissions & 0100U) != 0; }
  bool operator==(const FileInfo&) const = default;
};

FileInfo file_info(const std::string& path, Links links = Links::keep);
/// Looks up `path` relative to an open directory, which saves the system from resolving the directory's path again.
FileInfo file_info(const Descriptor& directory, const std::string& path);
/// Does the same for each of `paths`, on several threads if there are many.
std::vector<FileInfo> file_infos(const std::string& directory, const Strings& paths);
inline bool exists(const std::string& path) {
  return file_info(path).kind != FileKind::missing;
}

inline constexpr std::uint64_t no_size_limit = UINT64_MAX;
/// The spare capacity that `read_all` leaves after a file's bytes, so that the JSON parser need not copy them.
inline constexpr std::size_t parser_padding = 128;

/// Returns nothing if the file does not exist. Throws if the file is larger than `limit`.
std::optional<std::string> read_file(const std::string& path, std::uint64_t limit = no_size_limit);
/// Reads to the end of the input. `name` is used in error messages.
std::string read_all(int descriptor, const std::string& name, std::uint64_t limit = no_size_limit);
/// Returns fewer than `size` bytes at the end of the file, and none if `file` is not open.
std::string read_at(const Descriptor& file, std::uint64_t offset, std::size_t size, const std::string& name);
std::string read_link(const std::string& path);

/// Returns the sorted names of the entries, or none if the directory does not exist.
Strings list_directory(const std::string& path);

enum class Flush { later, now };

/// Writes a new file, and creates its directories. An existing file or link at `path` is unlinked first, so the write
/// never goes through a link.
void write_file(const std::string& path, std::string_view bytes, unsigned permissions = 0666,
                Flush flush = Flush::later);

/// Replaces a file atomically: readers see either the old bytes or the new bytes.
void replace_file(const std::string& path, std::string_view bytes, Flush flush = Flush::later);
/// Appends all of `bytes`. If the write fails, the file is truncated to its old size.
void append_file(const std::string& path, std::string_view bytes);
void write_all(int descriptor, std::string_view bytes, const std::string& name);

void set_modified(const std::string& path, std::int64_t time_ns);
void rename_file(const std::string& from, const std::string& to);
void make_link(const std::string& target, const std::string& path);
void make_directories(const std::string& path);

/// Removes a file or a whole directory, and ignores failures. Links are not followed.
void remove_path(const std::string& path) noexcept;

/// Throws an `Error` for the system call that has just failed, with the cause from `errno`.
[[noreturn]] void fail_on_file(std::string_view action, const std::string& path);

}  // namespace fixwright
