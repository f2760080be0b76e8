#include "core/setup/init/tools/tool_call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/setup/init/tools/file_patterns.hpp"
#include "core/setup/projects/installed_tools.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

bool is_listed(std::string_view patterns, std::string_view word) {
  return matches_name(split_copies(patterns, ' '), word);
}

/// Returns a command's arguments without its subcommand, and without a Rust toolchain such as `+nightly`.
ShellWords arguments_for(const OwnCommand& command, const KnownTool& tool) {
  auto arguments = command.arguments;
  if (!arguments.empty() && arguments[0].text.starts_with('+')) arguments.erase(arguments.begin());
  if (!arguments.empty() && is_listed(tool.subcommands, arguments[0].text)) arguments.erase(arguments.begin());
  return arguments;
}

bool has_settings(const Project& project, const KnownTool& tool) {
  return std::ranges::any_of(split_copies(tool.settings, ' '), [&](const std::string& place) {
    const auto parts = split_copies(place, '#');
    if (parts.size() == 1) return project.has_any({place});
    auto table = project.settings(parts[0]);
    for (const auto key : split(parts[1], '.')) table = table[key];
    return static_cast<bool>(table);
  });
}

/// A flag that is dropped from the project's command may come back as one of those that fixwright adds.
std::string flags_missing_from(const std::string& command, const std::vector<ShellWords>& dropped) {
  const auto as_words = [](const std::string& text) { return ' ' + replace_all(text, "=", " ") + ' '; };
  Strings missing;
  for (const auto& flag : dropped) {
    if (!contains(as_words(command), as_words(spelled(flag)))) missing.push_back(spelled(flag));
  }
  return join(missing, " ");
}

}  // namespace

bool runs_tool(const OwnCommand& command, const KnownTool& tool) {
  if (command.is_hook) return is_listed(tool.hooks, command.program);
  if (command.program != tool.program) return false;
  if (std::ranges::any_of(command.arguments, [](const auto& word) { return word.text == "--version"; })) return false;
  const auto subcommand =
      std::ranges::find_if(command.arguments, [](const auto& word) { return !word.text.starts_with('+'); });
  return tool.subcommands.empty() ||
         (subcommand != command.arguments.end() && is_listed(tool.subcommands, subcommand->text));
}

ToolCall::ToolCall(Project project, std::string_view name) : project_(std::move(project)), tool_(&known_tool(name)) {
  files = split_copies(tool_->files, ' ');
  default_paths = tool_->paths;
  auto commands = project_.commands();
  std::erase_if(commands, [&](const OwnCommand& command) { return !runs_tool(command, *tool_); });
  is_run_ = !commands.empty();
  const auto first = std::ranges::find(commands, true, &OwnCommand::can_follow);
  if (first == commands.end()) {
    if (is_run_ && project_.directory().empty())
      notes.push_back(fmt::format("It does not take its flags from {}.", commands[0].origin));
    return;
  }
  followed_ = *first;
  assignments = followed_.assignments;
  take_arguments(arguments_for(followed_, *tool_));
  if (followed_.is_hook && followed_.arguments.empty()) {
    for (const auto& flag : split_copies(tool_->hook_flags, ' ')) add_flag(flag);
  }
  // A script may run the tool again on other paths, which can be joined, or with other flags, which cannot.
  for (auto other = first + 1; other != commands.end(); ++other) {
    if (other->origin != followed_.origin || !other->can_follow) continue;
    auto again = *this;
    again.flags.clear();
    again.take_arguments(arguments_for(*other, *tool_));
    if (spelled(again.flags) == spelled(flags) && !paths.empty()) {
      paths = again.paths;
    } else if (spelled(again.flags) != spelled(flags)) {
      notes.push_back(fmt::format("It does not run `{} {}` as well.", other->program, spelled(other->arguments)));
    }
  }
}

void ToolCall::take_arguments(const ShellWords& arguments) {
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const auto& text = word->text;
    if (text == "--") {
      forwarded.assign(word + 1, arguments.end());
      return;
    }
    if (!text.starts_with('-')) {
      const bool is_path = project_.has(text) || contains(text, "*") || text.ends_with("...");
      (is_path ? paths : flags).push_back(*word);
      continue;
    }
    const auto name = text.substr(0, text.find('='));
    const bool drops_value = is_listed(tool_->dropped_with_value, name);
    auto& kept_in = drops_value || is_listed(tool_->dropped, name) ? dropped_.emplace_back() : flags;
    kept_in.push_back(*word);
    const bool value_follows = name == text && word + 1 != arguments.end() && !word[1].text.starts_with('-');
    if (value_follows && !is_listed(tool_->dropped, name) && (drops_value || is_listed(tool_->with_value, name))) {
      ++word;
      kept_in.push_back(*word);
    }
  }
}

bool ToolCall::has_own_settings() const {
  return has_settings(project_, *tool_);
}

bool ToolCall::is_used() const {
  return is_run_ || std::ranges::any_of(project_.with_ancestors(),
                                        [&](const Project& each) { return has_settings(each, *tool_); });
}

bool ToolCall::has_flag(const Strings& patterns) const {
  return std::ranges::any_of(
      flags, [&](const ShellWord& word) { return matches_name(patterns, word.text.substr(0, word.text.find('='))); });
}

bool ToolCall::passes_on_warnings() const {
  return is_followed() && !tool_->against_warnings.empty() &&
         std::ranges::none_of(followed_.arguments, [&](const ShellWord& word) {
           return is_listed(tool_->against_warnings, word.text.substr(0, word.text.find('=')));
         });
}

Strings ToolCall::file_patterns() const {
  auto patterns = patterns_for_paths(project_, paths, files, skips_other_files);
  const auto skipped = exclusions_for_hook(project_, patterns, followed_.included, followed_.excluded);
  patterns.insert(patterns.end(), skipped.begin(), skipped.end());
  return patterns;
}

ConfigDraft::Tool ToolCall::draft() const {
  const std::string program(tool_->program);
  std::string targets = "{files}";
  if (files.empty()) targets = paths.empty() ? default_paths : spelled(paths);
  Strings parts{spelled(assignments),
                launcher,
                program,
                std::string(tool_->subcommands.substr(0, tool_->subcommands.find(' '))),
                spelled(flags),
                std::string(tool_->flags),
                targets,
                forwarded.empty() ? "" : "-- " + spelled(forwarded)};
  std::erase(parts, "");

  ConfigDraft::Tool tool{.name = std::string(tool_->name.substr(0, tool_->name.find(' '))),
                         .command = join(parts, " "),
                         .missing = launcher.empty() ? install_hint_if_missing(project_, program) : "",
                         .files = files.empty() ? files : file_patterns(),
                         .builds = tool_->builds};
  if (is_followed()) {
    const auto missing = flags_missing_from(tool.command, dropped_);
    tool.notes.push_back(fmt::format("It follows {}{}.", followed_.origin,
                                     missing.empty() ? "" : fmt::format(", without `{}`", missing)));
  }
  if (passes_on_warnings())
    tool.notes.emplace_back("That command passes on warnings. To agree with it, let the gate fail on `high` only.");
  if (files.empty() && (!followed_.included.empty() || !followed_.excluded.empty()))
    tool.notes.emplace_back("It does not follow the hook's `files` and `exclude`.");
  if (followed_.is_hook && tool.missing.empty() && !is_installed_in(project_, program))
    tool.notes.push_back(fmt::format("It uses the {} on PATH, not the version that the hook pins.", program));
  tool.notes.insert(tool.notes.end(), notes.begin(), notes.end());
  return tool;
}

}  // namespace fixwright
