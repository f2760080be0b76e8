#include "core/locate/baseline/history_search.hpp"

#include <algorithm>
#include <unordered_map>

namespace fixwright {
namespace {

/// This limit bounds the time spent on a history whose commits each change many files.
constexpr std::size_t max_versions = 5000;

/// Scores the report's files as they are in HEAD and in each recent commit, and keeps the best commit.
class CommitSearch {
public:
  CommitSearch(const RepoState& state, const std::vector<AssumedFile>& files) : state_(state) {
    for (const auto& file : files) files_.emplace(file.path, &file);
    for (const auto& file : files) set_version(file, state.head_text(file.path), at_head_);
    keep_if_best(state.head().commit, at_head_);
  }

  std::optional<BetterCommit> best() && {
    // Each ancestor is given as its difference from the previous one, and each visited commit as its difference from
    // HEAD.
    auto versions = at_head_;
    for (const auto& past_commit : state_.recent_history().ancestors) try_commit(past_commit, versions);
    for (const auto& past_commit : state_.recent_history().reflog_commits) {
      versions = at_head_;
      try_commit(past_commit, versions);
    }
    return std::move(best_);
  }

private:
  /// One commit's versions of the files that differ from their assumed text.
  struct Versions {
    std::map<std::string, std::pair<Text, std::ptrdiff_t>> files;  ///< Each has its text and its share of `gain`.
    std::ptrdiff_t gain = 0;  ///< How many fewer mismatches these versions have than the assumed texts.
  };

  static void set_version(const AssumedFile& file, const FileText& text, Versions& versions) {
    if (!text) return;
    if (const auto earlier = versions.files.extract(file.path)) versions.gain -= earlier.mapped().second;
    if (*text == file.text) return;
    const auto gain = static_cast<std::ptrdiff_t>(file.mismatch.total() - file.evidence.mismatch_with(*text).total());
    versions.files[file.path] = {*text, gain};
    versions.gain += gain;
  }

  void try_commit(const RecentHistory::EarlierCommit& past_commit, Versions& versions) {
    for (const auto& [path, blob] : past_commit.blobs) {
      const auto file = files_.find(path);
      if (file == files_.end()) continue;
      if (versions_read_ == max_versions) return;
      ++versions_read_;
      set_version(*file->second, state_.text_of(path, Entry{Mode::file, blob}), versions);
    }
    keep_if_best(past_commit.commit, versions);
  }

  void keep_if_best(const ObjectId& commit, const Versions& versions) {
    if (versions.gain <= best_gain_) return;
    best_gain_ = versions.gain;
    best_ = {commit, {}};
    for (const auto& [path, version] : versions.files) best_->differing.emplace(path, version.first);
  }

  const RepoState& state_;
  std::unordered_map<std::string_view, const AssumedFile*> files_;
  Versions at_head_;
  std::size_t versions_read_ = 0;
  std::ptrdiff_t best_gain_ = 0;
  std::optional<BetterCommit> best_;
};

}  // namespace

std::optional<BetterCommit> better_commit(const RepoState& state, const std::vector<AssumedFile>& files) {
  if (!state.workspace().git ||
      std::ranges::all_of(files, [](const AssumedFile& file) { return file.mismatch.total() == 0; }))
    return std::nullopt;
  return CommitSearch(state, files).best();
}

bool has_better_version(const RepoState& state, const AssumedFile& file) {
  const auto is_better = [&](const FileText& text) {
    const auto mismatch = text ? file.evidence.mismatch_with(*text) : file.mismatch;
    return mismatch.contradictions == 0 && mismatch.total() <= file.mismatch.total();
  };
  const auto has_better = [&](const RecentHistory::EarlierCommit& past_commit) {
    const auto blob = past_commit.blobs.find(file.path);
    return blob != past_commit.blobs.end() && is_better(state.text_of(file.path, Entry{Mode::file, blob->second}));
  };
  return is_better(state.disk_text(file.path)) || is_better(state.head_text(file.path)) ||
         std::ranges::any_of(state.recent_history().ancestors, has_better) ||
         std::ranges::any_of(state.recent_history().reflog_commits, has_better);
}

}  // namespace fixwright
