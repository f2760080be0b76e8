#include "core/exec/linux.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <map>

// posix_spawn rather than Boost.Process 1.81, which forks (slow beside a large report), has no process groups,
// and reports a signal as if it were an exit status.
namespace fixwright {
namespace {

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers;
  for (auto& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t leading_number(std::string_view text) {
  pid_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// 0 if the process has gone.
pid_t parent_of_process(const std::string& id) {
  const Descriptor file(::open(("/proc/" + id + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> block{};
  const auto count = ::read(file.get(), block.data(), block.size());
  // "id (name) state parent", where the name may hold anything.
  const std::string_view line(block.data(), count > 0 ? static_cast<std::size_t>(count) : 0);
  const auto name_end = line.rfind(')');
  return name_end == std::string_view::npos ? 0 : leading_number(line.substr(std::min(name_end + 4, line.size())));
}

}  // namespace

pid_t launch(Launch what) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, what.in, STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, what.out, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, what.err, STDERR_FILENO);
  if (what.extra >= 0) ::posix_spawn_file_actions_adddup2(&actions, what.extra, extra_descriptor);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, extra_descriptor + (what.extra >= 0 ? 1 : 0));
  if (!what.folder.empty()) ::posix_spawn_file_actions_addchdir_np(&actions, what.folder.c_str());

  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  // In a session of its own, a child that opens the terminal gets an error and is not stopped for ever.
  const int session = what.own_session ? POSIX_SPAWN_SETSID : 0;
  ::posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | session));

  pid_t child = 0;
  const int error = ::posix_spawnp(&child, what.program.c_str(), &actions, &attributes,
                                   pointers_to(what.arguments).data(), pointers_to(what.variables).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? child : -error;
}

Descriptor file_in_memory(std::string_view bytes) {
  Descriptor file(::memfd_create("input", MFD_CLOEXEC));
  if (!file) fail_on_file("open", "a child's input");
  write_all(file.get(), bytes, "a child's input");
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

Descriptor ending_of(pid_t child) {
  return Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
}

Descriptor endings_of_children() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  return Descriptor(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
}

std::optional<std::string> own_program() {
  constexpr const char* path = "/proc/self/exe";
  return ::access(path, X_OK) == 0 ? std::optional<std::string>(path) : std::nullopt;
}

void adopt_orphans(const char* name) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_NAME, name);
}

std::vector<pid_t> descendants() {
  std::multimap<pid_t, pid_t> children;
  for (const auto& name : list_folder("/proc")) {
    if (const auto id = leading_number(name); id > 0) children.emplace(parent_of_process(name), id);
  }
  std::vector<pid_t> found{::getpid()};
  for (std::size_t i = 0; i < found.size(); ++i) {
    while (const auto child = children.extract(found[i])) found.push_back(child.mapped());
  }
  std::erase(found, ::getpid());
  return found;
}

}  // namespace fixwright
