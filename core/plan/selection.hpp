#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/config/config.hpp"
#include "core/locate/catalog.hpp"
#include "core/plan/answers.hpp"
#include "core/status/statuses.hpp"

namespace fixwright {

/// How one finding is to be fixed.
struct Choice {
  FindingIndex finding = 0;
  const Option* option = nullptr;  ///< Null if the user's own changes are the fix.
  std::string instructions;        ///< The user's instructions for the fixer.
  bool unattended = false;         ///< A rule made this choice, and not a person.
  bool by_id = false;              ///< The user named the finding, as opposed to answering a question.
  /// The options whose edits need judgement, and go to a fixer as suggestions. If there are any, `option` is the first.
  std::vector<const Option*> suggestions;

  bool needs_fixer() const { return option != nullptr && (option->is_prose_only() || !suggestions.empty()); }
};

/// A change that the user or an agent has made, which is committed whole as the fix for all chosen findings.
struct OwnFix {
  Patch patch;                        ///< It starts from HEAD.
  std::string message;                ///< If this is empty, the message is made from the findings.
  bool replaces_staged_text = false;  ///< As with `git commit -a`, other staged changes to its files are dropped.
};

/// Every finding that a command is about, each either chosen or skipped.
struct Selection {
  std::vector<Choice> choices;
  std::vector<std::pair<FindingIndex, SharedRefusal>> skipped;
  std::optional<Policy> policy;  ///< If a policy made the unattended choices, their fixes must obey its constraints.
  std::optional<OwnFix> own_fix;
};

/// Applies a policy's `require_tests`: returns a refusal if no check covers the fix. If `fix` is empty, because a fixer
/// has yet to write it, the finding's files are used instead.
std::optional<Refusal> require_tests(const Config& config, const Finding& finding, const Fix& fix);

/// Returns the open or stale findings with options that `finding` depends on, directly or indirectly.
FindingIndexes open_prerequisites(const Catalog& catalog, const Statuses& statuses, FindingIndex finding);

/// Builds a selection. A finding keeps the first decision that is made for it, so apply answers before rules:
///
///     Selector selector(catalog, statuses, config, findings);
///     selector.answer({"F-1", "skip"});
///     selector.take_all({}, false);  // This chooses the safe fix of every finding but F-1.
///     selector.limit(10, Code::not_selected, "it is past the limit");
///     const auto selection = std::move(selector).finish();
class Selector {
public:
  /// `findings` are the findings to decide, in ascending order.
  Selector(const Catalog& catalog, const Statuses& statuses, const Config& config, FindingIndexes findings);

  /// Returns the open, undecided findings that have an option to ask about, most severe first.
  FindingIndexes undecided_findings() const;

  /// Throws `Error` for an unknown id or option, and for a finding that is already decided or is not in `findings`.
  void answer(const Answer& answer, bool by_id = false);
  /// Chooses, for each undecided finding, the first option with edits that is safe or `allowed`. If there is none and
  /// `with_fixer` is set, it chooses a prose-only option, or else gives the other options to the fixer as suggestions.
  void take_all(const std::vector<Safety>& allowed, bool with_fixer);
  /// Decides each undecided finding by the policy's letter for its severity, and applies the policy's limit. A fixer
  /// always gets the prose-only options, but it gets suggestions only with `with_fixer`.
  void take_by_policy(const Policy& policy, const std::vector<Safety>& allowed, bool with_fixer);
  /// Keeps at most `count` choices, and skips the others with this code and reason. It prefers a person's choices, then
  /// fixes that can apply, then the most severe. A choice's prerequisites are kept before it.
  void limit(std::size_t count, Code code, const std::string& reason);
  /// Makes the findings that were skipped for their safety, or for having no edits, undecided again.
  void reopen_skipped();

  /// The findings that are still undecided are skipped.
  Selection finish() &&;

private:
  using Undecided = std::monostate;
  using Decision = std::variant<Choice, Refusal>;

  void decide(std::size_t position, Decision decision);
  /// Many findings in a row are often skipped for the same reason, and then share one refusal.
  SharedRefusal shared(Refusal refusal);
  bool is_decided(std::size_t position) const { return !std::holds_alternative<Undecided>(decisions_[position]); }
  /// Returns why neither a rule nor a question may choose the finding. An answer that names it may still do so.
  std::optional<Refusal> ruled_out(FindingIndex index) const;
  /// Chooses the first of `options` that is acceptable, or says why none is.
  Decision pick(FindingIndex index, const std::vector<const Option*>& options, const std::vector<Safety>& allowed,
                bool with_fixer) const;
  /// If `picked` refuses `options` for their safety, this gives the finding to its fixer where that is allowed.
  Decision or_suggest_to_fixer(Decision picked, FindingIndex index, std::vector<const Option*> options) const;
  Decision decide_by_policy(FindingIndex index, const Policy& policy, const std::vector<Safety>& allowed,
                            bool with_fixer) const;
  bool has_fixer(const Finding& finding) const;

  const Catalog& catalog_;
  const Statuses& statuses_;
  const Config& config_;
  FindingIndexes findings_;
  std::vector<std::variant<Undecided, Choice, SharedRefusal>> decisions_;  ///< This runs parallel to `findings_`.
  SharedRefusal last_refusal_;
  std::optional<Policy> policy_;
};

}  // namespace fixwright
