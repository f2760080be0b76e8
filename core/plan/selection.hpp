#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/config/config.hpp"
#include "core/locate/catalog.hpp"
#include "core/plan/answers.hpp"
#include "core/status/statuses.hpp"

namespace fixwright {

/// How one finding is to be fixed.
struct Choice {
  FindingIndex finding = 0;
  const Option* option = nullptr;  ///< Null for the user's own changes.
  std::string instructions;        ///< The user's words for the fixer.
  bool unattended = false;         ///< No person picked it.
  bool by_id = false;              ///< The user named this very finding, and did not just answer a question.
};

/// Every finding that a command is about, either chosen or passed over.
struct Selection {
  std::vector<Choice> choices;
  std::vector<std::pair<FindingIndex, Refusal>> skipped;
  std::optional<Policy> policy;  ///< If one made the unattended choices, they must keep its constraints.
};

/// The refusal under `require_tests`, if no check would see the fix. While a `fix` is empty, the finding's files count.
std::optional<Refusal> require_tests(const Config& config, const Finding& finding, const Fix& fix);

/// The open findings that must be fixed before this one, directly or not.
FindingIndexes open_prerequisites(const Catalog& catalog, const Statuses& statuses, FindingIndex finding);

/// Builds a selection. The first word on a finding counts, so answers go before rules.
class Selector {
public:
  /// `findings` are those that the command is about, in rising order.
  Selector(const Catalog& catalog, const Statuses& statuses, const Config& config, FindingIndexes findings);

  /// The undecided findings that there is something to ask about, most severe first.
  FindingIndexes askable() const;

  /// Throws for an unknown id or option.
  void answer(const Answer& answer, bool by_id = false);
  /// Each undecided finding's first option with edits that is safe or `allowed`. Worded options only `with_fixer`.
  void take_all(const std::vector<Safety>& allowed, bool with_fixer);
  void take_by_policy(const Policy& policy, const std::vector<Safety>& allowed);
  /// Keeps the most severe choices.
  void limit(std::size_t count, Code code, const std::string& reason);
  /// Takes back the skips for safety, so that someone can be asked about those findings.
  void reopen_unsafe();

  /// What is still undecided counts as not selected.
  Selection finish() &&;

private:
  using Decision = std::variant<std::monostate, Choice, Refusal>;
  /// Why no rule may pick it.
  std::optional<Refusal> ruled_out(FindingIndex index) const;
  Decision pick(FindingIndex index, const std::vector<const Option*>& options, const std::vector<Safety>& allowed,
                bool with_fixer) const;
  bool has_fixer(const Finding& finding) const;

  const Catalog& catalog_;
  const Statuses& statuses_;
  const Config& config_;
  FindingIndexes findings_;
  std::vector<Decision> decisions_;  ///< One for each of `findings_`.
  std::optional<Policy> policy_;
};

}  // namespace fixwright
