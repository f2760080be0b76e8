#include "core/gate/base_checkout.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/git/scratch/cache_slots.hpp"
#include "core/git/scratch/shared_copy.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/system/paths.hpp"
#include "core/workspace/trust.hpp"

namespace fixwright {

Consent BaseCheckout::consent() const {
  if (!ask_()) fail("untrusted: {}.", ask_().refusal().cause);
  return *ask_();
}

void BaseCheckout::require_consent_to(const std::string& command) const {
  auto commands = repository_commands(workspace_);
  commands.push_back("at the merge base: " + display_command(command));
  if (!trusts_ || !trusts_(commands))
    fail(
        "untrusted: a command in the merge base's fixwright.toml was not allowed to run. Run this again, and allow it "
        "when you are asked.");
}

const SharedFiles& BaseCheckout::shared() {
  if (!shared_) shared_ = SharedFiles::find(workspace_.repository(), workspace_.config, workspace_.warn);
  return *shared_;
}

const std::string& BaseCheckout::shared_digest() {
  if (!shared_digest_) shared_digest_ = digest_of_shared(workspace_.root, shared().all());
  return *shared_digest_;
}

Checkout& BaseCheckout::get(const ObjectId& commit, const BasePackages& packages) {
  auto& ordinary = get();
  if (packages == BasePackages()) return ordinary;
  if (with_packages_holds_ != std::pair(commit, packages)) {
    with_packages_holds_ = {};
    if (!packages.install.empty()) show(fmt::format("installing the packages of {:.7}", commit));
    auto& checkout = with_packages_.emplace(consent(), workspace_.repository(), Checkout::own_packages_slot,
                                            SharedFiles{{}, shared().virtualenvs}, "", stop_,
                                            project_directories(workspace_.config));
    check_out_with_packages(checkout, commit, packages, workspace_, shared().paths);
    with_packages_holds_ = {commit, packages};
  }
  return with_packages_.value();
}

Checkout& BaseCheckout::in_slot(std::size_t slot) {
  get();
  const auto& config = workspace_.config;
  const auto entry = other_slots_
                         .try_emplace(slot, consent(), workspace_.repository(), slot, shared(), config.setup, stop_,
                                      project_directories(config))
                         .first;
  return entry->second;
}

Checkout& BaseCheckout::get() {
  constexpr int interval_ms = 50;
  if (!checkout_) {
    checkout_.emplace(consent(), workspace_.repository(), Checkout::base_slot, shared(), workspace_.config.setup, stop_,
                      project_directories(workspace_.config));
  }
  while (!lock_) {
    if (stop_.stop_requested()) fail("the scan was cancelled.");
    auto lock = FileLock::try_take(parent_of(checkout_->directory()) + ".lock");
    if (lock) {
      remove_unused_cache_slots();
      SharedCopy(workspace_.repository()).update(shared().all(), show_, stop_);
      lock_ = std::move(lock);
    } else {
      sleep_ms(interval_ms);
    }
  }
  return *checkout_;
}

}  // namespace fixwright
