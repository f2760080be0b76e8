#include "core/uncommitted/sparse_scan.hpp"

#include <algorithm>
#include <set>

#include "core/exec/shell.hpp"
#include "core/gate/base_scans.hpp"
#include "core/system/paths.hpp"
#include "core/uncommitted/source_inputs.hpp"
#include "core/workspace/layer_overlay.hpp"

namespace fixwright {
namespace {

constexpr std::size_t min_repository_files = 2000;
constexpr std::size_t max_sparse_files = 500;

/// Returns the files that are in a directory with one of `files`, or directly in a directory above.
std::set<std::string> files_around(const RepoState& state, const Patch& change, const Strings& files) {
  const auto above = directories_of(files);
  std::set<std::string, std::less<>> directories(above.begin(), above.end());
  directories.emplace();
  std::set<std::string> around;
  const auto add_if_around = [&](std::string_view path) {
    const auto slash = path.rfind('/');
    if (directories.contains(slash == std::string_view::npos ? "" : path.substr(0, slash))) around.emplace(path);
  };
  for (const auto& [path, entry] : state.index().entries()) {
    if (entry.is_file()) add_if_around(path);
  }
  for (const auto& [path, file] : change) add_if_around(path);
  return around;
}

Strings digests_of_fixes(const Finding& finding) {
  Strings digests;
  for (const auto& option : finding.options) {
    std::map<std::string, Change> edits;
    for (const auto& fix : option.fix) {
      if (fix.action() == Action::edit) edits[fix.path()] = fix.change();
    }
    if (!option.fix.empty()) digests.push_back(digest_of_edits(edits));
  }
  return digests;
}

bool have_same_findings(const FindingAnchors& sparse, const Findings& whole, const std::string& root) {
  const auto anchors = comparable_anchors(whole, root);
  const auto matches = match(sparse, anchors);
  const auto are_equal = [&](Matches::Pair pair) {
    const auto& anchor = sparse[pair.before];
    return anchor.title == anchors[pair.after].title && anchor.fixes == digests_of_fixes(whole[pair.after]);
  };
  return matches.added.empty() && matches.removed.empty() && std::ranges::all_of(matches.kept, are_equal);
}

}  // namespace

bool may_scan_sparsely(const RepoState& state, const Source& source, std::size_t changed_files) {
  // What `setup` creates would be missing.
  return takes_files(source) && state.workspace().config.setup.empty() && changed_files <= max_sparse_files &&
         state.index().approximate_size() >= min_repository_files;
}

bool may_have_renames(const Patch& change) {
  return std::ranges::any_of(change, [](const auto& entry) { return !entry.second.after; }) &&
         std::ranges::any_of(change, [](const auto& entry) { return !entry.second.before; });
}

std::optional<SparseFindings> scan_sparsely(const RepoState& state, const Source& source, const ScanWithChange& scan,
                                            BaseCheckout& checkout) {
  const auto& change = scan.change;
  const auto paths = files_around(state, change, scan.files);
  if (paths.size() > max_sparse_files || may_have_renames(change) || !scan.report.info.failures.empty())
    return std::nullopt;
  // The source's results may depend on a changed file that the checkout would lack on both sides.
  const auto is_left_out = [&](const auto& entry) {
    return !paths.contains(entry.first) && (source.covers(entry.first) || affects_other_files(source, entry.first));
  };
  if (std::ranges::any_of(change, is_left_out)) return std::nullopt;

  state.prefetch_attributes({paths.begin(), paths.end()});
  const auto view = state.viewing(scan.layer);
  const auto findings_in = [&](FileText FileChange::*side) -> std::optional<FindingAnchors> {
    // The snapshot has no commit, so the checkout holds nothing but its overlay.
    Snapshot tree{.head = {.branch = "refs/heads/sparse"}};
    for (const auto& path : paths) {
      const auto changed = change.find(path);
      const auto& text = changed == change.end() ? view.disk_text(path) : changed->second.*side;
      if (text)
        tree.overlay[path] = {std::nullopt, text, Change(), mode_in(state, scan.layer, path) == Mode::executable};
    }
    Strings files;
    for (const auto& [path, file] : change) {
      if (file.*side && source.covers(path)) files.push_back(path);
    }
    if (files.empty()) return FindingAnchors();
    const auto verdict = rescan(source, files, tree, checkout.in_slot(Checkout::sparse_slot), state.workspace());
    return verdict.failure || !verdict.unfinished.empty() ? std::nullopt : std::optional(*verdict.findings);
  };

  auto after = findings_in(&FileChange::after);
  if (!after || !have_same_findings(*after, scan.report.findings, state.root())) return std::nullopt;
  auto before = findings_in(&FileChange::before);
  if (!before) return std::nullopt;
  return SparseFindings{std::move(*before), std::move(*after)};
}

}  // namespace fixwright
