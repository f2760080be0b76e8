#include "core/locate/join_reports.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/locate/finding_ids.hpp"
#include "core/locate/tool_quirks.hpp"

namespace fixwright {
namespace {

/// Removes the findings that an earlier report has too. `seen` collects the identities of all reports so far.
void drop_duplicates(LocatedReport& report, boost::unordered_flat_set<std::uint64_t>& seen) {
  const auto count = report.findings.size();
  report.keep_only([&](std::size_t i) {
    auto identity = report.identities[i];
    // All diffs have the same title, so only their edits tell them apart.
    if (const auto& finding = report.findings[i]; finding.tool == "diff" && !finding.options.empty())
      identity.add(digest_of(finding.options[0].fix));
    return seen.insert(identity.value()).second;
  });
  report.duplicates += count - report.findings.size();
}

/// Enters one report's findings, which start at `first`, into `by_id`, and renames a finding whose id is taken.
void register_findings(Catalog& catalog, FindingIndex first, const std::vector<Digest>& identities, const Warn& warn) {
  std::unordered_map<std::string, std::string> renamed;
  catalog.by_id.reserve(catalog.findings.size());
  for (auto index = first; index < catalog.findings.size(); ++index) {
    auto& finding = catalog.findings[index];
    finding.report = static_cast<std::uint32_t>(catalog.reports.size());
    if (catalog.add_id(finding.id, index)) continue;

    const auto taken_id = finding.id;
    const bool taken_by_other_report = catalog.find(taken_id) < first;
    auto digest = identities[index - first];
    while (!catalog.add_id(finding.id, index)) {
      finding.id = alternative_id(finding, taken_id, digest);
      digest.add(taken_id);
    }
    if (!finding.has_own_id) continue;
    if (taken_by_other_report) renamed.try_emplace(taken_id, finding.id);
    warn(fmt::format("two different findings have the id {}. The later one is called {}.", taken_id, finding.id));
  }
  if (renamed.empty()) return;

  // A report's dependencies refer to its own findings, so they follow the renaming.
  for (auto index = first; index < catalog.findings.size(); ++index) {
    auto dependencies = catalog.findings[index].dependencies();
    for (auto& id : dependencies) {
      if (const auto found = renamed.find(id); found != renamed.end()) id = found->second;
    }
    catalog.findings[index].set_dependencies(std::move(dependencies));
  }
}

/// Lets a source's finding also be selected by the id that it has in a fresh clone, and by the one that it has in a
/// saved report. This comes last, so that it never takes an id that a finding shows.
void register_other_ids(Catalog& catalog, const std::vector<LocatedReport>& reports) {
  FindingIndex first = 0;
  for (std::size_t number = 0; number < reports.size(); ++number) {
    const auto& report = reports[number];
    for (const auto& [other_id, id] : report.other_ids) {
      if (const auto index = catalog.find(id)) catalog.add_id(other_id, *index);
    }
    const bool is_scan = !catalog.reports[number].source.empty();
    for (std::size_t i = 0; is_scan && i < report.identities.size(); ++i) {
      const auto& finding = catalog.findings[first + i];
      if (!finding.has_own_id) catalog.add_id(short_id(finding, report.identities[i]), first + i);
    }
    first += report.identities.size();
  }
}

}  // namespace

Catalog join_reports(std::vector<LocatedReport> reports, const Warn& warn) {
  Catalog catalog;
  boost::unordered_flat_set<std::uint64_t> seen;
  for (auto& report : reports) {
    if (reports.size() > 1) drop_duplicates(report, seen);
    const auto first = catalog.findings.size();
    if (first == 0) {
      catalog.findings = std::move(report.findings);
    } else {
      std::ranges::move(report.findings, std::back_inserter(catalog.findings));
    }
    register_findings(catalog, first, report.identities, warn);
    catalog.hidden += report.hidden;
    catalog.duplicates += report.duplicates;
    catalog.reports.push_back(std::move(report.info));
  }
  register_other_ids(catalog, reports);
  refuse_unsafe_edits(catalog.findings);
  return catalog;
}

}  // namespace fixwright
