#pragma once

#include "core/run/fixes/brief.hpp"
#include "core/run/stack/stack.hpp"

namespace fixwright {

/// One call of a fixer.
struct FixerInvocation {
  const Fixer* fixer;
  Targets targets;
  int attempt;
  Brief brief;
};

/// Runs a fixer on `tree`, and returns what it changed. Only `checkout` is touched, so calls with different checkouts
/// may run at once.
Result<EntryChanges> run_fixer(const FixerInvocation& invocation, const Snapshot& tree, Checkout& checkout);

/// Turns the result of `run_fixer` into a patch. The fixer must have run in `checkout`, on the current top of `stack`.
Result<Patch> patch_of(const EntryChanges& changes, const Checkout& checkout, Stack& stack);

}  // namespace fixwright
