#include "server/cli/verbose.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/system/paths.hpp"
#include "server/cli/terminal.hpp"

namespace fixwright::cli {
namespace {

std::string quoted_if_needed(const std::string& word) {
  const auto is_plain = [](char each) { return is_letter_or_digit(each) || contains("-_./=:,+@%", {&each, 1}); };
  return !word.empty() && std::ranges::all_of(word, is_plain) ? word : shell_quoted(word);
}

std::string command_line_of(const Strings& arguments) {
  constexpr std::size_t max_words = 40;
  constexpr std::size_t max_word_size = 400;
  Strings words;
  for (std::size_t i = 0; i < std::min(arguments.size(), max_words); ++i)
    words.push_back(quoted_if_needed(shortened(replace_all(arguments[i], "\n", "\\n"), max_word_size)));
  if (arguments.size() > max_words) words.push_back(fmt::format("(and {} more)", arguments.size() - max_words));
  return join(words, " ");
}

}  // namespace

void log_commands() {
  observe_commands([here = current_directory()](const Command& command, const Exit& exit, double seconds) {
    print_note(fmt::format("ran {}  [in {}, {:.3f} s{}]", command_line_of(command.arguments),
                           command.directory.empty() ? here : command.directory, seconds,
                           exit.ok() ? "" : ", " + exit.describe()));
  });
}

}  // namespace fixwright::cli
