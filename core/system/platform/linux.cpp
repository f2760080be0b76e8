#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <memory>

#include "core/system/platform.hpp"
#include "core/system/platform/process_tree.hpp"

namespace fixwright::platform {
namespace {

/// Returns 0 if the process no longer exists.
pid_t parent_of_process(const std::string& id) {
  const Descriptor file(::open(("/proc/" + id + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> block{};
  const auto count = ::read(file.get(), block.data(), block.size());
  // The line reads "id (name) state parent", and the name may contain any character.
  const std::string_view line(block.data(), count > 0 ? static_cast<std::size_t>(count) : 0);
  const auto name_end = line.rfind(')');
  return name_end == std::string_view::npos ? 0 : leading_id(line.substr(std::min(name_end + 4, line.size())));
}

}  // namespace

FileTimes times_of(const struct stat& status) {
  return {status.st_mtim, status.st_ctim};
}

bool exchange_files(const std::string& one, const std::string& other) {
  return ::renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
}

bool clone_file(const Descriptor& source, const std::string& path) {
  const Descriptor target(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  return target && ::ioctl(target.get(), FICLONE, source.get()) == 0;
}

void prepare_pages(char* start, std::size_t size) {
  void* first_page = start;
  const auto page_size = static_cast<std::size_t>(::getpagesize());
  if (std::align(page_size, page_size, first_page, size) != nullptr) ::madvise(first_page, size, MADV_POPULATE_WRITE);
}

Pipe open_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return {Descriptor(), Descriptor()};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Pipe open_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return {Descriptor(), Descriptor()};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor open_anonymous_file() {
  return Descriptor(::memfd_create("input", MFD_CLOEXEC));
}

int spawn(pid_t& child, const char* program, posix_spawn_file_actions_t& actions, const posix_spawnattr_t& attributes,
          char** arguments, char** variables, int first_closed) {
  ::posix_spawn_file_actions_addclosefrom_np(&actions, first_closed);
  return ::posix_spawnp(&child, program, &actions, &attributes, arguments, variables);
}

Descriptor exit_notifier_for(pid_t child) {
  return Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
}

Descriptor child_exit_notifier() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  return Descriptor(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
}

std::optional<std::string> own_program(const std::string& /*called*/) {
  // This path works even after an update has replaced the executable.
  constexpr const char* path = "/proc/self/exe";
  return ::access(path, X_OK) == 0 ? std::optional<std::string>(path) : std::nullopt;
}

std::optional<std::string> keep_track_of_orphans(const char* name) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_NAME, name);
  return std::nullopt;
}

std::vector<pid_t> descendants() {
  std::multimap<pid_t, pid_t> children;
  for (const auto& name : list_directory("/proc")) {
    if (const auto id = leading_id(name); id > 0) children.emplace(parent_of_process(name), id);
  }
  return descendants_among(std::move(children));
}

}  // namespace fixwright::platform
