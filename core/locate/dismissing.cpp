#include "core/locate/dismissing.hpp"

#include <set>

#include "core/locate/match.hpp"
#include "core/state/dismissals.hpp"

namespace fixwright {
namespace {

/// Each dismissal with each finding that it is about.
std::vector<Matches::Pair> pairs_of(const RepoState& state, const Dismissals& dismissals,
                                    std::span<const Finding> findings) {
  std::set<std::string_view> paths;
  std::set<std::pair<std::string_view, std::string_view>> ids;
  for (const auto& each : dismissals) {
    paths.insert(each.path);
    ids.emplace(each.id, each.text);
  }
  Marks now;
  FindingIndexes indexes;
  for (FindingIndex i = 0; i < findings.size() && !paths.empty(); ++i) {
    if (!paths.contains(findings[i].place.path)) continue;
    now.push_back(Mark::of(findings[i]));
    // In the very text that it was dismissed in, an id that we made up tells a finding too.
    if (ids.contains({findings[i].id, findings[i].place.text.id()})) now.back().id = findings[i].id;
    indexes.push_back(i);
  }
  Marks old;
  for (const auto& each : dismissals)
    old.push_back({each.tool, each.rule, each.title, each.path, state.kept_text(each.text), each.range, each.id});
  auto pairs = match(old, now).kept;
  // The user's judgement was of the code as it was.
  std::erase_if(pairs, [&](Matches::Pair pair) {
    const auto& [then, mark] = std::tie(old[pair.old], now[pair.now]);
    return then.id != mark.id && mark.text && then.text->view(then.range) != mark.text->view(mark.range);
  });
  for (auto& pair : pairs) pair.now = indexes[pair.now];
  return pairs;
}

void lift(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings, Dismissals& all) {
  const std::set<FindingIndex> wanted(findings.begin(), findings.end());
  std::set<std::size_t, std::greater<>> lifted;
  for (const auto [dismissal, finding] : pairs_of(state, all, catalog.findings)) {
    if (wanted.contains(finding)) lifted.insert(dismissal);
  }
  for (const auto index : lifted) all.erase(all.begin() + static_cast<std::ptrdiff_t>(index));
}

}  // namespace

DismissalReasons dismissed_among(const RepoState& state, std::span<const Finding> findings) {
  const auto dismissals = load_dismissals(state.workspace().state);
  DismissalReasons dismissed;
  for (const auto pair : pairs_of(state, dismissals, findings)) dismissed[pair.now] = dismissals[pair.old].reason;
  return dismissed;
}

void dismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings,
             const std::string& reason) {
  for (const auto index : findings) {
    if (const auto& place = catalog.findings[index].place; place.resolved) state.keep(place.path, place.text);
  }
  update_dismissals(state.workspace().state, [&](Dismissals& all) {
    lift(state, catalog, findings, all);
    for (const auto index : findings) {
      const auto& finding = catalog.findings[index];
      const auto& place = finding.place;
      all.push_back(
          {finding.id, finding.tool, finding.rule, finding.title, place.path, place.text.id(), place.range, reason});
    }
  });
}

void undismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings) {
  update_dismissals(state.workspace().state, [&](Dismissals& all) { lift(state, catalog, findings, all); });
}

}  // namespace fixwright
