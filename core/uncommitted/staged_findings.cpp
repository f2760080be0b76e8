#include "core/uncommitted/staged_findings.hpp"

#include <algorithm>

#include "core/exec/shell.hpp"
#include "core/gate/base_scans.hpp"
#include "core/git/changes/uncommitted_files.hpp"
#include "core/uncommitted/layer_scan.hpp"

namespace fixwright {
namespace {

class StagedScanner {
public:
  StagedScanner(const RepoState& state, BaseCheckout& checkout)
      : state_(state), checkout_(checkout), staged_(staged_changes(repository_, state.head().commit)) {}

  /// Returns nothing if the source covers no staged file.
  std::optional<LocatedReport> new_findings_of(const Source& source) {
    bool covers_a_change = false;
    Strings files;
    for (const auto& [path, entry] : staged_) {
      if (!source.covers(path)) continue;
      covers_a_change = true;
      if (entry && entry->is_file()) files.push_back(path);
    }
    if (takes_files(source) ? files.empty() : !covers_a_change) return std::nullopt;

    auto report = scan_layer(state_, Layer::index, source, files, checkout_);
    for (const auto& parent : next_parents(repository_, state_.head())) {
      if (report.findings.empty()) break;
      const auto is_new = missing_at(parent, source, report.findings);
      report.keep_only([&](std::size_t i) -> bool { return is_new[i]; });
    }
    return report;
  }

private:
  /// Returns for each finding whether `parent` lacks it.
  std::vector<bool> missing_at(const ObjectId& parent, const Source& source, const std::vector<Finding>& findings) {
    const auto renames = staged_renames(repository_, parent);
    std::set<std::string> files;
    FindingAnchors current;
    for (const auto& finding : findings) {
      current.push_back(comparable_anchor(finding, state_.root()));
      files.insert(finding.place.path);
    }
    for (const auto& [old_path, new_path] : renames) {
      if (files.contains(new_path)) files.insert(old_path);
    }

    std::vector<bool> is_missing(findings.size());
    try {
      const auto at_parent =
          with_current_paths(BaseScans(state_, parent, checkout_).of(source, files).findings, renames);
      for (const auto position : match(at_parent, current).added) is_missing[position] = true;
    } catch (const Error&) {
      // The commit may be the very one that makes the linter work, so this must not stop it.
      if (checkout_.stop().stop_requested()) throw;
      state_.workspace().warn(fmt::format("`{}` fails on commit {:.7}, so the findings on changed lines count as new.",
                                          source.name, parent));
      ChangedLines changed_lines(state_, parent, renames);
      for (std::size_t i = 0; i < findings.size(); ++i)
        is_missing[i] = !findings[i].place.resolved || changed_lines.overlap(findings[i].place);
    }
    return is_missing;
  }

  const RepoState& state_;
  const Repository& repository_ = state_.workspace().repository();
  BaseCheckout& checkout_;
  EntryChanges staged_;
};

}  // namespace

Catalog load_staged_findings(const RepoState& state, const LoadRequest& request, BaseCheckout& checkout) {
  const auto& sources = state.workspace().config.sources;
  if (sources.empty())
    fail(
        "there is nothing to scan the staged files with. Add a [[source]] to fixwright.toml; `fixwright init` writes "
        "one.");
  state.prefetch_uncommitted_files();
  if (const auto& path = state.index().unmerged_path(); !path.empty())
    fail("{} has an unresolved merge conflict. Resolve it and stage it first.", path);

  StagedScanner scanner(state, checkout);
  std::vector<LocatedReport> reports;
  for (const auto& source : sources) {
    if (auto report = scanner.new_findings_of(source)) reports.push_back(std::move(*report));
  }
  return plan_catalog(state.viewing(Layer::index), std::move(reports), request);
}

}  // namespace fixwright
