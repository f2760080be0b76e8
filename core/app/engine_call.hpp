#pragma once

#include <memory>
#include <stop_token>

#include "core/app/requests.hpp"
#include "core/app/warning_relay.hpp"
#include "core/gate/base_checkout.hpp"
#include "core/sources/parallel_scan.hpp"
#include "core/sources/scan_turns.hpp"

namespace fixwright {

/// Returns a pointer to the workspace of `state` that keeps the state, and so the workspace, alive.
std::shared_ptr<const Workspace> shared_workspace_of(const RepoState& state);

/// Marks the host as busy for as long as this object lives.
class Busy {
public:
  explicit Busy(Host& host) : host_(host) { host_.set_busy(true); }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { host_.set_busy(false); }

private:
  Host& host_;
};

/// The context of one call of `Engine`: a workspace, the host that gets its warnings and questions, and the stop token.
/// It also has the steps that several requests share.
class EngineCall {
public:
  /// Opens the work tree that holds `directory`. Throws `Error` outside a repository, or for a bad config.
  EngineCall(const std::string& directory, const Overrides& overrides, Host& host, std::stop_token stop);
  /// Uses the workspace of a snapshot, which must outlive this object.
  EngineCall(const FindingsSnapshot& snapshot, Host& host, std::stop_token stop);

  const std::shared_ptr<const Workspace>& workspace() const { return workspace_; }
  Host& host() const { return host_; }
  const std::stop_token& stop() const { return stop_; }
  /// The host is asked at most once in a call, when a command of the repository is first needed.
  const AskConsent& consent() const { return consent_; }
  ShowActivity show_activity() const;
  BaseCheckout base_checkout() const;
  RunEnvironment run_environment(const RepoState& state, const std::optional<WriteLock>& lock) const;

  /// Runs the sources that `options` asks for. If only some fail, the result is the error that the request must end
  /// with, once it has dealt with the findings of the others.
  [[nodiscard]] std::optional<Error> scan(ScanTurns& scan_turns, const ScanOptions& options = {}) const;
  ScanOptions scan_options_for(const FilteredRequest& request) const;
  /// Throws unless the catalog has a scan of each source that concerns the request's paths. A source without one would
  /// seem to be clean.
  void require_scans(const Catalog& catalog, const FilteredRequest& request) const;
  /// Reads the request's reports, unless the request brings a catalog. A request about staged files scans those.
  std::shared_ptr<const FindingsSnapshot> load(const RepoState& state, const Request& request) const;
  /// Returns the findings that pass the request's filter. `Filter::new_since` may make the sources scan the base.
  /// With `fail_on` they are for a gate, so a comparison that might let a new finding pass throws instead of warning.
  FindingIndexes filter(const FindingsSnapshot& snapshot, const FilteredRequest& request,
                        std::optional<Severity> fail_on = {}) const;

private:
  Host& host_;
  std::stop_token stop_;
  std::shared_ptr<WarningRelay> warnings_;
  WarningRelay::Connection connection_{warnings_, host_};
  std::shared_ptr<const Workspace> workspace_;
  AskConsent consent_;
};

}  // namespace fixwright
