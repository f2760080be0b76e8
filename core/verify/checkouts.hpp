#pragma once

#include <map>
#include <optional>

#include "core/config/command_directory.hpp"
#include "core/git/scratch/checkout.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/verify/workers.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// A run's scratch checkouts, each made when first needed. The driver's checks and hooks use the first. Each fixer
/// and each worker has one of its own.
class Checkouts {
public:
  Checkouts(const Workspace& workspace, AskConsent ask, std::stop_token stop)
      : workspace_(workspace), ask_(std::move(ask)), stop_(std::move(stop)) {}

  /// These refuse without consent.
  Result<Checkout*> for_checks() { return at(0); }
  Result<Checkout*> for_fixer(std::size_t number) { return at(number + 1); }

  Verify verifier() {
    return [this](const Check& check, const Strings& files, const Snapshot& tree) {
      const auto checkout = for_checks();
      return checkout ? verify(check, files, tree, **checkout, workspace_) : Verdict{checkout.refusal(), false};
    };
  }

  /// For the driver's own thread.
  Workers::Answer answerer() {
    return [this](const Query& query, const std::stop_token& /*stop*/) {
      const auto checkout = for_checks();
      return checkout ? answer(query, **checkout) : Verdict{checkout.refusal(), false};
    };
  }

  /// For a worker's thread. Empty without consent.
  Workers::Answer answerer_for(std::size_t worker) {
    const auto checkout = at(first_worker_slot + worker);
    if (!checkout) return {};
    return [this, &own = **checkout](const Query& query, const std::stop_token& stop) {
      own.stop_commands_with(stop);
      return answer(query, own);
    };
  }

private:
  static constexpr std::size_t first_worker_slot = 101;

  Verdict answer(const Query& query, Checkout& checkout) const {
    const auto* check = std::get_if<const Check*>(&query.to);
    return check != nullptr ? verify(**check, query.files, query.tree, checkout, workspace_)
                            : rescan(*std::get<const Source*>(query.to), query.files, query.tree, checkout, workspace_);
  }

  Result<Checkout*> at(std::size_t slot) {
    const auto& consent = ask_();
    if (!consent) return consent.refusal();
    const auto& config = workspace_.config;
    if (!shared_) shared_ = find_shared(workspace_.repository(), config.share, workspace_.warn);
    return &checkouts_
                .try_emplace(slot, *consent, workspace_.repository(), slot, *shared_, config.setup, stop_,
                             project_directories(config))
                .first->second;
  }

  const Workspace& workspace_;
  AskConsent ask_;
  std::stop_token stop_;
  std::optional<Strings> shared_;
  std::map<std::size_t, Checkout> checkouts_;
};

}  // namespace fixwright
