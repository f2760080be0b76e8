#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

// The command line's input and output.
namespace fixwright::cli {

enum class Colour : std::uint8_t { bold = 1, dim = 2, red = 31, green = 32, yellow = 33, magenta = 35, cyan = 36 };

/// Colours text for standard output. The text stays plain if that is not a terminal, or if NO_COLOR is set.
std::string paint(Colour colour, std::string_view text);
/// Colours a diff's lines, and replaces its control characters.
std::string painted_diff(std::string_view diff);

void print(std::string_view text);
/// Prints text that is meant for people. Under GitHub Actions, it escapes anything that would be a workflow command.
void print_prose(std::string_view text);
/// Turns that escaping on even if GITHUB_ACTIONS is not set.
void expect_workflow_log();

// These three clear the status line and write to standard error.
void print_note(std::string_view text);
void print_warning(const std::string& text);
void print_error(const std::string& text);

/// Replaces the status line on standard error, if that is a terminal. An empty text removes the line.
void show_status(std::string_view text);

/// Returns whether a person is at a terminal. If standard input carries a report, answers come from /dev/tty.
bool can_ask(bool input_is_used);
/// Reads one line and trims it. Returns nothing at the end of input, or when stopped.
std::optional<std::string> ask(std::string_view prompt, const std::stop_token& stop);

}  // namespace fixwright::cli
