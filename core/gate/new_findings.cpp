#include "core/gate/new_findings.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/gate/base_scans.hpp"
#include "core/gate/changed_lines.hpp"

namespace fixwright {
namespace {

/// Returns the line on which `anchor` begins.
std::string_view first_line_of(const FindingAnchor& anchor) {
  const auto text = anchor.text->view();
  const auto begin = text.substr(0, anchor.range.begin).rfind('\n') + 1;
  return text.substr(begin, text.find('\n', begin) - begin);
}

/// A source that scans the user's work tree, wherever it is run, would make every finding look old. This returns a
/// finding of the base that suggests such a source: its file has changed, yet either its own line has changed too, or
/// the two scans agree completely.
std::optional<std::size_t> suspicious_match(const Matches& matches, const FindingAnchors& at_base,
                                            const FindingAnchors& current) {
  const bool scans_agree = matches.added.empty() && matches.removed.empty();
  for (const auto& pair : matches.kept) {
    const auto& before = at_base[pair.before];
    const auto& after = current[pair.after];
    const bool file_changed = before.text && after.text && before.text->id() != after.text->id();
    if (file_changed && (scans_agree || first_line_of(before) != first_line_of(after))) return pair.before;
  }
  return std::nullopt;
}

BaseScans::Scan scan_of_base(BaseScans& scans, const Source& source) {
  try {
    return scans.of(source);
  } catch (const Error& error) {
    fail("nothing can be compared: {}", error.what());
  }
}

/// Returns the findings of `report`, the last scan of `source`, that the source does not report at the base.
FindingIndexes findings_missing_at_base(const std::string& root, const Catalog& catalog, std::size_t report,
                                        const Source& source, const RenamedFiles& renames, BaseScans& scans) {
  FindingAnchors current;
  FindingIndexes indexes;
  for (FindingIndex i = 0; i < catalog.findings.size(); ++i) {
    if (catalog.findings[i].report != report) continue;
    current.push_back(comparable_anchor(catalog.findings[i], root));
    indexes.push_back(i);
  }
  const auto base = scan_of_base(scans, source);
  for (const auto& failure : catalog.reports[report].failures_in(root)) {
    if (std::ranges::count(base.unfinished, failure) == 0)
      fail("nothing can be compared, since the source `{}` no longer finishes: {}", source.name, failure);
  }
  const auto at_base = with_current_paths(base.findings, renames);
  const auto matches = match(at_base, current);
  const auto suspicious = suspicious_match(matches, at_base, current);
  if (suspicious && scans.ignores_checkout(source, base.findings[*suspicious])) {
    fail(
        "nothing can be compared, since the source `{}` gives the same findings whatever the folder that it runs in "
        "holds. Make its command use relative paths and no server: {}",
        source.name, source.command);
  }

  FindingIndexes missing;
  for (const auto position : matches.added) missing.push_back(indexes[position]);
  return missing;
}

/// Returns null for a saved report.
const Source* source_of(const Config& config, const ReportInfo& report) {
  const auto source = std::ranges::find(config.sources, report.source, &Source::name);
  return source == config.sources.end() ? nullptr : &*source;
}

}  // namespace

FindingIndexes new_findings_since(const RepoState& state, const Catalog& catalog, FindingIndexes findings,
                                  const std::string& revision, BaseCheckout& checkout) {
  const auto& workspace = state.workspace();
  const auto& git = workspace.repository().git();
  const auto base = fork_point(git, revision, Hint::Kind::invalid_new_since);
  if (!base)
    fail({Hint::Kind::invalid_new_since, revision},
         "it shares no history with HEAD. Check the name, or run `git fetch`.");
  const auto renames = renames_since(git, *base);

  std::vector<const Source*> sources;
  std::set<std::size_t> reports_to_compare;
  for (std::size_t report = 0; report < catalog.reports.size(); ++report) {
    sources.push_back(source_of(workspace.config, catalog.reports[report]));
    // A tool that did not finish may have missed a new finding, so it is compared even if none of `findings` is its.
    if (sources[report] != nullptr && !catalog.reports[report].failures.empty()) reports_to_compare.insert(report);
  }

  std::vector<bool> is_new(catalog.findings.size());
  ChangedLines changed_lines(state, *base, renames);
  std::size_t unresolved = 0;
  for (const auto index : findings) {
    const auto& finding = catalog.findings[index];
    if (sources[finding.report] != nullptr) {
      reports_to_compare.insert(finding.report);
    } else if (finding.place.resolved) {
      is_new[index] = changed_lines.overlap(finding.place);
    } else {
      is_new[index] = true;
      ++unresolved;
    }
  }
  if (unresolved > 0) {
    workspace.warn(
        fmt::format("{} in no known file, and so taken as new.", counted(unresolved, "finding is", "findings are")));
  }

  if (!reports_to_compare.empty()) {
    BaseScans scans(state, *base, checkout);
    for (const auto report : reports_to_compare) {
      const auto missing = findings_missing_at_base(state.root(), catalog, report, *sources[report], renames, scans);
      for (const auto index : missing) is_new[index] = true;
    }
  }
  std::erase_if(findings, [&](FindingIndex index) { return !is_new[index]; });
  return findings;
}

}  // namespace fixwright
