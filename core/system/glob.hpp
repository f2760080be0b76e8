#pragma once

#include <string_view>

#include "core/base/strings.hpp"

namespace fixwright {

/// Returns whether any of the shell patterns matches a name, such as a rule's. `*` also matches `/`.
bool matches_name(const Strings& patterns, std::string_view name);

/// Matches a pattern against a whole path from the repository root. `**` matches any number of directories.
bool matches_from_root(std::string_view pattern, std::string_view path);

/// Returns whether any pattern matches as in .gitignore: a pattern with no `/` matches at any depth, and a pattern for
/// a directory matches everything below it.
bool matches_path(const Strings& patterns, std::string_view path);

/// Returns the sorted, absolute paths of the files that match `pattern`. A relative pattern starts at `directory`.
Strings expand_glob(const std::string& directory, const std::string& pattern);

}  // namespace fixwright
