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
constexpr int parent_socket = extra_descriptor;
constexpr double seconds_to_exit = 1;
constexpr int poll_ms = 5;

/// The numbers that a supervisor sends for each command, in order.
enum Reply : std::uint8_t { reply_id, reply_result, reply_reusable, reply_count };

struct OwnProgram {
  std::optional<std::string> path;
  std::atomic<bool> runs = true;
};

OwnProgram& own_program() {
  static OwnProgram program;
  return program;
}

void send_reply(int number) {
  std::ignore = ::write(parent_socket, &number, sizeof number);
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

/// Returns false if the socket closes before `child` exits.
bool wait_for_exit(pid_t child) {
  const auto child_exits = platform::child_exit_notifier();
  for (bool ended = false; !ended;) {
    std::array<pollfd, 2> watched{{{parent_socket, POLLIN, 0}, {child_exits.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), child_exits ? -1 : poll_ms);
    if (watched[0].revents != 0) return false;
    std::array<char, 1024> notices{};
    std::ignore = ::read(child_exits.get(), notices.data(), notices.size());
    ended = reap_until_ended(child);
  }
  return true;
}

/// Asks all descendants to end and then kills them. Returns the wait status of `child`.
int end_descendants(pid_t child) {
  for (const auto each : platform::descendants()) ::kill(each, SIGTERM);
  for (const double until = steady_seconds() + seconds_to_exit; !reap_until_ended(child) && steady_seconds() < until;)
    sleep_ms(poll_ms);
  int result = SIGKILL;
  // The kill is repeated because they may be forking. It gives up in the end, because one may belong to another user.
  for (const double until = steady_seconds() + 2 * seconds_to_exit; steady_seconds() < until; sleep_ms(poll_ms)) {
    for (const auto each : platform::descendants()) ::kill(each, SIGKILL);
    int status = 0;
    pid_t reaped = 0;
    do {
      reaped = ::waitpid(-1, &status, WNOHANG);
      if (reaped == child) result = status;
    } while (reaped > 0);
    if (reaped < 0) break;
  }
  return result;
}

int run_command(SpawnRequest& request) {
  const auto child = launch(std::move(request.command));
  request.streams.clear();
  send_reply(child);
  if (child < 0) return child;
  ::setsid();  // A signal to our parent's whole process group must not kill the supervisor.

  if (!wait_for_exit(child)) return end_descendants(child);
  if (request.end_group) ::kill(-child, SIGKILL);
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

bool has_children() {
  pid_t reaped = 0;
  do {
    reaped = ::waitpid(-1, nullptr, WNOHANG);
  } while (reaped > 0);
  return reaped == 0;
}

void supervise() {
  sigset_t all;
  sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  const auto orphan_marker = platform::keep_track_of_orphans(supervisor_name);
  while (auto request = receive_request(parent_socket)) {
    const bool has_own_session = request->command.own_session;
    if (orphan_marker) request->command.variables.push_back(*orphan_marker);
    send_reply(run_command(*request));
    const bool is_reusable = has_own_session && !orphan_marker && !has_children();
    send_reply(is_reusable ? 1 : 0);
    if (!is_reusable) return;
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
  socket_ = std::move(ends.reading);
  const auto empty_file = file_holding({});
  Launch supervisor{.program = own_program().path.value_or(""),
                    .arguments = {supervisor_name},
                    .variables = own_variables(),
                    .in = empty_file.get(),
                    .out = empty_file.get(),
                    .err = empty_file.get(),
                    .extra = ends.writing.get(),
                    .own_session = own_session};
  process_ = launch(std::move(supervisor));
  if (process_ < 0) fail("cannot start a process: {}", std::generic_category().message(-process_));
}

Supervisor::~Supervisor() {
  socket_.close();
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
  replies_.clear();
  send_request(socket_, command, end_group);
}

bool Supervisor::has_finished() {
  for (int number = 0; !has_closed_;) {
    const auto count = ::recv(socket_.get(), &number, sizeof number, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) break;
    has_closed_ = count != sizeof number;
    if (!has_closed_) replies_.push_back(number);
  }
  return has_closed_ || replies_.size() == reply_count;
}

void Supervisor::end_all() {
  is_ending_ = true;
  ::shutdown(socket_.get(), SHUT_WR);
}

std::optional<int> Supervisor::result() {
  constexpr int not_started = 127;
  if (replies_.size() > reply_result) return replies_[reply_result];
  // No result has come, so the supervisor has been killed and cannot end the command.
  if (!replies_.empty() && replies_[reply_id] > 0) ::kill(-replies_[reply_id], SIGKILL);
  const int status = reap();
  if (!replies_.empty() || !WIFEXITED(status)) return status;
  if (WEXITSTATUS(status) != not_started) return -ECHILD;
  own_program().runs = false;
  return std::nullopt;
}

bool Supervisor::is_free() {
  return has_finished() && !has_closed_ && !is_ending_ && replies_[reply_reusable] != 0;
}

}  // namespace fixwright
