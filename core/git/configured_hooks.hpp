#pragma once

#include <set>

#include "core/git/repository.hpp"

namespace fixwright {

/// Returns the NAME of a config key `hook.NAME.event`, or an empty string for any other key.
std::string hook_of_event_key(std::string_view key);

/// Returns the names of all hooks that git's config defines, whether or not they are turned on.
std::set<std::string> configured_hook_names(const Repository& repository);

/// Returns the commands that git's config has git run on any of `events`. As in git 2.54 and later, an empty `event`
/// clears the hook's earlier events, and `enabled = false` turns off one hook or all those of an event.
Strings configured_hook_commands(const Repository& repository, const Strings& events);

/// Returns the options before a git subcommand that keep all hooks from running, both files and those in the config.
Strings options_without_hooks(const Repository& repository);

/// Returns the files in the work tree that git's config includes, relative to the root. Such a file can define hooks.
Strings included_config_files(const Repository& repository);

}  // namespace fixwright
