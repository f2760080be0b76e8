#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/app/requests.hpp"

// Applies the answers, the rule and the questions of a `FixRequest` to a `Selector`.
namespace fixwright {

/// The answers and the policy of a request, with its files read.
struct SelectionInputs {
  std::vector<Answer> answers;
  std::optional<Policy> policy;  ///< Empty if the request names no policy file.

  /// Returns whether an answer takes the user's own changes as the fix.
  bool has_manual_answer() const;
};

/// Returns whether the answer takes the user's own changes as the fix.
bool is_manual(const Answer& answer);

/// Throws `Error` if a file is missing or invalid.
SelectionInputs read_selection_inputs(const FixRequest& request);

/// Selects by `policy`. `fixed_so_far` counts the fixes of earlier rounds, which use up the policy's limit too.
void select_by_policy(Selector& selector, const Policy& policy, const FixRequest& request, std::size_t fixed_so_far);

/// Called only if there is something to ask, before the host is asked. It may throw.
using BeforeAsking = std::function<void()>;

/// Lets the host decide the undecided findings, and those that were skipped for their safety.
void ask_about_each_finding(Selector& selector, const FindingsSnapshot& snapshot, Host& host,
                            const BeforeAsking& before_asking);

/// Lets the host accept or widen the selection. Unless a policy has selected, fixers get the findings that are left.
/// Returns false if the host cancels.
bool ask_to_confirm(Selector& selector, const FindingsSnapshot& snapshot, bool by_policy, const Workspace& workspace,
                    Host& host, const BeforeAsking& before_asking);

}  // namespace fixwright
