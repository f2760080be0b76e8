#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/config/config.hpp"
#include "core/config/setting.hpp"

// These functions interpret a configured command's `cwd`. Directories and paths are relative to the repository root,
// unless a comment says otherwise.
namespace fixwright {

/// Returns the setting as a normalised path with links resolved, which is empty for the repository root. Throws unless
/// it names a directory inside the work tree at `root`. With an empty `root`, only the spelling is checked.
std::string read_cwd(const Setting& cwd, const std::string& root);

/// Returns the distinct `cwd`s of all commands, except the repository root.
Strings project_directories(const Config& config);

/// Returns whether `path` is `cwd` or below it.
bool is_within(std::string_view cwd, std::string_view path);

/// Returns `cwd` and each directory above it, ending with the repository root.
Strings directories_up_from(std::string cwd);

/// Returns `path` relative to `cwd`, as a command that runs there would name it.
std::string relative_to_cwd(const std::string& cwd, const std::string& path);

/// Returns a glob pattern that matches only this path.
std::string glob_quoted(std::string_view path);

/// Returns whether `path` is below `cwd` and matches `patterns`, which are relative to `cwd`. A pattern that starts
/// with `!` excludes files. If there is no other kind of pattern, all remaining files match.
bool covers_file(const std::string& cwd, const Strings& patterns, const std::string& path);

/// Returns the file that a tool running in `cwd` means by the relative path `written`. Some tools write paths relative
/// to a parent directory, as cargo does from its workspace. A parent is accepted only if the path then names a file
/// below `cwd`.
std::string resolve_from_cwd(const std::string& cwd, const std::string& written,
                             const std::function<bool(const std::string&)>& is_file);

}  // namespace fixwright
