#include "core/git/scratch/scratch_config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/git/configured_hooks.hpp"
#include "core/git/hooks.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// Returns whether a setting applies only to the real repository's location or storage, and so must not be copied.
bool describes_real_layout(std::string_view key) {
  constexpr std::array prefixes{"include.",
                                "includeif.",
                                "extensions.",
                                "core.worktree",
                                "core.bare",
                                "core.hookspath",
                                "core.repositoryformatversion",
                                "index.sparse",
                                "core.splitindex",
                                "submodule."};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return key.starts_with(prefix); });
}

std::string config_entry(std::string_view key, std::string_view value) {
  const auto quoted = [](std::string_view text) {
    return '"' + replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n") + '"';
  };
  const auto first = key.find('.');
  const auto last = key.rfind('.');
  const auto subsection = first == last ? "" : ' ' + quoted(key.substr(first + 1, last - first - 1));
  return fmt::format("[{}{}]\n\t{} = {}\n", key.substr(0, first), subsection, key.substr(last + 1), quoted(value));
}

Repository::ConfigEntries filter_settings(const Repository& repository, bool required) {
  std::set<std::string> filters;
  for (const auto& [key, value] : repository.config()) {
    const bool is_command = key.ends_with(".clean") || key.ends_with(".smudge") || key.ends_with(".process");
    if (key.starts_with("filter.") && is_command) filters.insert(key.substr(0, key.rfind('.') + 1));
  }
  Repository::ConfigEntries settings;
  for (const auto& filter : filters) {
    settings.emplace_back(filter + "required", required ? "true" : "false");
    if (repository.config_flag(filter + "required") || !repository.config_value(filter + "process").empty()) continue;
    // git fails if a required filter lacks a command for either direction.
    for (const auto* direction : {"clean", "smudge"}) {
      if (repository.config_value(filter + direction).empty()) settings.emplace_back(filter + direction, "cat");
    }
  }
  return settings;
}

/// Returns whether a setting is a remote's URL that is a local path. A relative path must be made absolute, because a
/// partial clone fetches missing objects from its remote.
bool is_relative_remote(const Repository& real, std::string_view key, const std::string& value) {
  return key.starts_with("remote.") && key.ends_with(".url") && !value.empty() && exists(join_path(real.root(), value));
}

/// Returns the settings that turn off every hook in git's config. Leaving a hook out would not do, because git reads
/// the global config in a scratch repository too.
std::string without_configured_hooks(const Repository& real) {
  std::string config;
  for (const auto& name : configured_hook_names(real)) config += config_entry("hook." + name + ".event", "");
  // A conditional include may define a hook only for the scratch repository's location.
  for (const auto& event : hooks_on_publishing) config += config_entry("hook." + event + ".enabled", "false");
  return config;
}

/// Returns the settings that turn those hooks on again which can change or reject a commit.
std::string with_commit_hooks(const Repository& real) {
  std::string config;
  for (const auto& [key, value] : real.config()) {
    const bool is_wanted = value.empty() || std::ranges::count(hooks_before_commit, value) > 0;
    if (!hook_of_event_key(key).empty() && is_wanted) config += config_entry(key, value);
  }
  for (const auto& name : configured_hook_names(real)) {
    const auto key = "hook." + name + ".command";
    auto command = real.config_value(key);
    if (command.empty()) continue;
    // A hook runs at the top of the checkout, so a relative path leads to the copy of its script.
    for (const auto& script : scripts_of_command(real, command)) {
      if (const auto path = path_below(real.root(), script)) command = replace_all(command, script, "./" + *path);
    }
    // As in the wrapper of a hook file, the hook is not to see our `-c` overrides.
    config += config_entry(key, "unset GIT_CONFIG_PARAMETERS; " + command);
  }
  return config;
}

/// The resolved values are copied instead of the includes, because an `includeIf` that depends on the repository's
/// location would not match the scratch repository.
std::string scratch_config_text(const Repository& real, const std::optional<std::string>& hooks_path) {
  const bool sha256 = real.hash_kind() == HashKind::sha256;
  auto config = config_entry("core.repositoryformatversion", sha256 ? "1" : "0") + config_entry("core.bare", "false");
  if (sha256) config += config_entry("extensions.objectformat", "sha256");
  for (const auto& [key, value] : real.config()) {
    if (key == "extensions.partialclone") config += config_entry("remote." + value + ".promisor", "true");
    if (describes_real_layout(key) || !hook_of_event_key(key).empty()) continue;
    config += config_entry(key, is_relative_remote(real, key, value) ? join_path(real.root(), value) : value);
  }
  for (const auto& [key, value] : filter_settings(real, true)) config += config_entry(key, value);
  if (!real.config_value("core.hookspath").empty())
    config += config_entry("core.hookspath", hooks_path.value_or(".git/hooks"));
  config += without_configured_hooks(real);
  if (hooks_path) config += with_commit_hooks(real);
  for (const auto* key : {"maintenance.auto", "core.fsmonitor", "core.safecrlf", "core.splitindex", "core.ignorestat",
                          "core.logallrefupdates", "submodule.recurse", "index.sparse"}) {
    config += config_entry(key, "false");
  }
  const auto lfs = real.config_value("lfs.storage");
  return config + config_entry("gc.auto", "0") +
         config_entry("lfs.storage", join_path(real.common_dir(), lfs.empty() ? "lfs" : lfs));
}

}  // namespace

void write_scratch_config(const Repository& real, const std::string& directory,
                          const std::optional<std::string>& hooks_path) {
  const auto path = directory + "/.git/config";
  const auto config = scratch_config_text(real, hooks_path);
  const bool is_up_to_date = file_info(path).kind == FileKind::regular && read_file(path) == config;
  if (!is_up_to_date) write_file(path, config, 0600);  // The config may contain credentials.
}

Strings with_filters_required(const Repository& repository, bool required, const Strings& arguments) {
  Strings all;
  for (const auto& [key, value] : filter_settings(repository, required))
    all.insert(all.end(), {"-c", fmt::format("{}={}", key, value)});
  all.insert(all.end(), arguments.begin(), arguments.end());
  return all;
}

}  // namespace fixwright
