#include "core/system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <future>
#include <tuple>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/system/platform.hpp"

namespace fixwright {
namespace fs = std::filesystem;
namespace {

FileKind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileKind::regular;
  if (S_ISDIR(mode)) return FileKind::directory;
  return S_ISLNK(mode) ? FileKind::link : FileKind::other;
}

std::int64_t nanoseconds(const timespec& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

Descriptor open_for_writing(const std::string& path, int flags, unsigned permissions) {
  const auto open = [&] {
    return Descriptor(::open(path.c_str(), flags | O_WRONLY | O_CREAT | O_CLOEXEC, permissions));
  };
  auto file = open();
  if (!file && errno == ENOENT) {
    make_directories(parent_of(path));
    file = open();
  }
  if (!file) fail_on_file("write", path);
  return file;
}

FileInfo info_at(int directory, const std::string& path, Links links) {
  struct stat status {};
  if (::fstatat(directory, path.c_str(), &status, links == Links::follow ? 0 : AT_SYMLINK_NOFOLLOW) != 0) return {};
  const auto times = platform::times_of(status);
  return {kind_of(status.st_mode), status.st_mode & 07777U,     static_cast<std::uint64_t>(status.st_size),
          status.st_ino,           nanoseconds(times.modified), nanoseconds(times.changed)};
}

}  // namespace

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

void fail_on_file(std::string_view action, const std::string& path) {
  fail("cannot {} {}: {}", action, path, std::generic_category().message(errno));
}

FileInfo file_info(const std::string& path, Links links) {
  return info_at(AT_FDCWD, path, links);
}

FileInfo file_info(const Descriptor& directory, const std::string& path) {
  return info_at(directory.get(), path, Links::keep);
}

std::vector<FileInfo> file_infos(const std::string& directory, const Strings& paths) {
  constexpr std::size_t block_size = 64;
  const Descriptor start(::open(directory.c_str(), O_RDONLY | O_CLOEXEC));
  std::vector<FileInfo> infos(paths.size());
  for_each_index(paths.size() / block_size + 1, [&](std::size_t block) {
    const auto end = std::min(paths.size(), (block + 1) * block_size);
    for (auto i = block * block_size; i < end; ++i) infos[i] = file_info(start, paths[i]);
  });
  return infos;
}

std::string read_all(int descriptor, const std::string& name, std::uint64_t limit) {
  const auto check_size = [&](std::uint64_t size) {
    if (size > limit) fail("{} is larger than the limit of {} MiB. Make it smaller, or split it.", name, limit >> 20U);
  };
  std::string bytes;
  if (struct stat status{}; ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    check_size(static_cast<std::uint64_t>(status.st_size));
    bytes.reserve(static_cast<std::size_t>(status.st_size) + parser_padding);
  }
  // Getting new pages takes longer than filling them, so for a large file another thread does that meanwhile.
  constexpr std::size_t size_worth_a_thread = 4U << 20U;
  std::future<void> pages;
  if (bytes.capacity() >= size_worth_a_thread)
    pages = std::async(std::launch::async, platform::prepare_pages, bytes.data(), bytes.capacity());
  std::array<char, 131072> block;
  while (const auto count = ::read(descriptor, block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_on_file("read", name);
    bytes.append(block.data(), static_cast<std::size_t>(count));
    check_size(bytes.size());
  }
  return bytes;
}

std::optional<std::string> read_file(const std::string& path, std::uint64_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!file) fail_on_file("read", path);
  return read_all(file.get(), path, limit);
}

std::string read_at(const Descriptor& file, std::uint64_t offset, std::size_t size, const std::string& name) {
  std::string bytes(file ? size : 0, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const auto count = ::pread(file.get(), &bytes[done], size - done, static_cast<off_t>(offset + done));
    if (count < 0) fail_on_file("read", name);
    if (count == 0) bytes.resize(done);
    done += static_cast<std::size_t>(count);
  }
  return bytes;
}

std::string read_link(const std::string& path) {
  std::error_code ignored;
  return fs::read_symlink(path, ignored).string();
}

Strings list_directory(const std::string& path) {
  Strings names;
  std::error_code error;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator(); entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

void write_all(int descriptor, std::string_view bytes, const std::string& name) {
  // For a larger write Linux takes huge pages, which a virtual machine can be slow to supply.
  constexpr std::size_t max_write = 65536;
  while (!bytes.empty()) {
    const auto count = ::write(descriptor, bytes.data(), std::min(bytes.size(), max_write));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_on_file("write", name);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void write_file(const std::string& path, std::string_view bytes, unsigned permissions, Flush flush) {
  ::unlink(path.c_str());
  const auto file = open_for_writing(path, O_EXCL, permissions);
  try {
    write_all(file.get(), bytes, path);
    if (flush == Flush::now && ::fsync(file.get()) != 0) fail_on_file("write", path);
  } catch (const Error&) {
    ::unlink(path.c_str());
    throw;
  }
}

void replace_file(const std::string& path, std::string_view bytes, Flush flush) {
  static std::atomic<unsigned> temporary_count;
  const auto temporary = fmt::format("{}.{}-{}.tmp", path, ::getpid(), temporary_count++);
  write_file(temporary, bytes, 0666, flush);
  if (const auto old = file_info(path); old.kind == FileKind::regular) ::chmod(temporary.c_str(), old.permissions);
  try {
    rename_file(temporary, path);
  } catch (const Error&) {
    remove_path(temporary);
    throw;
  }
}

void append_file(const std::string& path, std::string_view bytes) {
  const auto file = open_for_writing(path, O_APPEND, 0666);
  const auto size = ::lseek(file.get(), 0, SEEK_END);
  try {
    write_all(file.get(), bytes, path);
  } catch (const Error&) {
    std::ignore = ::ftruncate(file.get(), size);
    throw;
  }
}

void set_modified(const std::string& path, std::int64_t time_ns) {
  const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {time_ns / 1'000'000'000, time_ns % 1'000'000'000}}};
  if (::utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) fail_on_file("set the time of", path);
}

void rename_file(const std::string& from, const std::string& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) fail_on_file("write", to);
}

void make_link(const std::string& target, const std::string& path) {
  if (::symlink(target.c_str(), path.c_str()) != 0) fail_on_file("make the link", path);
}

void make_directories(const std::string& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  if (error) fail("cannot make the directory {}: {}", path, error.message());
}

void remove_path(const std::string& path) noexcept {
  std::error_code ignored;
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) fs::remove_all(path, ignored);
}

}  // namespace fixwright
