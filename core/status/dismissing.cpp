#include "core/status/dismissing.hpp"

#include <set>

#include "core/base/unicode.hpp"
#include "core/config/shared_dismissals.hpp"
#include "core/identity/fingerprint.hpp"
#include "core/identity/match.hpp"
#include "core/state/dismissals.hpp"

namespace fixwright {
namespace {

/// In state of format 1, a dismissal from Biome's JSON has reviewdog as its tool, and no rule or line. It is of all
/// findings with its title in its file.
void pair_with_biomes(const Dismissals& dismissals, const FindingAnchors& now, std::vector<Matches::Pair>& pairs) {
  for (std::size_t old = 0; old < dismissals.size(); ++old) {
    const auto& each = dismissals[old];
    if (each.tool != "reviewdog" || !each.rule.empty()) continue;
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (now[i].tool == "biome" && now[i].path == each.path && now[i].title == each.title) pairs.push_back({old, i});
    }
  }
}

/// Each dismissal with each finding that it is about.
std::vector<Matches::Pair> pairs_of(const RepoState& state, const Dismissals& dismissals,
                                    std::span<const Finding> findings) {
  std::set<std::string_view> paths;
  std::set<std::pair<std::string_view, std::string_view>> ids;
  for (const auto& each : dismissals) {
    paths.insert(each.path);
    ids.emplace(each.id, each.text);
  }
  FindingAnchors now;
  FindingIndexes indexes;
  for (FindingIndex i = 0; i < findings.size() && !paths.empty(); ++i) {
    if (!paths.contains(findings[i].place.path)) continue;
    now.push_back(FindingAnchor::of(findings[i]));
    // In the very text that it was dismissed in, an id that we made up tells a finding too.
    if (ids.contains({findings[i].id, findings[i].place.text.id()})) now.back().id = findings[i].id;
    indexes.push_back(i);
  }
  FindingAnchors old;
  for (const auto& each : dismissals)
    old.push_back({each.tool, each.rule, each.title, each.path, state.kept_text(each.text), each.range, each.id});
  auto pairs = match(old, now).kept;
  // The user's judgement was of the code as it was.
  std::erase_if(pairs, [&](Matches::Pair pair) {
    const auto& [then, anchor] = std::tie(old[pair.old], now[pair.now]);
    return then.id != anchor.id && anchor.text && then.text->view(then.range) != anchor.text->view(anchor.range);
  });
  pair_with_biomes(dismissals, now, pairs);
  for (auto& pair : pairs) pair.now = indexes[pair.now];
  return pairs;
}

/// The findings in some files, with their signatures.
struct Signed {
  Signed(std::span<const Finding> findings, const std::set<std::string>& paths) {
    FindingAnchors anchors;
    for (FindingIndex i = 0; i < findings.size() && !paths.empty(); ++i) {
      if (!paths.contains(printable(findings[i].place.path))) continue;
      anchors.push_back(FindingAnchor::of(findings[i]));
      indexes.push_back(i);
    }
    fingerprints = fingerprints_of(anchors);
  }

  FindingIndexes indexes;
  Fingerprints fingerprints;
};

std::vector<Matches::Pair> pairs_of(const SharedDismissals& shared, std::span<const Finding> findings) {
  std::set<std::string> paths;
  Fingerprints old;
  for (const auto& each : shared.entries) {
    paths.insert(each.file);
    old.push_back(Fingerprint::of({each.tool, each.rule, each.title, each.file}, each.code, each.spot));
  }
  const Signed now(findings, paths);
  auto pairs = match(old, now.fingerprints);
  for (auto& pair : pairs) pair.now = now.indexes[pair.now];
  return pairs;
}

/// Takes the dismissals of `findings` out of `all`, and tells whether there were any.
bool lift(const std::vector<Matches::Pair>& pairs, const FindingIndexes& findings, auto& all) {
  const std::set<FindingIndex> wanted(findings.begin(), findings.end());
  std::set<std::size_t, std::greater<>> lifted;
  for (const auto [dismissal, finding] : pairs) {
    if (wanted.contains(finding)) lifted.insert(dismissal);
  }
  for (const auto index : lifted) all.erase(all.begin() + static_cast<std::ptrdiff_t>(index));
  return !lifted.empty();
}

void dismiss_for_user(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings,
                      const std::string& reason) {
  for (const auto index : findings) {
    if (const auto& place = catalog.findings[index].place; place.resolved) state.keep(place.path, place.text);
  }
  update_dismissals(state.workspace().state, [&](Dismissals& all) {
    lift(pairs_of(state, all, catalog.findings), findings, all);
    for (const auto index : findings) {
      const auto& finding = catalog.findings[index];
      const auto& place = finding.place;
      all.push_back(
          {finding.id, finding.tool, finding.rule, finding.title, place.path, place.text.id(), place.range, reason});
    }
  });
}

void dismiss_for_team(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings,
                      const std::string& reason) {
  const auto lock = state.workspace().state.lock_briefly();
  SharedDismissals shared(state.root());
  const auto earlier = pairs_of(shared, catalog.findings);
  std::map<FindingIndex, SharedDismissal> replaced;
  for (const auto [dismissal, finding] : earlier) replaced[finding] = shared.entries[dismissal];
  lift(earlier, findings, shared.entries);
  std::set<std::string> paths;
  for (const auto index : findings) paths.insert(printable(catalog.findings[index].place.path));
  const Signed all(catalog.findings, paths);
  for (const auto index : findings) {
    const auto& finding = catalog.findings[index];
    const auto& fingerprint = all.fingerprints[std::ranges::lower_bound(all.indexes, index) - all.indexes.begin()];
    shared.entries.push_back({printable(finding.place.path), printable(finding.rule), printable(finding.tool),
                              printable(finding.title), fingerprint.code, fingerprint.spot(),
                              reason.empty() ? replaced[index].reason : printable(reason), replaced[index].comments});
  }
  shared.save();
}

}  // namespace

DismissalReasons dismissed_among(const RepoState& state, std::span<const Finding> findings) {
  DismissalReasons dismissed;
  const auto own = load_dismissals(state.workspace().state);
  for (const auto pair : pairs_of(state, own, findings)) dismissed[pair.now] = own[pair.old].reason;
  const SharedDismissals shared(state.root());
  for (const auto pair : pairs_of(shared, findings)) dismissed[pair.now] = shared.entries[pair.old].reason;
  return dismissed;
}

void dismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings, const std::string& reason,
             Audience audience) {
  (audience == Audience::team ? dismiss_for_team : dismiss_for_user)(state, catalog, findings, reason);
}

void undismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings) {
  update_dismissals(state.workspace().state, [&](Dismissals& own) {
    SharedDismissals shared(state.root());
    if (lift(pairs_of(shared, catalog.findings), findings, shared.entries)) shared.save();
    lift(pairs_of(state, own, catalog.findings), findings, own);
  });
}

}  // namespace fixwright
