#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/host/host.hpp"

namespace fixwright {

/// Passes a workspace's warnings to a host while one is connected, and stores them while none is.
///
/// A `FindingsSnapshot` reads lazily, so it can warn after its request has returned and the host is gone:
///
///     auto snapshot = engine.load(request, host, stop);  // Warnings go to `host`.
///     snapshot->statuses();                              // A warning about a damaged ledger is stored.
///     snapshot->take_warnings();                         // This returns it.
///
/// Any thread may use a relay.
class WarningRelay {
public:
  /// Connects a host for as long as this object lives. The host first gets the stored warnings. If several hosts are
  /// connected, a warning goes to the newest.
  class Connection {
  public:
    Connection(std::shared_ptr<WarningRelay> relay, Host& host);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

  private:
    friend class WarningRelay;
    std::shared_ptr<WarningRelay> relay_;
    Host& host_;
  };

  void warn(const std::string& text);
  Strings take_stored();

private:
  std::mutex mutex_;
  std::vector<const Connection*> connections_;
  Strings stored_;
};

/// Returns a function that warns through `relay` and keeps it alive.
Warn warn_through(std::shared_ptr<WarningRelay> relay);

}  // namespace fixwright
