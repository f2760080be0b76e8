#include "core/status/dismissing.hpp"

#include <set>

#include "core/base/unicode.hpp"
#include "core/config/shared_dismissals.hpp"
#include "core/identity/titles.hpp"
#include "core/state/dismissals.hpp"
#include "core/status/dismissal_matching.hpp"

namespace fixwright {
namespace {

FindText text_finder(const RepoState& state) {
  return [&state](const std::string& id) { return state.stored_text(id); };
}

/// Removes the dismissals that hide any of `findings`, and returns whether there were any.
bool remove_dismissals(auto& dismissals, const DismissalMatches& matches, const FindingIndexes& findings) {
  const std::set<FindingIndex> wanted(findings.begin(), findings.end());
  std::set<std::size_t, std::greater<>> last_first;
  for (const auto [dismissal, finding] : matches) {
    if (wanted.contains(finding)) last_first.insert(dismissal);
  }
  for (const auto index : last_first) dismissals.erase(dismissals.begin() + static_cast<std::ptrdiff_t>(index));
  return !last_first.empty();
}

void dismiss_for_user(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings,
                      const std::string& reason) {
  const auto fingerprints = fingerprints_to_store(catalog.findings, findings);
  update_dismissals(state.workspace().state, text_finder(state), [&](Dismissals& dismissals) {
    remove_dismissals(dismissals, match_dismissals(dismissals, catalog), findings);
    for (std::size_t i = 0; i < findings.size(); ++i) {
      const auto& finding = catalog.findings[findings[i]];
      const bool has_line = FindingAnchor::of(finding).text.has_value();
      dismissals.push_back({.id = finding.id,
                            .tool = finding.tool,
                            .rule = finding.rule,
                            .title = identifying_title(finding),
                            .path = finding.place.path,
                            .text = finding.place.text.id(),
                            .fingerprint = has_line ? std::optional(fingerprints[i]) : std::nullopt,
                            .reason = reason});
    }
  });
}

void dismiss_for_team(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings,
                      const std::string& reason) {
  const auto lock = state.workspace().state.lock_briefly();
  SharedDismissals shared(state.root());
  // A finding that is dismissed again keeps the comments on its entry, and its reason unless a new one is given.
  const auto matches = match_dismissals(shared, catalog.findings, state.root());
  std::map<FindingIndex, SharedDismissal> previous;
  for (const auto [dismissal, finding] : matches) previous[finding] = shared.entries[dismissal];
  remove_dismissals(shared.entries, matches, findings);

  const auto fingerprints = fingerprints_to_store(catalog.findings, findings);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const auto& finding = catalog.findings[findings[i]];
    const auto& replaced = previous[findings[i]];
    shared.entries.push_back({printable(finding.place.path), printable(finding.rule), printable(finding.tool),
                              printable(without_root(identifying_title(finding), state.root())), fingerprints[i].code,
                              fingerprints[i].occurrence(), reason.empty() ? replaced.reason : printable(reason),
                              replaced.comments});
  }
  shared.save();
}

}  // namespace

DismissalReasons dismissed_among(const RepoState& state, const Catalog& catalog) {
  DismissalReasons reasons;
  const auto personal = load_dismissals(state.workspace().state, text_finder(state));
  for (const auto [dismissal, finding] : match_dismissals(personal, catalog))
    reasons[finding] = personal[dismissal].reason;
  const SharedDismissals shared(state.root());
  for (const auto [dismissal, finding] : match_dismissals(shared, catalog.findings, state.root()))
    reasons[finding] = shared.entries[dismissal].reason;
  return reasons;
}

void dismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings, const std::string& reason,
             Audience audience) {
  if (audience == Audience::team) {
    dismiss_for_team(state, catalog, findings, reason);
  } else {
    dismiss_for_user(state, catalog, findings, reason);
  }
}

void undismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings) {
  // The lock that `update_dismissals` holds guards the shared file too.
  update_dismissals(state.workspace().state, text_finder(state), [&](Dismissals& personal) {
    SharedDismissals shared(state.root());
    if (remove_dismissals(shared.entries, match_dismissals(shared, catalog.findings, state.root()), findings))
      shared.save();
    remove_dismissals(personal, match_dismissals(personal, catalog), findings);
  });
}

}  // namespace fixwright
