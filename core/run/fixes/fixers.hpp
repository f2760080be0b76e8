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

/// Touches nothing but its checkout, so that several may run at once.
Result<EntryChanges> run_fixer(const FixerInvocation& order, const Snapshot& tree, Checkout& checkout);

/// What a fixer has left in `checkout`, which showed the top of `stack`.
Result<Patch> patch_of(const EntryChanges& changes, const Checkout& checkout, Stack& stack);

}  // namespace fixwright
