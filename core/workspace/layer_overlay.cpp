#include "core/workspace/layer_overlay.hpp"

#include <algorithm>
#include <set>

#include "core/git/changes/uncommitted_files.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

FileChange file_with(FileText text, Mode mode) {
  return {std::nullopt, std::move(text), Change(), mode == Mode::executable};
}

/// Returns the files that may differ from HEAD, without those that a scratch checkout gets in another way or not at
/// all.
std::set<std::string> paths_to_compare(const RepoState& state, Strings more_paths) {
  const auto& repository = state.workspace().repository();
  std::erase_if(more_paths, [&](const auto& path) { return !state.submodule_of(path).empty(); });
  std::set<std::string> paths(more_paths.begin(), more_paths.end());
  for (const auto& path : ignored_among(repository, more_paths)) paths.erase(path);
  paths.insert(state.uncommitted_files().begin(), state.uncommitted_files().end());

  // Shared paths are usually ignored, and looking for them means reading every directory.
  const auto& patterns = state.workspace().config.share;
  const auto may_be_shared = [&](std::string path) {
    for (; !path.empty(); path = parent_of(path)) {
      const auto matches = [&](const std::string& pattern) {
        return matches_from_root(pattern, path) || normal_path(pattern) == path;
      };
      if (std::ranges::any_of(patterns, matches)) return true;
    }
    return false;
  };
  if (std::ranges::none_of(paths, may_be_shared)) return paths;
  const auto shared = find_shared(repository, patterns, [](const std::string&) {});
  std::erase_if(paths, [&](const std::string& path) {
    return std::ranges::any_of(shared, [&](const std::string& each) { return path_below(each, path).has_value(); });
  });
  return paths;
}

}  // namespace

Mode mode_in(const RepoState& state, Layer layer, const std::string& path) {
  if (layer == Layer::head) return state.committed().find(path).value_or(Entry()).mode;
  if (layer == Layer::working && state.workspace().repository().config_flag("core.filemode", true)) {
    const auto info = file_info(join_path(state.root(), path));
    if (info.kind == FileKind::regular) return info.executable() ? Mode::executable : Mode::file;
  }
  return state.index().find(path).value_or(Entry()).mode;
}

Patch index_overlay(const RepoState& state) {
  Patch overlay;
  for (const auto& [path, entry] : staged_changes(state.workspace().repository(), state.head().commit)) {
    if (!entry || entry->is_file()) overlay[path] = file_with(state.text_of(path, entry), entry.value_or(Entry()).mode);
  }
  return overlay;
}

Patch working_overlay(const RepoState& state, const Strings& more_paths, const ReadText& read) {
  constexpr std::uint64_t max_file_size = 16U << 20U;
  Patch overlay;
  for (const auto& path : paths_to_compare(state, more_paths)) {
    const auto info = file_info(join_path(state.root(), path));
    const auto committed = state.committed().find(path);
    if (info.kind == FileKind::link || info.size > max_file_size) continue;
    if (committed && committed->mode == Mode::submodule) continue;
    if (auto text = read(path); text || committed)
      overlay[path] = file_with(std::move(text), mode_in(state, Layer::working, path));
  }
  return overlay;
}

}  // namespace fixwright
