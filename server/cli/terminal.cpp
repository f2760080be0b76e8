#include "server/cli/terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/system/files.hpp"

namespace fixwright::cli {
namespace {

bool supports_escapes(int stream) {
  const char* term = std::getenv("TERM");
  return ::isatty(stream) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

std::string paint_for(bool has_escapes, Colour colour, std::string_view text) {
  static const bool wanted = [] {
    const char* no_colour = std::getenv("NO_COLOR");
    return no_colour == nullptr || *no_colour == '\0';
  }();
  return has_escapes && wanted ? fmt::format("\x1B[{}m{}\x1B[0m", static_cast<int>(colour), text) : std::string(text);
}

std::atomic<bool>& status_is_shown() {
  static std::atomic<bool> shown = false;
  return shown;
}

void write_to_stderr(std::string_view text) {
  std::ignore = ::write(STDERR_FILENO, text.data(), text.size());
}

bool& writes_workflow_log() {
  static bool writes = std::getenv("GITHUB_ACTIONS") != nullptr;
  return writes;
}

constexpr bool is_visible_ascii(char c) {
  return c > ' ' && c <= '~';
}

/// GitHub's runner treats `##[` anywhere, and `::` at the start of a line, as a command.
std::string without_workflow_commands(std::string_view text) {
  if (!writes_workflow_log()) return std::string(text);
  auto escaped = replace_all(text, "##[", "## [");
  for (auto at = escaped.find("::"); at != std::string::npos; at = escaped.find("::", at + 2)) {
    // The runner also trims Unicode spaces, so any bytes but visible ASCII may count as indentation.
    auto start = at;
    while (start > 0 && escaped[start - 1] != '\n' && !is_visible_ascii(escaped[start - 1])) --start;
    if (start == 0 || escaped[start - 1] == '\n') escaped.insert(at, 1, '\\');
  }
  return escaped;
}

int keyboard() {
  static const Descriptor terminal(::isatty(STDIN_FILENO) != 0 ? ::dup(STDIN_FILENO)
                                                               : ::open("/dev/tty", O_RDONLY | O_CLOEXEC));
  return terminal.get();
}

}  // namespace

std::string paint(Colour colour, std::string_view text) {
  static const bool has_escapes = supports_escapes(STDOUT_FILENO);
  return paint_for(has_escapes, colour, text);
}

std::string painted_diff(std::string_view diff) {
  std::string text;
  for (const auto raw : split(diff, '\n')) {
    auto line = printable(raw);
    // Redirected output may go to `git apply`, which needs the original line ends.
    if (raw.ends_with('\r') && ::isatty(STDOUT_FILENO) == 0) line += '\r';
    if (line.starts_with("--- ") || line.starts_with("+++ ")) {
      line = paint(Colour::bold, line);
    } else if (line.starts_with('+') || line.starts_with('-')) {
      line = paint(line[0] == '+' ? Colour::green : Colour::red, line);
    } else if (line.starts_with("@@")) {
      line = paint(Colour::cyan, line);
    }
    text.append(line).append("\n");
  }
  return text;
}

void print(std::string_view text) {
  show_status({});
  try {
    write_all(STDOUT_FILENO, text, "standard output");
  } catch (const Error&) {
    if (errno != EPIPE) throw;  // A reader such as `head` may close the pipe early.
  }
}

void print_prose(std::string_view text) {
  print(without_workflow_commands(text));
}

void expect_workflow_log() {
  writes_workflow_log() = true;
}

void print_note(std::string_view text) {
  show_status({});
  write_to_stderr(without_workflow_commands(printable(text)) + (text.ends_with('\n') ? "" : "\n"));
}

void print_warning(const std::string& text) {
  show_status({});
  write_to_stderr(paint_for(supports_escapes(STDERR_FILENO), Colour::yellow, "warning: ") +
                  without_workflow_commands(printable(text)) + '\n');
}

void print_error(const std::string& text) {
  show_status({});
  write_to_stderr(paint_for(supports_escapes(STDERR_FILENO), Colour::red, "error: ") +
                  without_workflow_commands(printable(trim(text))) + '\n');
}

void show_status(std::string_view text) {
  static const bool has_escapes = supports_escapes(STDERR_FILENO);
  if (!has_escapes || (text.empty() && !status_is_shown())) return;
  winsize size{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  write_to_stderr("\r\x1B[K" + shortened(printable(text), size.ws_col > 1 ? size.ws_col - 1U : 79));
  status_is_shown() = !text.empty();
}

bool can_ask(bool input_is_used) {
  return ::isatty(STDOUT_FILENO) != 0 && (::isatty(STDIN_FILENO) != 0 || (input_is_used && keyboard() >= 0));
}

std::optional<std::string> ask(std::string_view prompt, const std::stop_token& stop) {
  constexpr int interval_ms = 100;
  print(prompt);
  std::string line;
  while (!stop.stop_requested()) {
    pollfd waiting{keyboard(), POLLIN, 0};
    if (::poll(&waiting, 1, interval_ms) <= 0) continue;
    char typed = '\0';
    if (::read(keyboard(), &typed, 1) <= 0) break;
    if (typed == '\n') return std::string(trim(line));
    line += typed;
  }
  print("\n");
  return std::nullopt;
}

}  // namespace fixwright::cli
