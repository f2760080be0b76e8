#pragma once

#include <deque>
#include <vector>

#include "core/run/stack/base_tree.hpp"
#include "core/run/stack/candidate.hpp"
#include "core/run/stack/composer.hpp"
#include "core/run/stack/hidden_changes.hpp"
#include "core/tracking/applied_fixes.hpp"

namespace fixwright {

/// The candidates that are prepared but not yet published, each on top of those before it. It answers questions about
/// the repository as if they had all landed, so that the next fix can be prepared without waiting for them.
///
///     stack.push(a);           // a changes x.c
///     stack.push(b);           // b changes x.c again, and was composed on a's result
///     stack.base_text("x.c");  // HEAD's text with a and b
///     stack.take_from(1);      // b failed a check. Its findings are pending again
///     stack.finish_first(next);  // a has been published. Its results are final, and the stack is empty
class Stack : public BaseTexts {
public:
  /// Where a finding is in this run, counting the unpublished candidates.
  enum class FindingState : std::uint8_t { pending, done, failed };

  /// `own_fix` is null unless the run commits the user's own change.
  Stack(BaseTree base, const Findings& findings, const OwnFix* own_fix);

  const BaseTree& base() const { return base_; }
  const RepoState& state() const { return base_.state(); }
  AppliedFixes& applied_fixes() { return *applied_fixes_; }

  FindingState state_of(FindingIndex finding) const { return finding_states_[finding]; }
  /// Returns the task's pending targets, or none if no selected finding is among them.
  Targets open_targets(const Task& task) const;

  // The repository with all candidates applied.
  FileText base_text(const std::string& path) override;
  std::optional<FileText> differing_text(Layer layer, const std::string& path) override;
  std::optional<Refusal> obstacle(const std::string& path) override;
  bool has_directory(const std::string& path) override;
  bool blocks_hidden_changes(const std::string& path, const Change& change) override;
  bool removes_name_in_use(const std::string& path, const Change& change, const Change& unstaged) override;
  Mode mode(const std::string& path) const;
  /// Returns the parent for the next commit.
  Head tip() const;
  /// Returns a composer for fixes on top of the stack.
  Composer composer();
  /// Returns the tree with all candidates, and then `top`.
  Snapshot snapshot(const Patch& top = {});
  /// Returns the trees without and with `top`, both with all candidates.
  BeforeAfter before_and_after(const Patch& top);
  /// Returns the trees without any candidate and with the first `count`.
  BeforeAfter before_and_after_first(std::size_t count);

  /// The oldest candidate is first.
  const std::deque<Candidate>& candidates() const { return candidates_; }
  std::size_t size() const { return candidates_.size(); }
  /// The size of the file versions that a later candidate has replaced. Merging candidates frees them.
  std::size_t superseded_bytes() const { return superseded_bytes_; }

  void push(Candidate candidate);
  /// Merges `count` candidates from `first` on into one, which keeps look-ups short.
  void merge(std::size_t first, std::size_t count);
  /// Merges the top candidate into those below it that are not much larger. Merging each new candidate into one large
  /// candidate would copy that one's edits every time.
  void merge_similar_sizes();
  /// Removes the candidates from `first` on, and returns them merged into one.
  Candidate take_from(std::size_t first);
  /// Records what the batch checks have shown. `statuses` has one entry for each of the stack's first fixes.
  void record(std::span<const CheckStatus> statuses);
  /// Removes the first candidate and makes its results final. `next` is the state after its publication, if it had one.
  void finish_first(const std::optional<RepoState>& next = {});
  /// Drops all candidates and reads the repository again, because someone else has changed it.
  void start_over();

  TaskResults take_final_results() { return std::move(final_results_); }

private:
  /// Returns the newest candidate's change to the file in the base, or null if no candidate changes it.
  const FileChange* last_change_of(const std::string& path) const;
  void note_in_tracker(const TaskResult& fix);

  BaseTree base_;
  const Findings& findings_;
  const OwnFix* own_fix_;
  std::optional<AppliedFixes> applied_fixes_;
  std::optional<HiddenChanges> hidden_changes_;  ///< They are read when first needed.
  std::deque<Candidate> candidates_;
  /// For each candidate, how many notes the tracker had before it. Dropping it makes the tracker forget the rest.
  std::deque<std::size_t> notes_below_;
  std::size_t superseded_bytes_ = 0;
  std::vector<FindingState> finding_states_;
  TaskResults final_results_;
};

}  // namespace fixwright
