#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/clonefile.h>
#endif

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>

#include "core/system/platform.hpp"
#include "core/system/platform/process_tree.hpp"

namespace fixwright::platform {
namespace {

/// This mutex is held while a descriptor is opened or a child is started, so that no child inherits a descriptor before
/// `spawn` has set its close-on-exec flag.
std::mutex& descriptor_mutex() {
  static std::mutex mutex;
  return mutex;
}

Pipe open_ends(const auto& open) {
  const std::scoped_lock lock(descriptor_mutex());
  std::array<int, 2> ends{};
  return open(ends.data()) == 0 ? Pipe{Descriptor(ends[0]), Descriptor(ends[1])} : Pipe{Descriptor(), Descriptor()};
}

/// Returns the name of an environment variable that identifies our descendants, even after their parent has exited.
std::string descendant_variable() {
  return fmt::format("FIXWRIGHT_SUPERVISOR_{}", ::getpid());
}

}  // namespace

FileTimes times_of(const struct stat& status) {
#ifdef __APPLE__
  return {status.st_mtimespec, status.st_ctimespec};
#else
  return {status.st_mtim, status.st_ctim};
#endif
}

bool exchange_files(const std::string& /*one*/, const std::string& /*other*/) {
  return false;
}

bool clone_file([[maybe_unused]] const Descriptor& source, [[maybe_unused]] const std::string& path) {
#ifdef __APPLE__
  return ::fclonefileat(source.get(), AT_FDCWD, path.c_str(), 0) == 0;
#else
  return false;
#endif
}

void prepare_pages(char* /*start*/, std::size_t /*size*/) {}

Pipe open_pipe() {
  return open_ends([](int* ends) { return ::pipe(ends); });
}

Pipe open_socket_pair() {
  return open_ends([](int* ends) { return ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends); });
}

Descriptor open_anonymous_file() {
  std::error_code no_directory;
  const auto directory = std::filesystem::temp_directory_path(no_directory);
  auto path = join_path(no_directory ? "/tmp" : directory.string(), "fixwright-XXXXXX");
  const std::scoped_lock lock(descriptor_mutex());
  Descriptor file(::mkstemp(path.data()));
  if (file) ::unlink(path.c_str());
  return file;
}

int spawn(pid_t& child, const char* program, posix_spawn_file_actions_t& actions, const posix_spawnattr_t& attributes,
          char** arguments, char** variables, int first_closed) {
  const std::scoped_lock lock(descriptor_mutex());
  for (const auto& name : list_directory("/dev/fd")) {
    if (const auto number = static_cast<int>(parse_integer(name).value_or(0)); number >= std::min(first_closed, 3))
      ::fcntl(number, F_SETFD, FD_CLOEXEC);
  }
  return ::posix_spawnp(&child, program, &actions, &attributes, arguments, variables);
}

Descriptor exit_notifier_for(pid_t /*child*/) {
  return Descriptor();
}

Descriptor child_exit_notifier() {
  return Descriptor();
}

std::optional<std::string> own_program(const std::string& called) {
  const auto path = contains(called, "/") ? called : find_program(called);
  return path ? std::optional(real_path(join_path(current_directory(), *path))) : std::nullopt;
}

std::optional<std::string> keep_track_of_orphans(const char* /*name*/) {
  return descendant_variable() + "=1";
}

std::vector<pid_t> descendants() {
  // The option `e` makes ps print each process's environment after its command.
  // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): a constant command
  const std::unique_ptr<FILE, int (*)(FILE*)> ps(::popen("exec ps axeww -o pid= -o ppid= -o command=", "r"), ::pclose);
  const auto table = ps ? read_all(::fileno(ps.get()), "the output of ps") : "";
  const auto variable = ' ' + descendant_variable() + '=';
  std::multimap<pid_t, pid_t> children;
  for (const auto padded : split(table, '\n')) {
    const auto row = trim(padded);
    const auto id = leading_id(row);
    const auto parent = leading_id(trim(row.substr(std::min(row.find(' '), row.size()))));
    if (id > 0) children.emplace(contains(row, variable) ? ::getpid() : parent, id);
  }
  return descendants_among(std::move(children));
}

}  // namespace fixwright::platform
