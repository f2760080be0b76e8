#pragma once

#include <optional>
#include <stop_token>

#include "core/system/file_lock.hpp"
#include "core/verify/snapshot.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// The scratch checkout in which sources scan a tree other than the working tree. It has a lock of its own, so it needs
/// no `WriteLock`. Nothing is created, locked or asked until `get` is first called.
class BaseCheckout {
public:
  BaseCheckout(const Workspace& workspace, AskConsent ask, ShowActivity show, std::stop_token stop)
      : workspace_(workspace), ask_(std::move(ask)), show_(std::move(show)), stop_(std::move(stop)) {}

  /// Waits until no other process is using the checkout. Throws if the user does not allow the repository's commands.
  Checkout& get();
  Consent consent() const;
  /// Returns the untracked paths that the checkout gets.
  const Strings& shared();
  void show(const std::string& activity) const { show_(activity); }
  const std::stop_token& stop() const { return stop_; }

private:
  const Workspace& workspace_;
  AskConsent ask_;
  ShowActivity show_;
  std::stop_token stop_;
  std::optional<Strings> shared_;
  std::optional<FileLock> lock_;
  std::optional<Checkout> checkout_;
};

}  // namespace fixwright
