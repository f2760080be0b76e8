#include "core/exec/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/supervisor.hpp"
#include "core/system/files.hpp"
#include "core/system/platform.hpp"

namespace fixwright {
namespace {

constexpr int poll_interval_ms = 50;
constexpr double grace_seconds = 1;

/// One pipe from the child, read into bounded memory.
class Capture {
public:
  explicit Capture(std::uint64_t keep) : half_(keep / 2) {
    auto ends = platform::open_pipe();
    if (!ends.reading) fail_on_file("open", "a pipe");
    reading_ = std::move(ends.reading);
    writing_ = std::move(ends.writing);
    ::fcntl(reading_.get(), F_SETFL, O_NONBLOCK);
  }

  int reading() const { return reading_.get(); }
  Descriptor& writing() { return writing_; }
  std::uint64_t total() const { return total_; }

  /// Stops after a pipe's worth or so, so that a flood cannot keep the caller from its clock.
  void read_available() {
    std::array<char, 65536> block;
    for (int blocks = 0; reading_ && blocks < 32; ++blocks) {
      const auto count = ::read(reading_.get(), block.data(), block.size());
      if (count == 0) reading_.close();
      if (count <= 0) return;
      total_ += static_cast<std::uint64_t>(count);
      (start_.size() < half_ ? start_ : end_).append(block.data(), static_cast<std::size_t>(count));
      if (end_.size() / 2 > half_) end_.erase(0, end_.size() - half_);
    }
  }

  std::string take() {
    if (end_.size() > half_) end_.erase(0, end_.size() - half_);
    const auto dropped = total_ - start_.size() - end_.size();
    if (dropped > 0) start_ += fmt::format("\n[{} bytes left out]\n", dropped);
    return std::move(start_.append(end_));
  }

private:
  Descriptor reading_;
  Descriptor writing_;
  std::uint64_t half_;
  std::uint64_t total_ = 0;
  std::string start_;
  std::string end_;
};

Strings variables_for(const Environment& changes) {
  auto variables = own_variables();
  std::erase_if(variables, [&](const std::string& each) { return changes.contains(each.substr(0, each.find('='))); });
  for (const auto& [name, value] : changes) {
    if (value) variables.push_back(name + '=' + *value);
  }
  return variables;
}

/// Whatever we may have to end. A plain git call is spared the cost, and one that holds our lock must outlast us.
bool needs_supervisor(const Command& command) {
  return command.inherited_descriptor < 0 &&
         (command.timeout > 0 || command.stop.stop_possible() || command.end_leftovers);
}

[[noreturn]] void fail_to_start(const Command& command, int error) {
  fail("cannot run {}: {}", command.arguments[0], std::generic_category().message(error));
}

/// Null for a command that goes without.
Supervisor* supervisor_for(const Command& command, std::unique_ptr<Supervisor>& own) {
  if (!needs_supervisor(command) || !Supervisor::is_possible()) return nullptr;
  auto& kept = command.kept_supervisor != nullptr && !command.foreground ? *command.kept_supervisor : own;
  if (!kept || !kept->is_free()) kept = std::make_unique<Supervisor>(!command.foreground);
  return kept.get();
}

/// The child's id, or 0 if it is the supervisor's child.
pid_t spawn(const Command& command, int out, int err, Supervisor* supervisor) {
  const auto input = file_holding(command.input);
  Launch what{.program = command.arguments.at(0),
              .arguments = command.arguments,
              .variables = variables_for(command.environment),
              .directory = command.directory,
              .in = input.get(),
              .out = out,
              .err = err,
              .extra = command.inherited_descriptor,
              .own_session = !command.foreground};
  if (supervisor != nullptr) {
    supervisor->start(what, command.end_leftovers);
    return 0;
  }
  const auto child = launch(std::move(what));
  if (child < 0) fail_to_start(command, -child);
  return child;
}

/// Leaves the child unreaped, so that its id cannot be reused while we may still signal its group.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

std::optional<Exit::How> reason_to_end(const Command& command, double started, std::uint64_t written) {
  if (command.stop.stop_requested()) return Exit::How::cancelled;
  if (written > command.max_bytes) return Exit::How::flooded;
  if (command.timeout > 0 && steady_seconds() - started > command.timeout) return Exit::How::timed_out;
  return std::nullopt;
}

CommandObserver& command_observer() {
  static CommandObserver observer;
  return observer;
}

/// Gives its wait status.
int reap(pid_t child, pid_t killed_first) {
  if (killed_first != 0) ::kill(killed_first, SIGKILL);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

Exit run_to_end(const Command& command) {
  constexpr std::uint64_t max_error_bytes = 1U << 20U;
  Capture out(command.keep_bytes);
  Capture err(max_error_bytes);
  std::unique_ptr<Supervisor> own;
  auto* const supervisor = supervisor_for(command, own);
  const bool is_supervised = supervisor != nullptr;
  const auto child =
      spawn(command, out.writing().get(), (command.merge_errors ? out : err).writing().get(), supervisor);
  out.writing().close();
  err.writing().close();
  const auto ending = is_supervised ? Descriptor() : platform::exit_notifier_for(child);
  const int news = is_supervised ? supervisor->line() : ending.get();
  const auto target = command.foreground ? child : -child;

  const double started = steady_seconds();
  std::optional<Exit::How> ended_by_us;
  double kill_at = 0;
  for (bool ended = false; !ended;) {
    std::array<pollfd, 3> watched{{{out.reading(), POLLIN, 0}, {err.reading(), POLLIN, 0}, {news, POLLIN, 0}}};
    // Where nothing tells of its end, we look less and less often.
    const auto tenth_of_its_time_ms = static_cast<int>(std::min((steady_seconds() - started) * 100, 1000.0));
    ::poll(watched.data(), watched.size(),
           news >= 0 ? poll_interval_ms : std::clamp(tenth_of_its_time_ms, 1, poll_interval_ms));
    ended = is_supervised ? supervisor->has_finished() : has_ended(child);
    out.read_available();
    err.read_available();
    if (ended_by_us) {
      if (!is_supervised && steady_seconds() > kill_at) ::kill(target, SIGKILL);
    } else if (const auto reason = ended ? std::nullopt : reason_to_end(command, started, out.total() + err.total())) {
      ended_by_us = reason;
      kill_at = steady_seconds() + grace_seconds;
      is_supervised ? supervisor->end_all() : void(::kill(target, SIGTERM));
    }
  }
  const auto result =
      is_supervised ? supervisor->result() : reap(child, ended_by_us || command.end_leftovers ? target : 0);
  if (!result) return run_to_end(command);
  const int status = *result;
  if (status < 0) fail_to_start(command, -status);
  const auto how = ended_by_us.value_or(WIFEXITED(status) ? Exit::How::exited : Exit::How::signalled);
  return {how, WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), out.take(), err.take()};
}

}  // namespace

Exit execute(const Command& command) {
  const double started = steady_seconds();
  auto exit = run_to_end(command);
  if (const auto& observer = command_observer()) observer(command, exit, steady_seconds() - started);
  return exit;
}

void observe_commands(CommandObserver observer) {
  command_observer() = std::move(observer);
}

std::string Exit::describe() const {
  switch (how) {
    case How::signalled: return fmt::format("was ended by signal {}", status);
    case How::timed_out: return "timed out";
    case How::flooded: return "was ended for writing too much output";
    case How::cancelled: return "was cancelled";
    case How::exited: break;
  }
  return fmt::format("{} with status {}", could_not_start() ? "could not start: it exited" : "exited", status);
}

std::string Exit::tail() const {
  constexpr std::size_t max_lines = 30;
  constexpr std::size_t max_bytes = 4000;
  const auto last = [&](std::string_view text) {
    return std::string(text.substr(text.size() - std::min(text.size(), max_bytes)));
  };
  const auto text = without_colours(last(out) + (out.ends_with('\n') ? "" : "\n") + last(err));
  const auto lines = split(trim(text), '\n');
  if (lines.empty()) return {};
  const auto first = lines[lines.size() - std::min(lines.size(), max_lines)];
  return printable({first.data(), lines.back().data() + lines.back().size()});
}

}  // namespace fixwright
