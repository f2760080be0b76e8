#include "core/exec/supervisor.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <tuple>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/exec/spawn_request.hpp"
#include "core/system/platform.hpp"

namespace fixwright {
namespace {

constexpr const char* supervisor_name = "fw-supervisor";
constexpr int line = extra_descriptor;
constexpr double ending_seconds = 1;
constexpr int poll_ms = 5;

/// The numbers that a supervisor says of each command.
enum Reply : std::uint8_t { said_id, said_result, said_stays, said_all };

struct OwnProgram {
  std::optional<std::string> path;
  std::atomic<bool> runs = true;
};

OwnProgram& own_program() {
  static OwnProgram program;
  return program;
}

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
  const auto endings = platform::child_exit_notifier();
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

int carry_out(SpawnRequest& order) {
  const auto child = launch(std::move(order.command));
  order.streams.clear();
  say(child);
  if (child < 0) return child;
  ::setsid();  // Out of reach of a signal to our parent's whole group.

  if (!ends_by_itself(child)) return end_descendants(child);
  if (order.end_group) ::kill(-child, SIGKILL);
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

bool has_children() {
  pid_t reaped = 0;
  while ((reaped = ::waitpid(-1, nullptr, WNOHANG)) > 0) continue;
  return reaped == 0;
}

void supervise() {
  sigset_t all;
  sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  const auto mark = platform::keep_track_of_orphans(supervisor_name);
  while (auto order = receive_request(line)) {
    const bool is_apart = order->command.own_session;
    if (mark) order->command.variables.push_back(*mark);
    say(carry_out(*order));
    const bool stays = is_apart && !mark && !has_children();
    say(stays ? 1 : 0);
    if (!stays) return;
  }
}

}  // namespace

void supervise_if_asked(int argc, char** argv) {
  if (argc > 0 && std::string_view(argv[0]) == supervisor_name) {
    supervise();
    ::_exit(0);
  }
  if (argc > 0) own_program().path = platform::own_program(argv[0]);
}

Supervisor::Supervisor(bool own_session) {
  auto ends = platform::open_socket_pair();
  if (!ends.reading) fail_on_file("open", "a socket pair");
  line_ = std::move(ends.reading);
  const auto nothing = file_holding({});
  Launch itself{.program = own_program().path.value_or(""),
                .arguments = {supervisor_name},
                .variables = own_variables(),
                .in = nothing.get(),
                .out = nothing.get(),
                .err = nothing.get(),
                .extra = ends.writing.get(),
                .own_session = own_session};
  process_ = launch(std::move(itself));
  if (process_ < 0) fail("cannot start a process: {}", std::generic_category().message(-process_));
}

Supervisor::~Supervisor() {
  line_.close();
  reap();
}

int Supervisor::reap() {
  int status = 0;
  while (process_ > 0 && ::waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = 0;
  return status;
}

bool Supervisor::is_possible() {
  return own_program().path && own_program().runs;
}

void Supervisor::start(const Launch& command, bool end_group) {
  said_.clear();
  send_request(line_, command, end_group);
}

bool Supervisor::has_finished() {
  for (int number = 0; !has_closed_;) {
    const auto count = ::recv(line_.get(), &number, sizeof number, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) break;
    has_closed_ = count != sizeof number;
    if (!has_closed_) said_.push_back(number);
  }
  return has_closed_ || said_.size() == said_all;
}

void Supervisor::end_all() {
  is_ending_ = true;
  ::shutdown(line_.get(), SHUT_WR);
}

std::optional<int> Supervisor::result() {
  constexpr int not_started = 127;
  if (said_.size() > said_result) return said_[said_result];
  // It has been killed.
  if (!said_.empty() && said_[said_id] > 0) ::kill(-said_[said_id], SIGKILL);
  const int status = reap();
  if (!said_.empty() || !WIFEXITED(status)) return status;
  if (WEXITSTATUS(status) != not_started) return -ECHILD;
  own_program().runs = false;
  return std::nullopt;
}

bool Supervisor::is_free() {
  return has_finished() && !has_closed_ && !is_ending_ && said_[said_stays] != 0;
}

}  // namespace fixwright
