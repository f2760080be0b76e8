#pragma once

#include <memory>

#include "core/git/commit/commit_route.hpp"
#include "core/run/commit/commit_subject.hpp"
#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/checkouts.hpp"

namespace fixwright {

/// Creates a run's commits without moving the branch. It uses `git commit` in a scratch checkout if hooks, signing or
/// filters require that, and otherwise builds the commits in memory.
class Committer {
public:
  /// Refuses if the commits need a scratch checkout and there is no consent. `in_bulk` says that many commits are made
  /// before any is published.
  static Result<Committer> open(const RepoState& state, const Strings& paths, Identity identity, bool in_bulk,
                                bool skips_hooks, Checkouts& checkouts, const std::stop_token& stop);

  /// Returns whether each commit takes a `git commit` in a scratch checkout.
  bool is_slow() const { return is_slow_; }
  /// Creates the candidate's commit on top of `stack`.
  Result<Commit> commit(const Candidate& candidate, const Stack& stack);
  /// Puts the commits of `change`, which is about to be published, into the user's repository.
  void store(const RepoState& state, const Changeset& change) {
    route_->store(state.head().commit, change.commits.back());
  }

private:
  Committer() = default;

  std::unique_ptr<CommitRoute> route_;
  bool is_slow_ = false;
  SubjectStyle subject_style_;
  std::string signer_;
};

/// Throws unless commits can be made now, and returns their author and committer.
Identity require_committable(const RepoState& state);

}  // namespace fixwright
