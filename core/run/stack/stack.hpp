#pragma once

#include <deque>
#include <vector>

#include "core/host/host.hpp"
#include "core/publish/deferred_writes.hpp"
#include "core/run/stack/candidate.hpp"
#include "core/run/stack/composer.hpp"
#include "core/tracking/applied_fixes.hpp"
#include "core/verify/verdict.hpp"

namespace fixwright {

/// The repository as it will be once the candidates so far are published, and how the tasks so far have ended.
class Stack : public BaseTexts {
public:
  enum class Standing : std::uint8_t { waiting, over, failed };

  Stack(const RepoState& state, std::span<const Finding> findings, Host& host, bool committing);

  const RepoState& state() const { return state_; }
  AppliedFixes& applied_fixes() { return *applied_fixes_; }
  bool committing() const { return committing_; }
  Standing standing(FindingIndex finding) const { return standings_[finding]; }

  /// The task's targets that have no ending yet; none if they are all twins that nobody selected.
  Targets open_targets(const Task& task) const;

  FileText head(const std::string& path) override;
  std::optional<FileText> own(Layer layer, const std::string& path) override;
  std::optional<Refusal> obstacle(const std::string& path) override;
  bool has_directory(const std::string& path) override;
  Mode mode(const std::string& path) const;
  Head tip() const;
  /// With all candidates, and `top` on them.
  Snapshot tree(const Patch& top = {}) const { return tree_of_first(size(), top); }
  /// From no candidate to the first `count`.
  BeforeAfter step_over(std::size_t count);

  /// Oldest first. Only the first and the last that change a file are sure to hold its texts.
  const std::deque<Candidate>& candidates() const { return candidates_; }
  std::size_t size() const { return candidates_.size(); }
  void push(Candidate candidate);
  /// Lets go of the texts that the last candidate has replaced. Their edits stay, and bring them back if need be.
  void release_texts();
  /// Makes one of `count` candidates from `first` on, which keeps look-ups short.
  void fold(std::size_t first, std::size_t count);
  /// Folds the top into those below that are not much larger. Folding each new candidate into one large one would copy
  /// that one's edits each time.
  void fold_like_sizes();
  /// Removes the candidates from `first` on, and gives them as one.
  Candidate take_from(std::size_t first);
  /// What batch checks have shown of the first fixes, in order.
  void record(const std::vector<CheckStatus>& checks);

  /// Makes the endings of the first candidate final. It has no fix, or it has been published and gave `next`.
  void settle_first(const std::optional<RepoState>& next = {});
  /// Drops all candidates, since the repository has changed under them.
  void start_over();
  TaskResults take_settled() { return std::move(settled_); }

private:
  Snapshot tree_of_first(std::size_t count, const Patch& top = {}) const;
  /// The last of the first `count` candidates to change each file of `change` gets its texts back.
  void restore_texts(const Changeset& change, std::size_t count);
  /// The same for those that are next after the first candidate to change its files.
  void restore_texts_above_first();
  void move_to(const RepoState& state);
  FileText published_text(Layer layer, const std::string& path);

  RepoState state_;
  std::span<const Finding> findings_;
  Host& host_;
  bool committing_;
  std::optional<AppliedFixes> applied_fixes_;
  std::optional<DeferredWrites> deferred_;
  std::unordered_map<std::string, FileText> working_;

  ObjectId base_;
  Patch landed_;  ///< Since `base_`. Without commits, later fixes are placed and checked on top of these.
  std::deque<Candidate> candidates_;
  std::deque<std::size_t> notes_below_;  ///< For each candidate, how many notes the tracker had before it.
  bool has_released_ = false;
  std::vector<Standing> standings_;
  TaskResults settled_;
};

/// Whether what depends on a finding with this refusal must wait.
inline bool blocks_dependents(const Refusal& refusal) {
  return is_failure(refusal.code) || refusal.code == Code::dependency_failed;
}

}  // namespace fixwright
