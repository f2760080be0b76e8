#pragma once

#include <map>
#include <optional>

#include "core/git/scratch/checkout.hpp"
#include "core/verify/workers.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// A run's scratch checkouts, each created when it is first needed. The driver's checks, formatters and hooks share
/// one. Each fixer and each worker has its own. Only the driver's thread may call these methods.
class Checkouts {
public:
  Checkouts(const Workspace& workspace, AskConsent ask, ShowActivity show, std::stop_token stop);

  /// Returns the driver's checkout, or refuses if the user has not consented to running commands.
  Result<Checkout*> for_checks();
  /// Returns the checkout of one of the fixers that run at once, counted from 0. It refuses as `for_checks` does.
  Result<Checkout*> for_fixer(std::size_t number);

  /// Undoes what fixers have written into the shared paths, so that checks judge a fix with the user's packages. Call
  /// it once all fixers have ended.
  void restore_shared();

  /// Returns a function that runs checks in the driver's checkout.
  Verify verifier();
  /// Returns a function that runs checks and sources in the driver's checkout.
  Workers::Answer driver_answerer();
  /// Returns a function that a worker's thread calls to run checks and sources in that worker's checkout. The function
  /// is empty if the user has not consented.
  Workers::Answer worker_answerer(std::size_t worker);

private:
  Result<Checkout*> in_slot(std::size_t slot);

  const Workspace& workspace_;
  AskConsent ask_;
  ShowActivity show_;
  std::stop_token stop_;
  std::optional<SharedFiles> shared_;
  std::map<std::size_t, Checkout> checkouts_;
};

}  // namespace fixwright
