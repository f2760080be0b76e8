#include "core/git/configured_hooks.hpp"

#include <algorithm>
#include <map>

#include "core/system/paths.hpp"

namespace fixwright {

std::string hook_of_event_key(std::string_view key) {
  constexpr std::string_view prefix = "hook.";
  constexpr std::string_view suffix = ".event";
  if (!key.starts_with(prefix)) return {};
  key.remove_prefix(prefix.size());
  return key.ends_with(suffix) ? std::string(key.substr(0, key.size() - suffix.size())) : std::string();
}

std::set<std::string> configured_hook_names(const Repository& repository) {
  std::set<std::string> names;
  for (const auto& [key, value] : repository.config()) names.insert(hook_of_event_key(key));
  names.erase("");
  return names;
}

Strings configured_hook_commands(const Repository& repository, const Strings& events) {
  const auto is_enabled = [&](const std::string& name) {
    return repository.config_flag("hook." + name + ".enabled", true);
  };
  std::map<std::string, std::string> commands;
  for (const auto& [key, event] : repository.config()) {
    const auto name = hook_of_event_key(key);
    if (name.empty()) continue;
    if (event.empty()) commands.erase(name);
    if (std::ranges::count(events, event) > 0 && is_enabled(name) && is_enabled(event))
      commands[name] = repository.config_value("hook." + name + ".command");
  }
  Strings found;
  for (const auto& [name, command] : commands) found.push_back(command);
  return found;
}

Strings options_without_hooks(const Repository& repository) {
  Strings options{"-c", "core.hooksPath=/dev/null"};
  for (const auto& name : configured_hook_names(repository))
    options.insert(options.end(), {"-c", "hook." + name + ".event="});
  return options;
}

Strings included_config_files(const Repository& repository) {
  const auto is_include = [](const auto& entry) { return entry.first.starts_with("include"); };
  if (std::ranges::none_of(repository.config(), is_include)) return {};
  constexpr std::string_view file_origin = "file:";
  Strings files;
  // The output alternates between an origin and a key.
  for (const auto& item :
       nul_separated(repository.git().output({"config", "--list", "--show-origin", "--name-only", "-z"}))) {
    if (!item.starts_with(file_origin)) continue;
    const auto file = normal_path(join_path(repository.root(), item.substr(file_origin.size())));
    const auto path = path_below(repository.root(), file);
    if (path && !path_below(repository.common_dir(), file) && std::ranges::count(files, *path) == 0)
      files.push_back(*path);
  }
  return files;
}

}  // namespace fixwright
