#pragma once

#include <list>
#include <map>

#include "core/run/stack/candidate.hpp"
#include "core/verify/workers.hpp"

namespace fixwright {

/// Decides by the configured checks whether fixes may land. A tree's verdict is kept, and so serves as the next
/// "before".
class Checker {
public:
  Checker(const std::vector<Check>& checks, Verify verify) : checks_(checks), verify_(std::move(verify)) {}

  /// A hasty refusal does not say whether a check of the whole tree also fails without the fixes, which saves a run.
  enum class Care : std::uint8_t { full, hasty };

  /// Runs the checks that apply to `fixes`, of one `mode` or of both. Gives what they have shown of each.
  /// `step` is asked for only if there is such a check.
  Result<std::vector<CheckStatus>> check(const std::vector<const TaskResult*>& fixes,
                                         const std::function<BeforeAfter()>& step, std::optional<CheckMode> mode,
                                         Care care = Care::full);

  /// What `check` will ask if all passes, but for what the fixes below have had asked already.
  std::vector<Query> queries(const std::vector<const TaskResult*>& fixes, const std::function<BeforeAfter()>& step,
                             std::optional<CheckMode> mode) const;

  struct Trial {
    const Check& check;
    Strings files;
    const BeforeAfter& step;
    bool is_gate = false;  ///< It is expected to fail without the fix.
    bool from_fixer = false;
    Care care = Care::full;
    /// The checks of the whole tree that have just passed. This one may use what they have built.
    std::vector<const Check*> earlier;
  };
  std::optional<Refusal> judge(const Trial& trial);

private:
  /// If it has to be run, `first` are run before it.
  Verdict verdict(const Trial& trial, const Snapshot& tree, const std::vector<const Check*>& first = {});
  std::optional<Refusal> judge_plain(const Trial& trial);
  std::optional<Refusal> judge_comparing(const Trial& trial);

  const std::vector<Check>& checks_;
  Verify verify_;
  /// For each check, the latest first, each under its tree and files.
  std::map<const Check*, std::list<std::pair<std::string, Verdict>>> verdicts_;
};

}  // namespace fixwright
