#include "core/git/recent_history.hpp"

#include <algorithm>
#include <future>

namespace fixwright {
namespace {

/// Each line of `pairs` is a later commit and an earlier one.
std::vector<RecentHistory::PastCommit> steps_between(const Git& git, const Strings& pairs) {
  std::vector<RecentHistory::PastCommit> steps;
  if (pairs.empty()) return steps;
  const auto log = git.attempt(
      {"diff-tree", "--stdin", "--always", "-r", "--raw", "-z", "--no-renames", "--diff-filter=a", "--format=%ct %P"},
      join(pairs, "\n") + '\n');
  const auto records = split(log.out, '\0');
  for (std::size_t i = 0; i + 1 < records.size(); ++i) {
    const auto fields = split(trim(records[i]), ' ');
    if (fields.size() == 2) steps.push_back({ObjectId(fields[1]), parse_integer(fields[0]).value_or(0)});
    if (fields.size() == 5 && !steps.empty()) steps.back().blobs.emplace(records[++i], fields[2]);
  }
  return steps;
}

}  // namespace

RecentHistory RecentHistory::read(const Git& git, const ObjectId& head) {
  RecentHistory past;
  if (head.empty()) return past;
  auto reflog = std::async(std::launch::async, [&] {
    return git.attempt({"rev-list", "-20", "--walk-reflogs", "HEAD", "--"}).out;
  });
  auto known = split_copies(git.attempt({"rev-list", "-300", "--first-parent", head, "--"}).out, '\n');
  Strings pairs;
  for (std::size_t i = 1; i < known.size(); ++i) pairs.push_back(known[i - 1] + ' ' + known[i]);
  past.ancestors = steps_between(git, std::exchange(pairs, {}));
  for (auto& commit : split_copies(reflog.get(), '\n')) {
    if (std::ranges::count(known, commit) > 0) continue;
    pairs.push_back(head + ' ' + commit);
    known.push_back(std::move(commit));
  }
  past.visited = steps_between(git, pairs);
  for (const auto& step : past.ancestors) {
    for (const auto& [path, blob] : step.blobs) past.replaced.try_emplace(path, Version{blob, step.until});
  }
  return past;
}

}  // namespace fixwright
