#include "core/git/git.hpp"

#include "core/base/error.hpp"
#include "core/exec/shell.hpp"
#include "core/system/disk_space.hpp"

namespace fixwright {

Git::Git(std::string directory, Environment environment)
    : directory_(std::move(directory)), environment_(std::move(environment)) {
  environment_.merge(without_git_variables());
}

Git Git::with_variable(const std::string& name, const std::string& value) const {
  auto git = *this;
  git.environment_[name] = value;
  return git;
}

Command Git::command(Strings arguments, std::string input) const {
  arguments.insert(arguments.begin(), "git");
  return {.arguments = std::move(arguments),
          .directory = directory_,
          .environment = environment_,
          .input = std::move(input)};
}

Exit Git::attempt(Strings arguments, std::string input) const {
  return execute(command(std::move(arguments), std::move(input)));
}

std::string Git::output(const Command& command) {
  auto exit = execute(command);
  if (exit.ok()) return std::move(exit.out);
  if (exit.how == Exit::How::exited) fail_if_disk_is_full(command.directory);
  std::size_t subcommand = 1;
  while (command.arguments.at(subcommand) == "-c") subcommand += 2;
  fail("`git {}` {}: {}", command.arguments[subcommand], exit.describe(), Exit{.err = exit.err}.tail());
}

std::string Git::output(Strings arguments, std::string input) const {
  return output(command(std::move(arguments), std::move(input)));
}

std::string Git::line(Strings arguments, std::string input) const {
  auto text = output(std::move(arguments), std::move(input));
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string nul_terminated(const Strings& items) {
  std::string text;
  for (const auto& item : items) text.append(item).append(1, '\0');
  return text;
}

Strings nul_separated(std::string_view output) {
  return split_copies(output, '\0');
}

}  // namespace fixwright
