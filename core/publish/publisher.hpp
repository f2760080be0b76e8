#pragma once

#include <future>
#include <optional>
#include <stop_token>

#include "core/git/hooks.hpp"
#include "core/host/host.hpp"
#include "core/publish/changeset.hpp"
#include "core/publish/write_lock.hpp"

namespace fixwright {

struct Publication {
  enum class Result : std::uint8_t {
    landed,
    outdated,  ///< The branch, the index or a file has changed under the changeset, so it must be prepared again.
    refused,
  };
  Result result = Result::landed;
  std::optional<Refusal> refusal;
  std::optional<RepoState> next;  ///< Once it has landed.
};

/// What stays the same for all publications of a run.
struct Publishing {
  const WriteLock& lock;
  std::optional<PublishingHooks> hooks;  ///< Needed for commits.
  Host& host;
  std::stop_token stop;
};

/// The only code that changes the user's branch, index and working text. Until the branch moves, a failure changes
/// nothing. After that, what cannot be finished stays in the journal for the next run.
/// The changeset's objects must be stored, and `state` is the one that it was prepared on.
Publication publish(const Publishing& run, const RepoState& state, const Changeset& changeset,
                    std::future<LedgerAddition> records);

}  // namespace fixwright
