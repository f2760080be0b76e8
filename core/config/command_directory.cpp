#include "core/config/command_directory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/base/unicode.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"

namespace fixwright {

std::string read_cwd(const Setting& cwd, const std::string& root) {
  if (cwd && !cwd.node().is_string()) cwd.reject(R"(must be a string, such as "services/api".)");
  const auto written = replace_all(cwd.text(), "\\", "/");
  if (written.empty()) return {};
  const auto reject = [&](std::string_view problem) {
    cwd.reject(fmt::format(R"(is "{}", which {}. Name a directory relative to the repository root.)",
                           one_line(cwd.text()), problem));
  };
  if (written.starts_with('/') || written.starts_with("~/") || written.substr(1, 2) == ":/") reject("is absolute");
  if (root.empty()) {
    const auto path = normal_path(written + "/.");
    if (is_within("..", path)) reject("is outside the repository");
    if (contains('/' + lower(path) + '/', "/.git/")) reject("enters .git");
    return path == "." ? "" : path;
  }
  const auto directory = real_path(normal_path(join_path(root, written)));
  const auto inside = path_below(real_path(root), directory);
  if (!inside) reject("is outside the repository");
  if (contains('/' + lower(inside.value()) + '/', "/.git/")) reject("enters .git");
  const auto kind = written.find('\0') == std::string::npos ? file_info(directory).kind : FileKind::missing;
  if (kind != FileKind::directory) reject(kind == FileKind::missing ? "does not exist" : "is a file");
  return inside.value();
}

Strings project_directories(const Config& config) {
  std::set<std::string> directories;
  const auto add = [&](const auto& commands) {
    for (const NamedCommand& each : commands) directories.insert(each.cwd);
  };
  add(config.sources);
  add(config.checks);
  add(config.fixers);
  add(config.formatters);
  directories.erase("");
  return {directories.begin(), directories.end()};
}

bool is_within(std::string_view cwd, std::string_view path) {
  return cwd.empty() || (path.starts_with(cwd) && (path.size() == cwd.size() || path[cwd.size()] == '/'));
}

Strings directories_up_from(std::string cwd) {
  Strings directories;
  for (; !cwd.empty(); cwd = parent_of(cwd)) directories.push_back(cwd);
  directories.emplace_back();
  return directories;
}

std::string relative_to_cwd(const std::string& cwd, const std::string& path) {
  if (cwd.empty() || path.empty() || path.starts_with('/')) return path;
  return std::filesystem::path(path).lexically_relative(cwd).string();
}

std::string glob_quoted(std::string_view path) {
  std::string pattern;
  for (const char c : path) {
    if (contains("*?[", {&c, 1})) {
      pattern += {'[', c, ']'};
    } else if (c == '\\') {
      pattern += {c, c};
    } else {
      pattern += c;
    }
  }
  return pattern;
}

bool covers_file(const std::string& cwd, const Strings& patterns, const std::string& path) {
  if (!is_within(cwd, path)) return false;
  const auto relative = std::string_view(path).substr(cwd.empty() ? 0 : std::min(cwd.size() + 1, path.size()));
  Strings included;
  Strings excluded;
  for (const auto& pattern : patterns) {
    if (pattern.starts_with('!')) {
      excluded.push_back(pattern.substr(1));
    } else {
      included.push_back(pattern);
    }
  }
  return (included.empty() || matches_path(included, relative)) && !matches_path(excluded, relative);
}

std::string resolve_from_cwd(const std::string& cwd, const std::string& written,
                             const std::function<bool(const std::string&)>& is_file) {
  if (cwd.empty()) return written;
  for (const auto& start : directories_up_from(cwd)) {
    auto path = normal_path(join_path(start, written));
    if (is_within(cwd, path) && is_file(path)) return path;
  }
  return join_path(cwd, written);
}

}  // namespace fixwright
