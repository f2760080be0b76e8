#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/strings.hpp"

namespace fixwright {

/// Appends `path` to `directory`. An absolute `path` is returned unchanged.
std::string join_path(std::string_view directory, std::string_view path);
std::string parent_of(std::string_view path);
/// Returns, sorted, every directory that is above one of the relative `paths`, except the one at which they start.
Strings directories_of(const Strings& paths);
std::string_view name_of(std::string_view path);

/// Removes `.`, `..`, and doubled or trailing slashes, without looking at the file system.
std::string normal_path(std::string_view path);

/// Resolves symbolic links, as far as the path exists.
std::string real_path(const std::string& path);

/// Returns `path` relative to `directory`, or nothing if it is outside. The directory itself gives an empty string.
std::optional<std::string> path_below(std::string_view directory, std::string_view path);

std::string current_directory();

/// Returns this process's PATH, or a default if it is not set.
std::string search_path();

/// Returns the path of the first executable called `name` in `search_path()`.
std::optional<std::string> find_program(std::string_view name);

/// Returns fixwright's directory below an XDG base directory. For example, the arguments "XDG_CACHE_HOME" and ".cache"
/// give ~/.cache/fixwright unless that variable is set.
std::string user_directory(const char* variable, std::string_view below_home);

std::string file_uri(std::string_view path);

/// Decodes percent escapes, and turns a `file:` URI into its path. Any other scheme stays in the result.
std::string path_of_uri(std::string_view uri);

}  // namespace fixwright
