#include "core/system/paths.hpp"

#include <unistd.h>

#include <array>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "core/base/characters.hpp"
#include "core/base/error.hpp"
#include "core/base/strings.hpp"

namespace fixwright {
namespace fs = std::filesystem;

std::string join_path(std::string_view directory, std::string_view path) {
  if (path.starts_with('/') || directory.empty()) return std::string(path);
  std::string result(directory);
  if (!result.ends_with('/') && !path.empty()) result += '/';
  return result.append(path);
}

std::string parent_of(std::string_view path) {
  const auto slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string_view name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string normal_path(std::string_view path) {
  auto result = fs::path(path).lexically_normal().string();
  if (result.size() > 1 && result.ends_with('/')) result.pop_back();
  return result;
}

Strings directories_of(const Strings& paths) {
  std::set<std::string> directories;
  for (const auto& path : paths) {
    auto directory = parent_of(path);
    while (!directory.empty() && directories.insert(directory).second) directory = parent_of(directory);
  }
  return {directories.begin(), directories.end()};
}

std::string real_path(const std::string& path) {
  constexpr int max_links = 40;
  if (std::array<char, PATH_MAX> whole; ::realpath(path.c_str(), whole.data()) != nullptr) return whole.data();
  std::error_code error;
  fs::path result = path;
  // weakly_canonical stops at a link whose target is missing, and a write would still go through that link.
  for (int followed = 0; followed < max_links; ++followed) {
    auto resolved = fs::weakly_canonical(result, error);
    if (error) break;
    result = resolved;
    while (resolved.has_relative_path() && !fs::is_symlink(resolved, error)) resolved = resolved.parent_path();
    if (!resolved.has_relative_path()) break;
    result = (resolved.parent_path() / fs::read_symlink(resolved, error) / result.lexically_relative(resolved));
    result = normal_path(result.string());
  }
  return normal_path(result.string());
}

std::optional<std::string> path_below(std::string_view directory, std::string_view path) {
  if (directory.ends_with('/')) directory.remove_suffix(1);
  if (path == directory) return std::string();
  if (!path.starts_with(directory) || path[directory.size()] != '/') return std::nullopt;
  return std::string(path.substr(directory.size() + 1));
}

std::string current_directory() {
  std::error_code error;
  const auto directory = fs::current_path(error);
  if (error) fail("cannot use the current directory: {}. Change to one that exists.", error.message());
  return directory.string();
}

std::string search_path() {
  const char* directories = std::getenv("PATH");
  return directories != nullptr ? directories : "/usr/local/bin:/usr/bin:/bin";
}

std::optional<std::string> find_program(std::string_view name) {
  for (const auto& directory : split_copies(search_path(), ':')) {
    if (auto path = join_path(directory, name); ::access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

std::string user_directory(const char* variable, std::string_view below_home) {
  if (const char* base = std::getenv(variable); base != nullptr && *base == '/') return join_path(base, "fixwright");
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    return join_path(join_path(home, below_home), "fixwright");
  }
  fail("neither {} nor HOME is set. Set one to a directory that fixwright may write to.", variable);
}

std::string file_uri(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    if (is_letter_or_digit(c) || contains("/-._~", {&c, 1})) {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

std::string path_of_uri(std::string_view uri) {
  if (same_name(uri.substr(0, 5), "file:")) {
    uri.remove_prefix(5);
    if (uri.starts_with("//localhost/")) uri.remove_prefix(11);
    if (uri.starts_with("///")) uri.remove_prefix(2);
  }
  std::string path;
  path.reserve(uri.size());
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned byte = 0;
    const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ptr == &uri[i + 1] + 2;
    path += escaped ? static_cast<char>(byte) : uri[i];
    if (escaped) i += 2;
  }
  return path;
}

}  // namespace fixwright
