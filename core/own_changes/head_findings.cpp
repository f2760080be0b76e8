#include "core/own_changes/head_findings.hpp"

#include <algorithm>
#include <set>

#include "core/gate/base_scans.hpp"
#include "core/sources/former_findings.hpp"
#include "core/sources/last_scan.hpp"
#include "core/uncommitted/layer_scan.hpp"

namespace fixwright {
namespace {

/// Gives the findings of HEAD the ids that they had before the user's edits made a scan drop them.
void adopt_former_ids(LocatedReport& at_head, FindingAnchors former, const Strings& wanted_ids,
                      const std::string& root) {
  Strings ids;
  for (auto& anchor : former) ids.push_back(std::exchange(anchor.id, {}));
  for (const auto& pair : match(former, comparable_anchors(at_head.findings, root)).kept) {
    auto& id = at_head.findings[pair.after].id;
    if (std::ranges::count(wanted_ids, id) == 0) id = ids[pair.before];
  }
}

/// Gives the findings of HEAD the ids and keys that they have in the stored scan, which then shows them as fixed. A
/// finding that the user has named is kept even if HEAD lacks it.
void adopt_stored_ids(LocatedReport& at_head, LocatedReport stored, const Strings& wanted_ids,
                      const std::string& root) {
  const auto matches = match(comparable_anchors(stored.findings, root), comparable_anchors(at_head.findings, root));
  for (const auto& pair : matches.kept) {
    auto& finding = at_head.findings[pair.after];
    if (std::ranges::count(wanted_ids, finding.id) == 0) finding.id = stored.findings[pair.before].id;
    finding.key = stored.findings[pair.before].key;
  }
  for (const auto position : matches.removed) {
    const auto& id = stored.findings[position].id;
    if (std::ranges::count(wanted_ids, id) == 0 || std::ranges::count(at_head.findings, id, &Finding::id) > 0) continue;
    at_head.findings.push_back(std::move(stored.findings[position]));
    at_head.identities.push_back(stored.identities[position]);
  }
}

}  // namespace

Catalog load_findings_of_head(const RepoState& state, const LoadRequest& request, const Strings& files,
                              const Strings& ids, BaseCheckout& checkout) {
  FindingAnchors former;
  for (auto& finding : former_findings(state)) former.push_back(std::move(finding.anchor));
  std::set<std::string> paths(files.begin(), files.end());
  for (const auto& anchor : former) {
    if (std::ranges::count(ids, anchor.id) > 0) paths.insert(anchor.path);
  }
  std::vector<LocatedReport> reports;
  for (const auto& info : reports_for(state.workspace(), request)) {
    auto report = load_report(state, info, request);
    if (!report) continue;
    if (!info.source.empty()) add_partial_scans(state, *report, request);
    for (const auto& finding : report->findings) {
      if (std::ranges::count(ids, finding.id) > 0) paths.insert(finding.place.path);
    }
    reports.push_back(std::move(*report));
  }

  SourceJobs jobs(state.workspace().config);
  for (const auto& source : state.workspace().config.sources) {
    Strings covered;
    std::ranges::copy_if(paths, std::back_inserter(covered),
                         [&](const std::string& path) { return source.covers(path) && state.head_text(path); });
    if (covered.empty() || !source.prove) continue;
    auto at_head = LayerScan(state, Layer::head, source, covered, checkout, jobs).take();
    adopt_former_ids(at_head, former, ids, state.root());
    const auto stored =
        std::ranges::find_if(reports, [&](const auto& each) { return each.info.source == source.name; });
    if (stored != reports.end()) {
      adopt_stored_ids(at_head, std::move(*stored), ids, state.root());
      reports.erase(stored);
    }
    reports.push_back(std::move(at_head));
  }
  return plan_catalog(state, std::move(reports), request);
}

}  // namespace fixwright
