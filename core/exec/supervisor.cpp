#include "core/exec/supervisor.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <tuple>

#include "core/base/clock.hpp"
#include "core/base/platform.hpp"

namespace fixwright {
namespace {

constexpr const char* supervisor_name = "fw-supervisor";
constexpr int line = extra_descriptor;
constexpr double ending_seconds = 1;
constexpr int poll_ms = 5;

/// A supervisor's arguments.
enum Argument : std::uint8_t { role, session, leftovers, own_path, command_start };

struct OwnProgram {
  std::optional<std::string> path;
  std::atomic<bool> runs = true;
};

OwnProgram& own_program() {
  static OwnProgram program;
  return program;
}

/// It says two numbers: the command's id, and then its result.
void say(int number) {
  std::ignore = ::write(line, &number, sizeof number);
}

/// Reaps the orphans that have ended. `child` stays unreaped, so that its id cannot be reused while we may signal it.
bool reap_until_ended(pid_t child) {
  for (;;) {
    siginfo_t info{};
    if (::waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == child) return true;
    if (info.si_pid == 0) return false;
    ::waitpid(info.si_pid, nullptr, 0);
  }
}

/// False if the line closes first.
bool ends_by_itself(pid_t child) {
  const auto endings = platform::endings_of_children();
  for (bool ended = false; !ended;) {
    std::array<pollfd, 2> watched{{{line, POLLIN, 0}, {endings.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), endings ? -1 : poll_ms);
    if (watched[0].revents != 0) return false;
    std::array<char, 1024> notices{};
    std::ignore = ::read(endings.get(), notices.data(), notices.size());
    ended = reap_until_ended(child);
  }
  return true;
}

/// Gives the wait status of `child`.
int end_descendants(pid_t child) {
  for (const auto each : platform::descendants()) ::kill(each, SIGTERM);
  for (const double until = steady_seconds() + ending_seconds; !reap_until_ended(child) && steady_seconds() < until;)
    sleep_ms(poll_ms);
  int result = SIGKILL;
  // Again and again, since they may be forking. Not for ever, since one may belong to another user.
  for (const double until = steady_seconds() + 2 * ending_seconds; steady_seconds() < until; sleep_ms(poll_ms)) {
    for (const auto each : platform::descendants()) ::kill(each, SIGKILL);
    int status = 0;
    pid_t reaped = 0;
    while ((reaped = ::waitpid(-1, &status, WNOHANG)) > 0) result = reaped == child ? status : result;
    if (reaped < 0) break;
  }
  return result;
}

int supervise(const Strings& arguments) {
  sigset_t all;
  sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  platform::keep_track_of_orphans(supervisor_name);

  Launch command{.program = arguments[command_start],
                 .arguments = {arguments.begin() + command_start, arguments.end()},
                 .variables = own_variables(),
                 .own_session = arguments[session] == "apart"};
  command.variables.erase(command.variables.begin());
  // The command's own PATH begins with the project's tools, and those must not stand in for `sh` or `git`.
  ::setenv("PATH", arguments[own_path].c_str(), 1);
  const auto child = launch(std::move(command));
  say(child);
  if (child < 0) return child;
  ::setsid();  // Out of reach of a signal to our parent's whole group.

  if (!ends_by_itself(child)) return end_descendants(child);
  if (arguments[leftovers] == "end") ::kill(-child, SIGKILL);
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

}  // namespace

void supervise_if_asked(int argc, char** argv) {
  if (argc <= command_start || std::string_view(argv[role]) != supervisor_name) {
    if (argc > 0) own_program().path = platform::own_program(argv[0]);
    return;
  }
  say(supervise({argv, argv + argc}));
  ::_exit(0);
}

Supervision::Supervision(Launch& command, bool end_group) {
  auto ends = platform::open_socket_pair();
  if (!ends.reading) fail_on_file("open", "a socket pair");
  ours_ = std::move(ends.reading);
  theirs_ = std::move(ends.writing);
  command.arguments.insert(command.arguments.begin(), {supervisor_name, command.own_session ? "apart" : "foreground",
                                                       end_group ? "end" : "keep", search_path()});
  // Clearing huge pages would be a third of its start. The command does not get this first variable.
  command.variables.insert(command.variables.begin(), "MALLOC_CONF=thp:default");
  command.program = own_program().path.value_or("");
  command.extra = theirs_.get();
}

bool Supervision::is_possible() {
  return own_program().path && own_program().runs;
}

bool Supervision::gave_up() const {
  char said = '\0';
  if (::recv(ours_.get(), &said, 1, MSG_DONTWAIT | MSG_PEEK) > 0) return false;
  own_program().runs = false;
  return true;
}

void Supervision::end_all() const {
  ::shutdown(ours_.get(), SHUT_WR);
}

std::optional<int> Supervision::result() const {
  std::array<int, 2> said{};
  if (::recv(ours_.get(), said.data(), sizeof said, MSG_DONTWAIT) == sizeof said) return said[1];
  if (said[0] > 0) ::kill(-said[0], SIGKILL);
  return std::nullopt;
}

}  // namespace fixwright
