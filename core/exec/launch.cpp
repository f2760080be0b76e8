#include "core/exec/launch.hpp"

#include <unistd.h>

#include <csignal>

#include "core/system/platform.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header

// We use posix_spawn because Boost.Process 1.81 forks (which is slow while a large report is in memory), has no process
// groups, and reports a signal as if it were an exit status.
namespace fixwright {
namespace {

std::vector<char*> null_terminated_pointers(Strings& strings) {
  std::vector<char*> pointers;
  for (auto& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

pid_t launch(Launch spec) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, spec.in, STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, spec.out, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, spec.err, STDERR_FILENO);
  if (spec.extra >= 0) ::posix_spawn_file_actions_adddup2(&actions, spec.extra, extra_descriptor);
  if (!spec.directory.empty()) ::posix_spawn_file_actions_addchdir_np(&actions, spec.directory.c_str());

  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  // In its own session, a child that opens the terminal gets an error. In a background process group it would be
  // stopped for ever.
  const int session = spec.own_session ? POSIX_SPAWN_SETSID : 0;
  ::posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | session));

  pid_t child = 0;
  const int error =
      platform::spawn(child, spec.program.c_str(), actions, attributes, null_terminated_pointers(spec.arguments).data(),
                      null_terminated_pointers(spec.variables).data(), extra_descriptor + (spec.extra >= 0 ? 1 : 0));
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? child : -error;
}

Descriptor file_holding(std::string_view bytes) {
  auto file = platform::open_anonymous_file();
  if (!file) fail_on_file("open", "a child's input");
  write_all(file.get(), bytes, "a child's input");
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

Strings own_variables() {
  Strings variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  return variables;
}

}  // namespace fixwright
