#pragma once

#include <future>
#include <optional>
#include <stop_token>

#include "core/git/hooks.hpp"
#include "core/host/host.hpp"
#include "core/model/destination.hpp"
#include "core/publish/changeset.hpp"
#include "core/publish/write_lock.hpp"
#include "core/state/ledger.hpp"

namespace fixwright {

struct Publication {
  enum class Result : std::uint8_t {
    landed,
    outdated,  ///< The branch, the index or a file has changed since the changeset was prepared.
    refused,
  };
  Result result = Result::landed;
  std::optional<Refusal> refusal;
  std::optional<RepoState> next;  ///< The repository after the changeset has landed.
};

/// What stays the same for all publications of a run.
struct Publishing {
  const WriteLock& lock;
  Layer base;
  Destination destination;
  std::optional<PublishingHooks> hooks;  ///< It must be set if the destination is a commit.
  Host& host;
  std::stop_token stop;
};

/// Makes a changeset real. This is the only code that changes the user's branch, index and working text.
///
/// Everything that can fail comes before the branch moves, so a failure changes nothing. For one commit that fixes a
/// closed file a.c and a file b.c that is open in an editor, the steps are:
///
///     lock the index, and check that HEAD, the index and both files are as the changeset expects
///     write the journal, which lets the next command finish after a kill
///     write the new a.c and the new index beside the real ones, and add to the ledger
///     edit the buffer of b.c
///     move the branch                                   <- from here on the commit has landed
///     rename a.c and the index into place, store the deferred write of b.c, and remove the journal
///
/// The objects of the changeset's commits must be stored, and `state` must be the one that it was prepared on.
/// The ledger's `records` are needed only after the temporary files are written, so they may still be in the making.
Publication publish(const Publishing& run, const RepoState& state, const Changeset& changeset,
                    std::future<LedgerAddition> records);

}  // namespace fixwright
