#include "core/uncommitted/staged_findings.hpp"

#include <algorithm>

#include "core/config/shared_dismissals.hpp"
#include "core/exec/shell.hpp"
#include "core/gate/base_scans.hpp"
#include "core/git/changes/uncommitted_files.hpp"
#include "core/state/source_notes.hpp"
#include "core/uncommitted/base_findings.hpp"
#include "core/uncommitted/layer_scan.hpp"

namespace fixwright {
namespace {

class StagedScanner {
public:
  StagedScanner(const RepoState& state, BaseCheckout& checkout, bool is_later_round)
      : state_(state),
        checkout_(checkout),
        is_later_round_(is_later_round),
        staged_(staged_changes(repository_, state.head().commit)) {}

  /// Returns a report for each source that covers a staged file and does not fail.
  std::vector<LocatedReport> new_findings() {
    std::vector<LayerScan> scans;
    for (const auto& source : state_.workspace().config.sources) {
      if (auto files = files_for(source))
        scans.emplace_back(state_, Layer::index, source, std::move(*files), checkout_, jobs_);
    }
    std::vector<LocatedReport> reports;
    reports.reserve(scans.size());
    for (auto& scan : scans) {
      try {
        reports.push_back(new_findings_of(scan));
      } catch (const Error& error) {
        if (checkout_.stop().stop_requested()) throw;
        failures_.emplace_back(error.what());
      }
    }
    if (reports.empty() && !failures_.empty()) throw Error(join(failures_, "\n"));
    return reports;
  }

  std::optional<Error> error() const {
    if (failures_.empty()) return std::nullopt;
    return Error(join(failures_, "\n"));
  }

private:
  /// Returns nothing if the source need not run.
  std::optional<Strings> files_for(const Source& source) const {
    bool covers_a_change = false;
    Strings files;
    for (const auto& [path, entry] : staged_) {
      if (!source.covers(path)) continue;
      covers_a_change = true;
      if (entry && entry->is_file()) files.push_back(path);
    }
    if (takes_files(source) ? files.empty() : !covers_a_change) return std::nullopt;
    return files;
  }

  LocatedReport new_findings_of(LayerScan& scan) {
    const auto& source = scan.source();
    // Only a sparse checkout needs the result first, so in any other case both sides may be scanned at once.
    const bool is_quick = may_scan_sparsely(state_, source, staged_.size()) && scan.ends_quickly();
    if (!is_quick && scan.is_in_background() && may_run_twice_at_once(state_.workspace().config, source))
      scan_head_meanwhile(scan);
    auto report = scan.is_in_background() ? scan.take() : jobs_.run(source, [&] { return scan.take(); });
    // The last round of a hook is usually clean, which says nothing of the next commit.
    if (!is_quick && !is_later_round_)
      set_note(state_.workspace().state, source.name, SourceNote::needed_base_scan, !report.findings.empty());
    for (const auto& parent : parents_) {
      if (report.findings.empty()) break;
      // Later sources may still be scanning the staged files.
      const auto is_new = jobs_.run(source, [&] { return missing_at(parent, scan, report, is_quick); });
      report.keep_only([&](std::size_t i) -> bool { return is_new[i]; });
    }
    return report;
  }

  /// Puts HEAD's findings into the cache while the source is still scanning the staged files. In a project without
  /// findings that would be wasted, so it is done only if the last commit needed them.
  void scan_head_meanwhile(const LayerScan& scan) {
    if (parents_.empty() || is_later_round_ ||
        !has_note(state_.workspace().state, scan.source().name, SourceNote::needed_base_scan))
      return;
    try {
      BaseScans(state_, parents_[0], checkout_).of(scan.source(), {scan.files().begin(), scan.files().end()});
    } catch (const Error&) {
      // If the scan turns out to be needed, it is repeated and its failure is reported.
      if (checkout_.stop().stop_requested()) throw;
    }
  }

  /// Returns nothing during a merge, or if HEAD has none of the files with findings and so need not be scanned.
  std::optional<ScanWithChange> scan_with_change(const LayerScan& scan, const LocatedReport& report) const {
    const auto is_at_head = [&](const Finding& finding) {
      return state_.committed().find(finding.place.path).has_value();
    };
    if (parents_.size() != 1 || std::ranges::none_of(report.findings, is_at_head)) return std::nullopt;
    Patch change;
    for (const auto& [path, entry] : staged_)
      change[path] = {state_.head_text(path), state_.index_text(path), Change()};
    return ScanWithChange{Layer::index, std::move(change), scan.files(), report};
  }

  /// Returns for each finding of `report`, which is the result of `scan`, whether `parent` lacks it.
  std::vector<bool> missing_at(const ObjectId& parent, const LayerScan& scan, const LocatedReport& report,
                               bool is_quick) {
    const auto& source = scan.source();
    const auto& findings = report.findings;
    const auto renames = staged_renames(repository_, parent);
    const BaseFindings at_parent(state_, source, {parent, staged_.size(), renames}, checkout_,
                                 [&] { return is_quick ? scan_with_change(scan, report) : std::nullopt; });
    std::set<std::string> files;
    FindingAnchors current;
    for (const auto& finding : findings) {
      current.push_back(comparable_anchor(finding, state_.root()));
      files.insert(finding.place.path);
    }

    std::vector<bool> is_missing(findings.size());
    try {
      for (const auto position : match(at_parent.in(files).findings, current).added) is_missing[position] = true;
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
  bool is_later_round_;
  SourceJobs jobs_{state_.workspace().config};
  EntryChanges staged_;
  Strings failures_;
  Strings parents_ = next_parents(repository_, state_.head());
};

/// The user has probably just dismissed the finding that stopped the commit, and expects it to pass now.
void warn_of_unstaged_dismissals(const RepoState& state) {
  const std::string path(shared_dismissals_file);
  if (state.disk_text(path) == state.index_text(path)) return;
  state.workspace().warn(fmt::format("{0} has changes that do not count until you run `git add {0}`.", path));
}

}  // namespace

StagedFindings load_staged_findings(const RepoState& state, const LoadRequest& request, BaseCheckout& checkout) {
  const auto& sources = state.workspace().config.sources;
  if (sources.empty())
    fail(
        "there is nothing to scan the staged files with. Add a [[source]] to fixwright.toml; `fixwright init` writes "
        "one.");
  state.prefetch_uncommitted_files();
  if (const auto& path = state.index().unmerged_path(); !path.empty())
    fail("{} has an unresolved merge conflict. Resolve it and stage it first.", path);

  StagedScanner scanner(state, checkout, request.is_later_round);
  auto catalog = plan_catalog(state.viewing(Layer::index), scanner.new_findings(), request);
  if (!catalog.findings.empty() && !request.is_later_round) warn_of_unstaged_dismissals(state);
  return {std::move(catalog), scanner.error()};
}

}  // namespace fixwright
