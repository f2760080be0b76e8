#pragma once

#include "core/setup/projects/projects.hpp"
#include "core/setup/projects/shell_script.hpp"

// These functions turn the ways in which a project chooses the files for a tool into patterns for `files`.
namespace fixwright {

/// Returns patterns for the files of `kinds`, such as `*.py`, that are in the `paths` of a command line. With
/// `whole_directories`, a directory stands for all of its files.
Strings patterns_for_paths(const Project& project, const ShellWords& paths, const Strings& kinds,
                           bool whole_directories);

/// Returns patterns that leave out the tracked files which match `patterns`, but which a pre-commit hook with these
/// regular expressions skips. A directory in which it skips every file is left out as a whole.
Strings exclusions_for_hook(const Project& project, const Strings& patterns, const Strings& included,
                            const Strings& excluded);

}  // namespace fixwright
