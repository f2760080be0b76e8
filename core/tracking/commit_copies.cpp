#include "core/tracking/commit_copies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/git/message_lines.hpp"

namespace fixwright {

std::string CommitCopies::author_time_of(const ObjectId& commit) {
  if (const auto known = author_times_.find(commit); known != author_times_.end()) return known->second;
  std::string wanted;
  for (const auto* entry : state_.ledger().read_so_far()) {
    if (!entry->commit.empty() && author_times_.try_emplace(entry->commit).second) wanted += entry->commit + '\n';
  }
  // A partial clone would otherwise ask its remote for every missing commit.
  const auto git = state_.workspace().repository().git().with_variable("GIT_NO_LAZY_FETCH", "1");
  const auto listed = git.attempt({"rev-list", "--no-walk", "--ignore-missing", "--format=%H %at", "--stdin"}, wanted);
  for (const auto line : split(listed.out, '\n')) {
    const auto fields = split(line, ' ');
    if (fields.size() == 2 && fields[0] != "commit") author_times_[ObjectId(fields[0])] = fields[1];
  }
  return author_times_[commit];
}

CommitCopies::Trailers CommitCopies::read_trailers(const ObjectId& since) const {
  const auto& head = state_.head().commit;
  const auto log = state_.workspace().repository().git().attempt(
      {"log", "-z", "--topo-order", "--no-show-signature", "--format=%H%n%at%n%B", "--fixed-strings",
       "--grep=Fixwright-", fmt::format("--grep={}", revert_prefix), since.empty() ? head : since + ".." + head, "--"});
  Trailers trailers;
  std::set<std::string> reverted;
  // The log is newest first, so a revert is seen before the commit that it reverts.
  for (const auto& record : nul_separated(log.out)) {
    const auto lines = split(record, '\n');
    if (lines.size() < 2) continue;
    const ObjectId commit(lines[0]);
    if (reverted.contains(commit)) continue;
    // A commit that the ledger knows by its id belongs to its own entry.
    const bool is_original = author_times_.contains(commit);
    for (const auto line : lines) {
      if (const auto target = commit_reverted_by(line)) reverted.emplace(*target);
      // A squash indents the messages that it joins.
      if (!is_original && trim(line).starts_with("Fixwright-"))
        trailers[std::string(trim(line))].emplace_back(lines[1]);
    }
  }
  return trailers;
}

CommitCopies::Trace CommitCopies::trace_of(const LedgerEntry& entry) {
  if (state_.head().commit.empty()) return Trace::none;
  const auto time = author_time_of(entry.commit);
  const bool is_pruned = time.empty();
  const auto [trailers, is_new] = trailers_by_run_.try_emplace(std::string(is_pruned ? "" : entry.run()));
  if (is_new) trailers->second = read_trailers(is_pruned ? ObjectId() : entry.commit);

  const auto name = entry.undoes.empty() ? finding_trailer : undo_trailer;
  const auto times = trailers->second.find(fmt::format("{}: {}", name, entry.findings[0].id));
  if (times == trailers->second.end()) return Trace::none;
  return std::ranges::count(times->second, time) > 0 ? Trace::copy : Trace::named;
}

}  // namespace fixwright
