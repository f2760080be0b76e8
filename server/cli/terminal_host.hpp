#pragma once

#include <deque>

#include "core/base/clock.hpp"
#include "core/host/host.hpp"
#include "server/cli/interrupts.hpp"

namespace fixwright::cli {

/// The host of the command line. It shows progress and warnings, and asks its questions on the terminal.
class TerminalHost : public Host {
public:
  struct Options {
    bool asks_for_approval = false;
    bool suggests_batching = false;
    bool prints_diagnoses = false;
  };
  TerminalHost() = default;
  explicit TerminalHost(Options options) : options_(options) {}

  /// A user who runs fixwright in a repository has thereby allowed its commands.
  bool trusts(const Strings& /*commands*/) override { return true; }
  bool approves(const Approval& approval) override;
  bool has_person() const override { return options_.asks_for_approval; }
  std::vector<Answer> choose(const FindingQuestions& questions) override;
  void warn(const std::string& text) override;
  void diagnosed(const Diagnosis& diagnosis) override;
  void announce(const CallForecast& forecast) override;
  void show(const Progress& progress) override;
  void set_busy(bool busy) override;

private:
  void suggest_quicker_way(const Progress& progress, double seconds_left);

  Options options_;
  bool has_suggested_ = false;
  std::deque<Interruptible> busy_;  ///< There is one element for each open `set_busy(true)`.
  double started_ = steady_seconds();
  double last_shown_ = started_;
};

}  // namespace fixwright::cli
