#include "core/locate/baseline/history_search.hpp"

#include <algorithm>
#include <unordered_map>

namespace fixwright {
namespace {

/// Bounds the time spent on a history of sweeping commits.
constexpr std::size_t max_versions = 5000;

/// The report's files as one commit after another has them.
class Walk {
public:
  Walk(const RepoState& state, const std::vector<AssumedFile>& files) : state_(state) {
    for (const auto& file : files) files_.emplace(file.path, &file);
    for (const auto& file : files) consider(file, state.head_text(file.path), at_head_);
    judge(state.head().commit, at_head_);
  }

  std::optional<BetterCommit> best() && {
    auto versions = at_head_;
    for (const auto& step : state_.recent_history().ancestors) take(step, versions);
    for (const auto& step : state_.recent_history().visited) take(step, versions = at_head_);
    return std::move(best_);
  }

private:
  /// Only of the files that are not as presumed.
  struct Versions {
    std::map<std::string, std::pair<Text, std::ptrdiff_t>> files;
    std::ptrdiff_t gain = 0;  ///< By how many misfits they are better.
  };

  static void consider(const AssumedFile& file, const FileText& text, Versions& versions) {
    if (!text) return;
    if (const auto earlier = versions.files.extract(file.path)) versions.gain -= earlier.mapped().second;
    if (*text == file.text) return;
    const auto gain = static_cast<std::ptrdiff_t>(file.mismatch.total() - file.evidence.mismatch_with(*text).total());
    versions.files[file.path] = {*text, gain};
    versions.gain += gain;
  }

  void take(const RecentHistory::PastCommit& step, Versions& versions) {
    for (const auto& [path, blob] : step.blobs) {
      const auto file = files_.find(path);
      if (file == files_.end()) continue;
      if (++read_ > max_versions) return;
      consider(*file->second, state_.text_of(path, Entry{Mode::file, blob}), versions);
    }
    judge(step.commit, versions);
  }

  void judge(const ObjectId& commit, const Versions& versions) {
    if (versions.gain <= best_gain_) return;
    best_gain_ = versions.gain;
    best_ = {commit, {}};
    for (const auto& [path, version] : versions.files) best_->differing.emplace(path, version.first);
  }

  const RepoState& state_;
  std::unordered_map<std::string_view, const AssumedFile*> files_;
  Versions at_head_;
  std::size_t read_ = 0;
  std::ptrdiff_t best_gain_ = 0;
  std::optional<BetterCommit> best_;
};

}  // namespace

std::optional<BetterCommit> better_commit(const RepoState& state, const std::vector<AssumedFile>& files) {
  if (!state.workspace().git ||
      std::ranges::all_of(files, [](const AssumedFile& file) { return file.mismatch.total() == 0; }))
    return std::nullopt;
  return Walk(state, files).best();
}

bool has_better_version(const RepoState& state, const AssumedFile& file) {
  const auto is_better = [&](const FileText& text) {
    const auto mismatch = text ? file.evidence.mismatch_with(*text) : file.mismatch;
    return mismatch.contradictions == 0 && mismatch.total() <= file.mismatch.total();
  };
  const auto has_better = [&](const RecentHistory::PastCommit& step) {
    const auto blob = step.blobs.find(file.path);
    return blob != step.blobs.end() && is_better(state.text_of(file.path, Entry{Mode::file, blob->second}));
  };
  return is_better(state.disk_text(file.path)) || is_better(state.head_text(file.path)) ||
         std::ranges::any_of(state.recent_history().ancestors, has_better) ||
         std::ranges::any_of(state.recent_history().visited, has_better);
}

}  // namespace fixwright
