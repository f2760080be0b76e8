#pragma once

#include <deque>

#include "core/base/clock.hpp"
#include "core/host/host.hpp"
#include "server/cli/interrupts.hpp"

namespace fixwright::cli {

/// Shows a run's progress, and asks about diffs that nobody has seen.
class TerminalHost : public Host {
public:
  struct Manner {
    bool asks = false;
    bool suggests_batching = false;
  };
  explicit TerminalHost(Manner manner) : manner_(manner) {}

  /// Whoever runs a command in a repository has chosen to.
  bool trusts(const Strings& /*commands*/) override { return true; }
  bool approves(const Approval& approval) override;
  bool has_person() const override { return manner_.asks; }
  void announce(const CallForecast& forecast) override;
  void show(const Progress& progress) override;
  void set_busy(bool busy) override;

private:
  void suggest_quicker_way(const Progress& progress, double seconds_left);

  Manner manner_;
  bool has_suggested_ = false;
  std::deque<Interruptible> busy_;
  double started_ = steady_seconds();
  double shown_ = started_;
};

}  // namespace fixwright::cli
