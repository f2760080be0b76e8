#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fixwright {

/// `path` below `directory`; an absolute `path` stands as it is.
std::string join_path(std::string_view directory, std::string_view path);
std::string parent_of(std::string_view path);
std::string_view name_of(std::string_view path);

/// Without `.`, `..` and doubled or final slashes. Looks at no file.
std::string normal_path(std::string_view path);

/// With symbolic links resolved, as far as the path exists.
std::string real_path(const std::string& path);

/// The part of `path` below `directory`, if it is there.
std::optional<std::string> path_below(std::string_view directory, std::string_view path);

std::string current_directory();

/// Our PATH.
std::string search_path();

/// Where our PATH has it.
std::optional<std::string> find_program(std::string_view name);

/// This program's directory below an XDG base directory, such as ("XDG_CACHE_HOME", ".cache").
std::string user_directory(const char* variable, std::string_view below_home);

std::string file_uri(std::string_view path);

/// Percent-decoded. A `file:` URI becomes its path; any other text keeps its form.
std::string path_of_uri(std::string_view uri);

}  // namespace fixwright
