#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/run/checkouts.hpp"
#include "core/run/job.hpp"

namespace fixwright {

/// Runs the configured checks on HEAD plus some fixes, in a scratch checkout.
class Checker {
public:
  Checker(Project& project, Checkouts& checkouts) : project_(project), checkouts_(checkouts) {}

  /// Runs the checks that apply to `jobs`, of one `mode` or of both, and records each job's validation.
  /// `below` and `with_fixes` are overlays on HEAD without and with the jobs' fixes.
  std::optional<Refusal> check(const Jobs& jobs, const Patch& below, const Patch& with_fixes,
                               std::optional<CheckMode> mode);

  /// One check on one overlay, for `doctor`. A comparing check compares with HEAD.
  std::optional<Refusal> check_alone(const Check& check, const Strings& files, const Patch& overlay);

private:
  /// How often each finding occurs in a comparing check's report, without its position.
  using Tally = std::map<std::string, std::size_t>;
  struct Trial {
    const Check& check;
    Strings files;
    const Patch& below;
    const Patch& with_fixes;
    bool is_gate = false;
    bool from_fixer = false;
  };

  Checkout& checkout_with(const Patch& overlay);
  Strings existing(const Strings& files);
  std::optional<Refusal> run(const Trial& trial);
  std::optional<Refusal> run_plain(const Trial& trial);
  std::optional<Refusal> run_comparing(const Trial& trial);
  Result<Tally> tally(const Trial& trial, const Patch& overlay);

  Project& project_;
  Checkouts& checkouts_;
  /// By check and arguments: its failure without any fix, or nothing if it passes.
  std::map<std::string, std::optional<Refusal>> without_fix_;
  /// By check: the latest tallies, each under the tree and arguments that it is for.
  std::map<std::string, std::map<std::string, Tally>> tallies_;
};

}  // namespace fixwright
