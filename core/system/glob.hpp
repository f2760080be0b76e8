#pragma once

#include <string_view>

#include "core/base/strings.hpp"

namespace fixwright {

/// Shell wildcards against a name such as a rule; `*` also crosses `/`.
bool matches_name(const Strings& patterns, std::string_view name);

/// A pattern from the top of the work tree, where `**` stands for any number of directories.
bool matches_from_root(std::string_view pattern, std::string_view path);

/// As in .gitignore: a pattern with no `/` matches at any depth, and a directory stands for all that is below it.
bool matches_path(const Strings& patterns, std::string_view path);

/// The files that a pattern names, sorted. A relative pattern starts at `directory`; results are absolute.
Strings expand_glob(const std::string& directory, const std::string& pattern);

}  // namespace fixwright
