#pragma once

#include <map>
#include <optional>
#include <stop_token>

#include "core/gate/base_packages.hpp"
#include "core/system/file_lock.hpp"
#include "core/verify/snapshot.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// The scratch checkout in which sources scan a tree other than the working tree. It has a lock of its own, so it needs
/// no `WriteLock`. Nothing is created, locked or asked until `get` is first called.
class BaseCheckout {
public:
  BaseCheckout(const Workspace& workspace, AskConsent ask, ShowActivity show, std::stop_token stop,
               AskToTrust trusts = {})
      : workspace_(workspace),
        ask_(std::move(ask)),
        show_(std::move(show)),
        stop_(std::move(stop)),
        trusts_(std::move(trusts)) {}

  /// Waits until no other process is using the checkout. Throws if the user does not allow the repository's commands.
  Checkout& get();
  /// Like `get`, but returns a separate checkout of `commit` unless `packages` is empty. That one is made anew whenever
  /// the arguments change.
  Checkout& get(const ObjectId& commit, const BasePackages& packages);
  /// Like `get`, but returns the checkout in another of the slots that its lock guards.
  Checkout& in_slot(std::size_t slot);
  Consent consent() const;
  /// Throws unless the user allows a command that only an earlier version of the config has.
  void require_consent_to(const std::string& command) const;
  const SharedFiles& shared();
  /// Returns a digest of the shared files.
  const std::string& shared_digest();
  void show(const std::string& activity) const { show_(activity); }
  const std::stop_token& stop() const { return stop_; }

private:
  const Workspace& workspace_;
  AskConsent ask_;
  ShowActivity show_;
  std::stop_token stop_;
  AskToTrust trusts_;
  std::optional<SharedFiles> shared_;
  std::optional<std::string> shared_digest_;
  std::optional<FileLock> lock_;
  std::optional<Checkout> checkout_;
  std::map<std::size_t, Checkout> other_slots_;
  std::optional<Checkout> with_packages_;
  std::pair<ObjectId, BasePackages> with_packages_holds_;
};

}  // namespace fixwright
