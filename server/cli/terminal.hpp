#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

// All that the command line reads from and writes to a person.
namespace fixwright::cli {

enum class Colour : std::uint8_t { bold = 1, dim = 2, red = 31, green = 32, yellow = 33, magenta = 35, cyan = 36 };

/// For standard output: coloured only on a terminal, and never with NO_COLOR.
std::string paint(Colour colour, std::string_view text);
/// A diff with its lines coloured and its control characters made harmless.
std::string painted_diff(std::string_view diff);

void print(std::string_view text);
/// For text that people read. In a log that GitHub Actions reads, no part of it can be a workflow command.
void print_words(std::string_view text);
/// Says that such a log is being written, even if the environment does not.
void expect_workflow_log();
/// These go to standard error, clear of the status line.
void print_note(std::string_view text);
void print_warning(const std::string& text);
void print_error(const std::string& text);

/// One line on standard error that the next replaces. Only on a terminal; an empty text removes it.
void show_status(std::string_view text);

/// Whether there is a person to ask. A report may have come through standard input.
bool can_ask(bool input_is_used);
/// One trimmed line; empty at the end of input, or when stopped.
std::optional<std::string> ask(std::string_view prompt, const std::stop_token& stop);

}  // namespace fixwright::cli
