#include "server/cli/terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cctype>
#include <cerrno>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/system/files.hpp"

namespace fixwright::cli {
namespace {

bool is_capable(int stream) {
  const char* term = std::getenv("TERM");
  return ::isatty(stream) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

std::string paint_for(bool capable, Colour colour, std::string_view text) {
  static const bool wanted = [] {
    const char* no_colour = std::getenv("NO_COLOR");
    return no_colour == nullptr || *no_colour == '\0';
  }();
  return capable && wanted ? fmt::format("\x1B[{}m{}\x1B[0m", static_cast<int>(colour), text) : std::string(text);
}

std::atomic<bool>& status_is_shown() {
  static std::atomic<bool> shown = false;
  return shown;
}

void write_errors(std::string_view text) {
  std::ignore = ::write(STDERR_FILENO, text.data(), text.size());
}

bool& writes_workflow_log() {
  static bool writes = std::getenv("GITHUB_ACTIONS") != nullptr;
  return writes;
}

/// The runner obeys `##[` anywhere, and `::` at the start of a line.
std::string without_workflow_commands(std::string_view text) {
  if (!writes_workflow_log()) return std::string(text);
  auto inert = replace_all(text, "##[", "## [");
  for (auto at = inert.find("::"); at != std::string::npos; at = inert.find("::", at + 2)) {
    // It trims Unicode's spaces too.
    auto start = at;
    while (start > 0 && inert[start - 1] != '\n' && std::isgraph(static_cast<unsigned char>(inert[start - 1])) == 0)
      --start;
    if (start == 0 || inert[start - 1] == '\n') inert.insert(at, 1, '\\');
  }
  return inert;
}

int keyboard() {
  static const Descriptor terminal(::isatty(STDIN_FILENO) != 0 ? ::dup(STDIN_FILENO)
                                                               : ::open("/dev/tty", O_RDONLY | O_CLOEXEC));
  return terminal.get();
}

}  // namespace

std::string paint(Colour colour, std::string_view text) {
  static const bool capable = is_capable(STDOUT_FILENO);
  return paint_for(capable, colour, text);
}

std::string painted_diff(std::string_view diff) {
  std::string text;
  for (const auto raw : split(diff, '\n')) {
    auto line = printable(raw);
    // Off a terminal the diff may be going to `git apply`, which needs its line ends.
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
    if (errno != EPIPE) throw;  // A reader such as `head` has seen enough.
  }
}

void print_words(std::string_view text) {
  print(without_workflow_commands(text));
}

void expect_workflow_log() {
  writes_workflow_log() = true;
}

void print_note(std::string_view text) {
  show_status({});
  write_errors(without_workflow_commands(printable(text)) + (text.ends_with('\n') ? "" : "\n"));
}

void print_warning(const std::string& text) {
  show_status({});
  write_errors(paint_for(is_capable(STDERR_FILENO), Colour::yellow, "warning: ") +
               without_workflow_commands(printable(text)) + '\n');
}

void print_error(const std::string& text) {
  show_status({});
  write_errors(paint_for(is_capable(STDERR_FILENO), Colour::red, "error: ") +
               without_workflow_commands(printable(trim(text))) + '\n');
}

void show_status(std::string_view text) {
  static const bool capable = is_capable(STDERR_FILENO);
  if (!capable || (text.empty() && !status_is_shown())) return;
  winsize size{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  write_errors("\r\x1B[K" + shortened(printable(text), size.ws_col > 1 ? size.ws_col - 1U : 79));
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
