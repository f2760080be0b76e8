#include "core/locate/moved_files.hpp"

#include "core/git/changes/renames.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

std::optional<ObjectId> MovedFiles::last_commit_with(const std::string& path) const {
  if (state_.committed().find(path)) return state_.head().commit;
  for (const auto& ancestor : state_.recent_history().ancestors) {
    if (ancestor.blobs.contains(path)) return ancestor.commit;
  }
  return std::nullopt;
}

std::optional<std::string> MovedFiles::new_path_of(const std::string& path) {
  // Each comparison starts git several times, which an old report with many lost files must not do without end.
  constexpr std::size_t max_comparisons = 16;
  const auto commit = state_.workspace().git ? last_commit_with(path) : std::nullopt;
  if (!commit) return std::nullopt;
  if (!renames_.contains(*commit)) {
    if (renames_.size() == max_comparisons) return std::nullopt;
    renames_[*commit] = renames_since(state_.workspace().repository().git(), *commit);
  }
  const auto& renames = renames_.at(*commit);
  const auto renamed = renames.find(path);
  if (renamed == renames.end() || file_info(join_path(state_.root(), renamed->second)).kind != FileKind::regular)
    return std::nullopt;
  return renamed->second;
}

}  // namespace fixwright
