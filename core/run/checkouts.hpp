#pragma once

#include <deque>
#include <optional>

#include "core/config/command_folder.hpp"
#include "core/git/checkout.hpp"
#include "core/git/sharing.hpp"
#include "core/run/rescans.hpp"
#include "core/run/verdict.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// A run's scratch checkouts, each made when first needed. Checks and hooks use the first, and fixers the others.
class Checkouts {
public:
  Checkouts(const Workspace& workspace, AskConsent ask, std::stop_token stop)
      : workspace_(workspace), ask_(std::move(ask)), stop_(std::move(stop)) {}

  /// These refuse without consent.
  Result<Checkout*> for_checks() { return at(0); }
  Result<Checkout*> for_fixer(std::size_t number) { return at(number + 1); }

  Verify verifier() {
    return [this](const Check& check, const Strings& files, const Tree& tree) {
      const auto checkout = for_checks();
      return checkout ? verify(check, files, tree, **checkout) : Verdict{checkout.refusal(), false};
    };
  }

  Rescans::Scan scanner() {
    return [this](const Source& source, const Strings& files, const Tree& tree) {
      const auto checkout = for_checks();
      return checkout ? rescan(source, files, tree, **checkout) : Verdict{checkout.refusal(), false};
    };
  }

private:
  Result<Checkout*> at(std::size_t slot) {
    const auto& consent = ask_();
    if (!consent) return consent.refusal();
    const auto& config = workspace_.config;
    if (!shared_) shared_ = find_shared(workspace_.repository(), config.share, workspace_.warn);
    while (checkouts_.size() <= slot)
      checkouts_.emplace_back(*consent, workspace_.repository(), checkouts_.size(), *shared_, config.setup, stop_,
                              project_folders(config));
    return &checkouts_[slot];
  }

  const Workspace& workspace_;
  AskConsent ask_;
  std::stop_token stop_;
  std::optional<Strings> shared_;
  std::deque<Checkout> checkouts_;
};

}  // namespace fixwright
