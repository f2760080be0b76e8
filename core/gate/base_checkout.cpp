#include "core/gate/base_checkout.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/config/command_directory.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

Consent BaseCheckout::consent() const {
  if (!ask_()) fail("untrusted: {}.", ask_().refusal().cause);
  return *ask_();
}

const Strings& BaseCheckout::shared() {
  if (!shared_) shared_ = find_shared(workspace_.repository(), workspace_.config.share, workspace_.warn);
  return *shared_;
}

Checkout& BaseCheckout::get() {
  constexpr int interval_ms = 50;
  if (!checkout_) {
    checkout_.emplace(consent(), workspace_.repository(), Checkout::base_slot, shared(), workspace_.config.setup, stop_,
                      project_directories(workspace_.config));
  }
  while (!lock_) {
    if (stop_.stop_requested()) fail("the scan was cancelled.");
    lock_ = FileLock::try_take(parent_of(checkout_->directory()) + ".lock");
    if (!lock_) sleep_ms(interval_ms);
  }
  return *checkout_;
}

}  // namespace fixwright
