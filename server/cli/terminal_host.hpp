#pragma once

#include "core/base/clock.hpp"
#include "core/publish/host.hpp"

namespace fixwright::cli {

/// Shows a run's progress, and asks about diffs that nobody has seen.
class TerminalHost : public Host {
public:
  struct Manner {
    bool asks = false;
    bool suggests_batching = false;
  };
  explicit TerminalHost(Manner manner) : manner_(manner) {}

  bool approves(const Finding& finding, const Patch& patch) override;
  void show(const Progress& progress) override;

private:
  Manner manner_;
  double started_ = steady_seconds();
  double shown_ = started_;
};

}  // namespace fixwright::cli
