#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/config/config.hpp"
#include "core/config/setting.hpp"

// What a command's `cwd` means. Directories and paths are from the top of the work tree, unless said otherwise.
namespace fixwright {

/// In one spelling, without links, and empty for the top. Throws unless it is a directory of the work tree at `root`.
std::string read_cwd(const Setting& cwd, const std::string& root);

/// The `cwd` of each command that has one.
Strings project_directories(const Config& config);

/// Whether `path` is `cwd` or below it.
bool is_within(std::string_view cwd, std::string_view path);

/// `cwd` and each directory above it, up to the top.
Strings directories_up_from(std::string cwd);

/// As a command in `cwd` would name it.
std::string seen_from(const std::string& cwd, const std::string& path);

/// A pattern that matches just this path.
std::string glob_quoted(std::string_view path);

/// Whether `path` is below `cwd` and matches `patterns` from there. One that starts with `!` leaves files out.
bool covers_file(const std::string& cwd, const Strings& patterns, const std::string& path);

/// The file that a tool in `cwd` means by the relative path `written`. Some count from a directory further up, as cargo
/// does from its workspace; that is believed only if it leads back to a file below `cwd`.
std::string meant_from(const std::string& cwd, const std::string& written,
                       const std::function<bool(const std::string&)>& is_file);

}  // namespace fixwright
