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
/// The time that a child gets between SIGTERM and SIGKILL.
constexpr double grace_seconds = 1;

/// A pipe from the child, which is read into bounded memory: the head and the tail of long output are kept.
class OutputPipe {
public:
  explicit OutputPipe(std::uint64_t keep_bytes) : half_limit_(keep_bytes / 2) {
    auto pipe = platform::open_pipe();
    if (!pipe.reading) fail_on_file("open", "a pipe");
    reading_ = std::move(pipe.reading);
    writing_ = std::move(pipe.writing);
    ::fcntl(reading_.get(), F_SETFL, O_NONBLOCK);
  }

  int reading() const { return reading_.get(); }
  Descriptor& writing() { return writing_; }
  std::uint64_t total() const { return total_; }

  /// Reads at most 2 MiB, so that a child that writes without pause cannot keep the caller from checking its limits.
  void read_available() {
    std::array<char, 65536> block;
    for (int blocks = 0; reading_ && blocks < 32; ++blocks) {
      const auto count = ::read(reading_.get(), block.data(), block.size());
      if (count == 0) reading_.close();
      if (count <= 0) return;
      total_ += static_cast<std::uint64_t>(count);
      auto& buffer = head_.size() < half_limit_ ? head_ : tail_;
      buffer.append(block.data(), static_cast<std::size_t>(count));
      if (tail_.size() / 2 > half_limit_) tail_.erase(0, tail_.size() - half_limit_);
    }
  }

  std::string take() {
    if (tail_.size() > half_limit_) tail_.erase(0, tail_.size() - half_limit_);
    const auto dropped = total_ - head_.size() - tail_.size();
    if (dropped > 0) head_ += fmt::format("\n[{} bytes left out]\n", dropped);
    return std::move(head_.append(tail_));
  }

private:
  Descriptor reading_;
  Descriptor writing_;
  std::uint64_t half_limit_;
  std::uint64_t total_ = 0;
  std::string head_;
  std::string tail_;
};

Strings variables_for(const Environment& changes) {
  auto variables = own_variables();
  std::erase_if(variables, [&](const std::string& each) { return changes.contains(each.substr(0, each.find('='))); });
  for (const auto& [name, value] : changes) {
    if (value) variables.push_back(name + '=' + *value);
  }
  return variables;
}

/// A command needs a supervisor if we may have to terminate it. A plain git call does not, which saves a process. A
/// command that inherits our lock has none either, because it must be able to finish after we are killed.
bool needs_supervisor(const Command& command) {
  return command.inherited_descriptor < 0 &&
         (command.timeout > 0 || command.stop.stop_possible() || command.end_leftovers);
}

[[noreturn]] void fail_to_start(const Command& command, int error) {
  fail("cannot run {}: {}", command.arguments[0], std::generic_category().message(error));
}

/// Returns the supervisor to run the command under, or null for none. `own` holds a supervisor that is not reused.
Supervisor* supervisor_for(const Command& command, std::unique_ptr<Supervisor>& own) {
  if (!needs_supervisor(command) || !Supervisor::is_possible()) return nullptr;
  auto& kept = command.kept_supervisor != nullptr && !command.foreground ? *command.kept_supervisor : own;
  if (!kept || !kept->is_free()) kept = std::make_unique<Supervisor>(!command.foreground);
  return kept.get();
}

/// Starts the command. Returns the child's process id, or 0 if the supervisor started it.
pid_t spawn(const Command& command, int out, int err, Supervisor* supervisor) {
  const auto input = file_holding(command.input);
  Launch spec{.program = command.arguments.at(0),
              .arguments = command.arguments,
              .variables = variables_for(command.environment),
              .directory = command.directory,
              .in = input.get(),
              .out = out,
              .err = err,
              .extra = command.inherited_descriptor,
              .own_session = !command.foreground};
  if (supervisor != nullptr) {
    supervisor->start(spec, command.end_leftovers);
    return 0;
  }
  const auto child = launch(std::move(spec));
  if (child < 0) fail_to_start(command, -child);
  return child;
}

/// This check does not reap the child, so its id cannot be reused while we may still signal its process group.
bool has_exited(pid_t child) {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

std::optional<Exit::How> reason_to_terminate(const Command& command, double started, std::uint64_t written) {
  if (command.stop.stop_requested()) return Exit::How::cancelled;
  if (written > command.max_bytes) return Exit::How::output_too_large;
  if (command.timeout > 0 && steady_seconds() - started > command.timeout) return Exit::How::timed_out;
  return std::nullopt;
}

CommandObserver& command_observer() {
  static CommandObserver observer;
  return observer;
}

/// A running command. It hides whether the process is our own child or a supervisor's.
class RunningCommand {
public:
  RunningCommand(const Command& command, int out, int err)
      : command_(command),
        supervisor_(supervisor_for(command, own_supervisor_)),
        child_(spawn(command, out, err, supervisor_)),
        exit_notifier_(is_supervised() ? Descriptor() : platform::exit_notifier_for(child_)) {}

  /// Returns a descriptor that becomes readable when the command may have finished, or -1 if the platform has none.
  int notifier() const { return is_supervised() ? supervisor_->socket() : exit_notifier_.get(); }
  bool has_finished() { return is_supervised() ? supervisor_->has_finished() : has_exited(child_); }

  /// Asks the command to exit, and starts the grace period.
  void terminate() {
    kill_at_ = steady_seconds() + grace_seconds;
    if (is_supervised()) {
      supervisor_->end_all();
    } else {
      ::kill(signal_target(), SIGTERM);
    }
  }

  /// Kills the command if the grace period is over. A supervisor does that by itself.
  void kill_if_overdue() const {
    if (!is_supervised() && kill_at_ && steady_seconds() > *kill_at_) ::kill(signal_target(), SIGKILL);
  }

  /// Returns the finished command's wait status, or a negated `errno` if the command did not start. Returns nothing if
  /// the supervisor itself could not run.
  std::optional<int> reap() {
    if (is_supervised()) return supervisor_->result();
    if (kill_at_ || command_.end_leftovers) ::kill(signal_target(), SIGKILL);
    int status = 0;
    while (::waitpid(child_, &status, 0) < 0 && errno == EINTR) continue;
    return status;
  }

private:
  bool is_supervised() const { return supervisor_ != nullptr; }
  /// A background child leads its own process group, and the whole group is signalled.
  pid_t signal_target() const { return command_.foreground ? child_ : -child_; }

  const Command& command_;
  std::unique_ptr<Supervisor> own_supervisor_;
  Supervisor* supervisor_;
  pid_t child_;
  Descriptor exit_notifier_;
  std::optional<double> kill_at_;  ///< Set by `terminate`.
};

/// Without a notifier we must poll for the exit. Waiting a tenth of the time elapsed so far notices the end of a short
/// command promptly, and costs little for a long one.
int poll_timeout_ms(bool has_notifier, double elapsed_seconds) {
  if (has_notifier) return poll_interval_ms;
  const auto tenth_of_elapsed_ms = static_cast<int>(std::min(elapsed_seconds * 100, 1000.0));
  return std::clamp(tenth_of_elapsed_ms, 1, poll_interval_ms);
}

/// Reads the command's output until it has finished. Returns the reason why we terminated it, if we did.
std::optional<Exit::How> read_until_finished(const Command& command, RunningCommand& running, OutputPipe& out,
                                             OutputPipe& err) {
  const double started = steady_seconds();
  const int notifier = running.notifier();
  std::optional<Exit::How> terminated_for;
  for (bool finished = false; !finished;) {
    std::array<pollfd, 3> watched{{{out.reading(), POLLIN, 0}, {err.reading(), POLLIN, 0}, {notifier, POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), poll_timeout_ms(notifier >= 0, steady_seconds() - started));
    finished = running.has_finished();
    out.read_available();
    err.read_available();
    if (terminated_for) {
      running.kill_if_overdue();
    } else if (!finished) {
      terminated_for = reason_to_terminate(command, started, out.total() + err.total());
      if (terminated_for) running.terminate();
    }
  }
  return terminated_for;
}

Exit run_to_end(const Command& command) {
  OutputPipe out(command.keep_bytes);
  OutputPipe err(command.keep_error_bytes);
  auto& error_pipe = command.merge_errors ? out : err;
  RunningCommand running(command, out.writing().get(), error_pipe.writing().get());
  out.writing().close();
  err.writing().close();

  const auto terminated_for = read_until_finished(command, running, out, err);
  const auto result = running.reap();
  // The supervisor could not run. `Supervisor::is_possible` is false from here on, so the retry goes without one.
  if (!result) return run_to_end(command);
  const int status = *result;
  if (status < 0) fail_to_start(command, -status);
  const auto how = terminated_for.value_or(WIFEXITED(status) ? Exit::How::exited : Exit::How::signalled);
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
    case How::output_too_large: return "was stopped because it wrote too much output";
    case How::cancelled: return "was cancelled";
    case How::exited: break;
  }
  return fmt::format("{} with status {}", could_not_start() ? "could not start: it exited" : "exited", status);
}

std::string Exit::tail() const {
  constexpr std::size_t max_lines = 30;
  constexpr std::size_t max_bytes = 4000;
  const auto last_bytes = [&](std::string_view text) {
    return std::string(text.substr(text.size() - std::min(text.size(), max_bytes)));
  };
  const auto text = without_colours(last_bytes(out) + (out.ends_with('\n') ? "" : "\n") + last_bytes(err));
  const auto lines = split(trim(text), '\n');
  if (lines.empty()) return {};
  const auto first = lines[lines.size() - std::min(lines.size(), max_lines)];
  return printable({first.data(), lines.back().data() + lines.back().size()});
}

}  // namespace fixwright
