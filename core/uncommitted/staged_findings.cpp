#include "core/uncommitted/staged_findings.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/gate/base_scans.hpp"
#include "core/git/uncommitted_files.hpp"
#include "core/sources/last_scan.hpp"
#include "core/sources/source_run.hpp"
#include "core/state/stored_baselines.hpp"
#include "core/uncommitted/source_inputs.hpp"
#include "core/workspace/layer_overlay.hpp"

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

    auto report = scan_index(source, files);
    for (const auto& parent : next_parents(repository_, state_.head())) {
      if (report.findings.empty()) break;
      const auto is_new = missing_at(parent, source, report.findings);
      report.keep_only([&](std::size_t i) -> bool { return is_new[i]; });
    }
    return report;
  }

private:
  /// Returns whether the source would read the same in the work tree as in the index. It usually does, and a scan there
  /// needs no scratch checkout.
  bool has_nothing_unstaged(const Source& source, const Strings& files) const {
    return std::ranges::none_of(state_.uncommitted_files(), [&](const std::string& path) {
      const bool is_read = std::ranges::binary_search(files, path) || affects_other_files(source, path);
      return is_read && state_.disk_text(path) != state_.index_text(path);
    });
  }

  Checkout& checkout_of_index() {
    auto& checkout = checkout_.get();
    Snapshot{state_.head(), index_overlay(state_)}.check_out(checkout);
    return checkout;
  }

  LocatedReport scan_index(const Source& source, const Strings& files) {
    checkout_.show("scanning the staged files with " + one_line(source.name));
    const auto* scratch = has_nothing_unstaged(source, files) ? nullptr : &checkout_of_index();
    const auto& directory = scratch != nullptr ? scratch->directory() : state_.root();
    const auto shell = [&](const Strings& batch) {
      auto command = scratch != nullptr ? scratch->shell(source, batch)
                                        : shell_command(checkout_.consent(), source, directory, batch);
      command.stop = checkout_.stop();
      return command;
    };
    StoredScan scan;
    scan.started_ns = now_ns();
    auto report =
        require_report(source, run_source(source, files, directory, scan_info(source.name, scan), shell)).report;

    LocateOptions options{.base = "worktree"};
    if (scratch != nullptr) {
      options.mappings = {{directory, state_.root()}};
      for (auto& finding : report.findings) finding.title = replace_all(finding.title, directory, state_.root());
    }
    auto located = locate_report(state_.viewing_index(), std::move(report), options, {}, source.cwd);
    remove_baselines(state_.workspace().state, located.info.digest);
    return located;
  }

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
  // Having no report is normal here: the commit may bring no file that a source covers.
  auto without_need_of_report = request;
  without_need_of_report.tolerant = true;
  return make_catalog(state.viewing_index(), std::move(reports), without_need_of_report);
}

}  // namespace fixwright
