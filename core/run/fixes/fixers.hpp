#pragma once

#include "core/run/fixes/brief.hpp"
#include "core/run/fixes/reply.hpp"
#include "core/run/stack/stack.hpp"

namespace fixwright {

/// One call of a fixer.
struct FixerInvocation {
  const Fixer* fixer;
  Targets targets;
  int attempt;
  Brief brief;
  std::string reply_file;  ///< The name of the file in the fixer's directory to which it may write its reply.
};

/// How one call of a fixer has ended.
struct FixerRun {
  /// What the fixer has changed, or why there is no fix for the findings that its reply does not dispute.
  Result<EntryChanges> changes;
  std::string output;  ///< The command line and what it printed. Empty if the fixer was not started.
  FixerReply reply;
};

/// Runs a fixer on `tree`. Only `checkout` is touched, so calls with different checkouts
/// may run at once.
FixerRun run_fixer(const FixerInvocation& invocation, const Snapshot& tree, Checkout& checkout);

/// Turns the changes of `run_fixer` into a patch. The fixer must have run in `checkout`, on the current top of `stack`.
Result<Patch> patch_of(const EntryChanges& changes, const Checkout& checkout, Stack& stack);

}  // namespace fixwright
