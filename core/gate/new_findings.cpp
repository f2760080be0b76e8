#include "core/gate/new_findings.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/gate/base_scans.hpp"
#include "core/gate/base_sources.hpp"
#include "core/gate/confirmation.hpp"
#include "core/git/changes/uncommitted_files.hpp"
#include "core/system/glob.hpp"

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

/// Returns null for a saved report.
const Source* source_of(const Config& config, const ReportInfo& report) {
  const auto source = std::ranges::find(config.sources, report.source, &Source::name);
  return source == config.sources.end() ? nullptr : &*source;
}

/// The last scan of one source, as far as it has been compared with the bases.
struct ComparedScan {
  const Source& source;
  FindingIndexes indexes;  ///< The place of each anchor's finding in the catalog.
  FindingAnchors anchors;
  std::set<std::string> files;  ///< The files that have findings.
  /// The positions in `anchors` of the findings that were asked about, and that no base has had so far.
  std::vector<std::size_t> suspects;
  Strings new_failures;  ///< What the tool could not do, and has not said of any base so far.

  bool is_settled() const { return suspects.empty() && new_failures.empty(); }
};

class BaseComparison {
public:
  BaseComparison(const RepoState& state, const Catalog& catalog, const NewSince& since, BaseCheckout& checkout)
      : state_(state),
        catalog_(catalog),
        since_(since),
        checkout_(checkout),
        bases_(bases_for(state, since.revision, since.uses_merge_base)) {}

  bool is_on_changed_line(const Place& place) {
    return std::ranges::all_of(bases_, [&](Base& base) { return base.is_on_changed_line(place); });
  }

  /// No source has seen such a file, so its findings are unknown.
  void object_to_changes_outside_sparse_checkout() const {
    for (const auto& path : bases_.front().changed_paths()) {
      if (!state_.index().skips_worktree(path) || exists(join_path(state_.root(), path))) continue;
      if (!since_.paths.empty() && !matches_path(since_.paths, path)) continue;
      if (!std::ranges::all_of(bases_, [&](const Base& base) { return base.changed_paths().contains(path); })) continue;
      for (const auto& report : catalog_.reports) {
        const auto* source = source_of(state_.workspace().config, report);
        if (source == nullptr || !source->covers(path)) continue;
        object(since_.would_fail.has_value(),
               fmt::format("the source `{}` has not seen {}, which has changed but is outside the sparse checkout. Add "
                           "it with `git sparse-checkout add`.",
                           source->name, one_line(path)));
        return;
      }
    }
  }

  /// Returns the new ones of the `asked` findings, which are in `report`, the last scan of `source`.
  FindingIndexes new_findings_of(const Source& source, std::size_t report, const std::set<FindingIndex>& asked) {
    ComparedScan scan{.source = source, .new_failures = catalog_.reports[report].failures_in(state_.root())};
    for (FindingIndex i = 0; i < catalog_.findings.size(); ++i) {
      if (catalog_.findings[i].report != report) continue;
      if (asked.contains(i)) scan.suspects.push_back(scan.indexes.size());
      scan.indexes.push_back(i);
      scan.anchors.push_back(comparable_anchor(catalog_.findings[i], state_.root()));
      scan.files.insert(scan.anchors.back().path);
    }
    try {
      compare_with_bases(scan);
    } catch (const Error& error) {
      fail("nothing can be compared: {}", error.what());
    }
    if (!scan.new_failures.empty()) {
      fail("nothing can be compared, since the source `{}` no longer finishes: {}", source.name,
           scan.new_failures.front());
    }
    excuse_findings_from_ignored_files(scan);
    FindingIndexes found;
    for (const auto position : scan.suspects) found.push_back(scan.indexes[position]);
    return found;
  }

private:
  /// Reports that a new finding may have been missed.
  void object(bool decides_gate, const std::string& message) const {
    if (decides_gate) throw Error(message);
    state_.workspace().warn(message);
  }

  void compare_with_bases(ComparedScan& scan) {
    std::vector<std::pair<const Base*, BaseSource>> comparisons;
    for (const auto& base : bases_) {
      for (auto& each : sources_at_base(state_, base, scan.source, scan.files, checkout_))
        comparisons.emplace_back(&base, std::move(each));
    }
    // A parent with the same dependencies comes first, because it may settle everything without an installation.
    std::ranges::stable_partition(comparisons, [](const auto& each) {
      return each.second.uninstalled_change.empty() && each.second.packages.install.empty();
    });
    for (const auto& [base, at_base] : comparisons) {
      if (!scan.is_settled()) compare_with(*base, at_base, scan);
    }
  }

  void compare_with(const Base& base, const BaseSource& at_base, ComparedScan& scan) {
    BaseScans scans(state_, base.commit(), checkout_, at_base.packages);
    const auto old_scan = scans.of(at_base.source);
    std::erase_if(scan.new_failures,
                  [&](const auto& each) { return std::ranges::count(old_scan.unfinished, each) > 0; });
    const auto old_anchors = with_current_paths(old_scan.findings, base.renames());
    const auto matches = match(old_anchors, scan.anchors);
    const auto suspicious = suspicious_match(matches, old_anchors, scan.anchors);
    if (suspicious && scans.ignores_checkout(at_base.source, old_scan.findings[*suspicious])) {
      fail(
          "the source `{}` reports the same findings whatever the directory that it runs in contains, so commits "
          "cannot be compared. Make its command use relative paths and no daemon: {}",
          at_base.source.name, at_base.source.command);
    }

    FindingIndexes excused;
    std::erase_if(scan.suspects, [&](std::size_t position) {
      const bool is_old = !std::ranges::binary_search(matches.added, position);
      if (is_old) excused.push_back(scan.indexes[position]);
      return is_old;
    });
    if (excused.empty() || at_base.uninstalled_change.empty()) return;
    const auto would_fail = [&](FindingIndex index) {
      return since_.would_fail && std::ranges::binary_search(*since_.would_fail, index);
    };
    object(std::ranges::any_of(excused, would_fail),
           fmt::format("{} has changed, so a finding of `{}` that seems old may have come with the new packages. Set "
                       "`install` in fixwright.toml to the command that installs them, such as `npm ci` or `uv sync`.",
                       one_line(at_base.uninstalled_change), scan.source.name));
  }

  void excuse_findings_from_ignored_files(ComparedScan& scan) {
    const auto place_at = [&](std::size_t position) -> const Place& {
      return catalog_.findings[scan.indexes[position]].place;
    };
    auto candidates = scan.suspects;
    // A finding in no known file has no line that could show it to be old.
    std::erase_if(candidates, [&](std::size_t position) { return !place_at(position).resolved; });
    const auto missing =
        missing_without_ignored_files(state_, scan.source, scan.anchors, std::move(candidates), checkout_);
    if (missing.empty()) return;
    state_.workspace().warn(
        fmt::format("{} of `{}` did not appear in a checkout without ignored files, such as generated code. Such a "
                    "finding counts as new only if its line has changed. Add what the source needs to `share` in "
                    "fixwright.toml, or create it with `setup`.",
                    counted(missing.size(), "finding", "findings"), scan.source.name));

    Strings paths;
    for (const auto position : missing) {
      if (state_.submodule_of(place_at(position).path).empty()) paths.push_back(place_at(position).path);
    }
    const auto ignored = ignored_among(state_.workspace().repository(), paths);
    std::erase_if(scan.suspects, [&](std::size_t position) {
      const auto& place = place_at(position);
      return std::ranges::binary_search(missing, position) &&
             (ignored.contains(place.path) || !is_on_changed_line(place));
    });
  }

  const RepoState& state_;
  const Catalog& catalog_;
  const NewSince& since_;
  BaseCheckout& checkout_;
  std::vector<Base> bases_;
};

}  // namespace

FindingIndexes new_findings_since(const RepoState& state, const Catalog& catalog, FindingIndexes findings,
                                  const NewSince& since, BaseCheckout& checkout) {
  const auto& workspace = state.workspace();
  BaseComparison comparison(state, catalog, since, checkout);
  comparison.object_to_changes_outside_sparse_checkout();

  std::vector<const Source*> sources;
  std::map<std::size_t, std::set<FindingIndex>> asked_by_report;
  for (std::size_t report = 0; report < catalog.reports.size(); ++report) {
    sources.push_back(source_of(workspace.config, catalog.reports[report]));
    // A tool that did not finish may have missed a new finding, so it is compared even if none of `findings` is its.
    if (sources[report] != nullptr && !catalog.reports[report].failures.empty()) asked_by_report[report] = {};
  }

  std::vector<bool> is_new(catalog.findings.size());
  std::size_t unresolved = 0;
  for (const auto index : findings) {
    const auto& finding = catalog.findings[index];
    if (sources[finding.report] != nullptr) {
      asked_by_report[finding.report].insert(index);
    } else if (finding.place.resolved) {
      is_new[index] = comparison.is_on_changed_line(finding.place);
    } else {
      is_new[index] = true;
      ++unresolved;
    }
  }
  if (unresolved > 0) {
    workspace.warn(
        fmt::format("{} counted as new, because the reported path matches no file here. Set `map_path` in "
                    "fixwright.toml if the tool uses other paths.",
                    counted(unresolved, "finding is", "findings are")));
  }

  for (const auto& [report, asked] : asked_by_report) {
    for (const auto index : comparison.new_findings_of(*sources[report], report, asked)) is_new[index] = true;
  }
  std::erase_if(findings, [&](FindingIndex index) { return !is_new[index]; });
  return findings;
}

}  // namespace fixwright
