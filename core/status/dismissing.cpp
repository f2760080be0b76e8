#include "core/status/dismissing.hpp"

#include <set>

#include "core/base/digest.hpp"
#include "core/base/unicode.hpp"
#include "core/config/shared_dismissals.hpp"
#include "core/identity/titles.hpp"
#include "core/state/dismissals.hpp"
#include "core/status/before_fixes.hpp"
#include "core/status/dismissal_matching.hpp"

namespace fixwright {
namespace {

FindText text_finder(const RepoState& state) {
  return [&state](const std::string& id) { return state.stored_text(id); };
}

DismissalMatches matches_of(const RepoState& state, const Dismissals& personal, const Catalog& catalog) {
  std::vector<DismissedPlace> places;
  for (const auto& each : personal) places.push_back({printable(each.path), printable(each.rule), each.text});
  return match_across_fixes(state, catalog, places,
                            [&](const Catalog& some) { return match_dismissals(personal, some); });
}

DismissalMatches matches_of(const RepoState& state, const SharedDismissals& shared, const Catalog& catalog) {
  std::vector<DismissedPlace> places;
  places.reserve(shared.entries.size());
  for (const auto& each : shared.entries) places.push_back({each.file, each.rule, {}});
  return match_across_fixes(state, catalog, places,
                            [&](const Catalog& some) { return match_dismissals(shared, some.findings, state.root()); });
}

/// The staged findings are judged by the staged file, because only that reaches the commit and so other clones.
SharedDismissals team_dismissals_in(const RepoState& state) {
  const std::string path(shared_dismissals_file);
  const auto is_link = [&] { return state.index().find(path).value_or(Entry()).mode == Mode::link; };
  if (state.viewed_layer() != Layer::index || is_link()) return SharedDismissals(state.root());
  return SharedDismissals::parse(std::string(state.disk_text(path).value_or(Text()).view()));
}

/// Returns a finding with all that matching a dismissal looks at.
Finding finding_to_match(const FindingAnchor& anchor) {
  Finding finding{{.tool = anchor.tool, .rule = anchor.rule, .title = anchor.title}};
  finding.place = {.path = anchor.path, .resolved = true, .text = anchor.text.value_or(Text()), .range = anchor.range};
  // Matching asks only whether there is a line, and goes by the range.
  if (anchor.text) finding.place.line = 1;
  return finding;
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
  state.ledger();  // Matching may read the ledger, which cannot be opened while the directory is locked.
  update_dismissals(state.workspace().state, text_finder(state), [&](Dismissals& dismissals) {
    remove_dismissals(dismissals, matches_of(state, dismissals, catalog), findings);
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
  state.ledger();  // Matching may read the ledger, which cannot be opened while the directory is locked.
  const auto lock = state.workspace().state.lock_briefly();
  SharedDismissals shared(state.root());
  // A finding that is dismissed again keeps the comments on its entry, and its reason unless a new one is given.
  const auto matches = matches_of(state, shared, catalog);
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
  for (const auto [dismissal, finding] : matches_of(state, personal, catalog))
    reasons[finding] = personal[dismissal].reason;
  const auto shared = team_dismissals_in(state);
  for (const auto [dismissal, finding] : matches_of(state, shared, catalog))
    reasons[finding] = shared.entries[dismissal].reason;
  return reasons;
}

std::set<FindingIndex> dismissed_by_team_among(const RepoState& state, const Catalog& catalog) {
  std::set<FindingIndex> dismissed;
  for (const auto& each : matches_of(state, team_dismissals_in(state), catalog)) dismissed.insert(each.finding);
  return dismissed;
}

std::set<std::size_t> dismissed_among(const RepoState& state, const FindingAnchors& anchors,
                                      const DismissalScope& scope) {
  Catalog catalog;
  for (const auto& anchor : anchors) catalog.findings.push_back(finding_to_match(anchor));
  std::set<std::size_t> dismissed;
  if (scope.includes_personal) {
    const auto personal = load_dismissals(state.workspace().state, text_finder(state));
    for (const auto& each : matches_of(state, personal, catalog)) dismissed.insert(each.finding);
  }
  const auto file =
      scope.commit.empty() ? std::nullopt : state.text_at(scope.commit, std::string(shared_dismissals_file));
  if (file) {
    const auto shared = SharedDismissals::parse(std::string(file->view()));
    for (const auto& each : matches_of(state, shared, catalog)) dismissed.insert(each.finding);
  }
  return dismissed;
}

std::string digest_of_personal_dismissals(const StateDirectory& directory) {
  return Digest().add(directory.read(dismissals_file).value_or("")).hex();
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
  state.ledger();  // Matching may read the ledger, which cannot be opened while the directory is locked.
  // The lock that `update_dismissals` holds guards the shared file too.
  update_dismissals(state.workspace().state, text_finder(state), [&](Dismissals& personal) {
    SharedDismissals shared(state.root());
    if (remove_dismissals(shared.entries, matches_of(state, shared, catalog), findings)) shared.save();
    remove_dismissals(personal, matches_of(state, personal, catalog), findings);
  });
}

}  // namespace fixwright
