#include "core/system/glob.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <span>

#include "core/system/files.hpp"

namespace fixwright {
namespace {

using Segments = std::span<const std::string_view>;

bool wildcard_match(std::string_view pattern, std::string_view name) {
  return ::fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), 0) == 0;
}

bool segments_match(Segments pattern, Segments path) {
  if (pattern.empty()) return path.empty();
  if (pattern[0] == "**") {
    return segments_match(pattern.subspan(1), path) || (!path.empty() && segments_match(pattern, path.subspan(1)));
  }
  return !path.empty() && wildcard_match(pattern[0], path[0]) && segments_match(pattern.subspan(1), path.subspan(1));
}

void collect_matching_files(const std::string& path, Segments pattern, Strings& found) {
  if (pattern.empty()) {
    if (file_info(path, Links::follow).kind == FileKind::regular) found.push_back(path);
    return;
  }
  const auto segment = pattern[0];
  if (segment.find_first_of("*?[") == std::string_view::npos) {
    collect_matching_files(join_path(path, segment), pattern.subspan(1), found);
    return;
  }
  const bool any_depth = segment == "**";
  if (any_depth) collect_matching_files(path, pattern.subspan(1), found);
  for (const auto& name : list_directory(path)) {
    const auto child = join_path(path, name);
    if (!any_depth) {
      if (wildcard_match(segment, name)) collect_matching_files(child, pattern.subspan(1), found);
    } else if (file_info(child).kind != FileKind::directory) {
      if (pattern.size() == 1) collect_matching_files(child, {}, found);
    } else if (name != ".git" && name != "node_modules") {
      collect_matching_files(child, pattern, found);
    }
  }
}

}  // namespace

bool matches_name(const Strings& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return wildcard_match(pattern, name); });
}

bool matches_from_root(std::string_view pattern, std::string_view path) {
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  return segments_match(split(pattern, '/'), split(path, '/'));
}

bool matches_path(const Strings& patterns, std::string_view path) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    if (pattern.ends_with('/')) pattern.remove_suffix(1);
    return matches_from_root((contains(pattern, "/") ? "" : "**/") + std::string(pattern) + "/**", path);
  });
}

Strings expand_glob(const std::string& directory, const std::string& pattern) {
  Strings found;
  collect_matching_files(pattern.starts_with('/') ? "/" : directory, split(pattern, '/'), found);
  std::ranges::sort(found);
  return found;
}

}  // namespace fixwright
