#include "core/git/recent_history.hpp"

#include <algorithm>
#include <future>

namespace fixwright {
namespace {

/// Compares pairs of commits with a single git call. Each pair has the format "LATER EARLIER".
std::vector<RecentHistory::EarlierCommit> diff_commit_pairs(const Git& git, const Strings& pairs) {
  std::vector<RecentHistory::EarlierCommit> commits;
  if (pairs.empty()) return commits;
  const auto log = git.attempt(
      {"diff-tree", "--stdin", "--always", "-r", "--raw", "-z", "--no-renames", "--diff-filter=a", "--format=%ct %P"},
      join(pairs, "\n") + '\n');
  const auto records = split(log.out, '\0');
  for (std::size_t i = 0; i + 1 < records.size(); ++i) {
    const auto fields = split(trim(records[i]), ' ');
    if (fields.size() == 2) {
      // A commit's header is "TIME PARENT".
      commits.push_back({ObjectId(fields[1]), parse_integer(fields[0]).value_or(0)});
    } else if (fields.size() == 5 && !commits.empty()) {
      // A file's record is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", and the next record is its path.
      ++i;
      commits.back().blobs.emplace(records[i], fields[2]);
    }
  }
  return commits;
}

}  // namespace

RecentHistory RecentHistory::read(const Git& git, const ObjectId& head) {
  RecentHistory history;
  if (head.empty()) return history;
  auto reflog = std::async(std::launch::async, [&] {
    return git.attempt({"rev-list", "-20", "--walk-reflogs", "HEAD", "--"}).out;
  });
  auto seen = split_copies(git.attempt({"rev-list", "-300", "--first-parent", head, "--"}).out, '\n');
  Strings parent_pairs;
  for (std::size_t i = 1; i < seen.size(); ++i) parent_pairs.push_back(seen[i - 1] + ' ' + seen[i]);
  history.ancestors = diff_commit_pairs(git, parent_pairs);

  Strings reflog_pairs;
  for (auto& commit : split_copies(reflog.get(), '\n')) {
    if (std::ranges::count(seen, commit) > 0) continue;
    reflog_pairs.push_back(head + ' ' + commit);
    seen.push_back(std::move(commit));
  }
  history.reflog_commits = diff_commit_pairs(git, reflog_pairs);

  for (const auto& ancestor : history.ancestors) {
    for (const auto& [path, blob] : ancestor.blobs)
      history.replaced.try_emplace(path, Version{blob, ancestor.replaced_at});
  }
  return history;
}

}  // namespace fixwright
