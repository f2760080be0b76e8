#include "core/own_changes/own_fix.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/exec/shell.hpp"
#include "core/gate/base_scans.hpp"
#include "core/workspace/layer_overlay.hpp"

namespace fixwright {
namespace {

void add_change(Patch& patch, const RepoState& state, Layer layer, const std::string& path, const FileText& after) {
  auto file = FileChange::between(state.head_text(path), after);
  const auto mode = mode_in(state, layer, path);
  if (after && mode != mode_in(state, Layer::head, path)) file.executable = mode == Mode::executable;
  if (file.before != file.after || file.executable) patch[path] = std::move(file);
}

/// Returns the findings of the source's scan of HEAD that it does not report with `patch`. If the source fails with the
/// patch, none are returned, and the run says why.
FindingIndexes findings_removed_by(const Patch& patch, const Source& source, const RepoState& state,
                                   const Catalog& catalog, BaseCheckout& checkout) {
  Strings files;
  for (const auto& file : patch) {
    if (source.covers(file.first)) files.push_back(file.first);
  }
  FindingIndexes indexes;
  FindingAnchors before;
  for (FindingIndex index = 0; index < catalog.findings.size(); ++index) {
    const auto& finding = catalog.findings[index];
    const bool is_scanned = !takes_files(source) || std::ranges::binary_search(files, finding.place.path.str());
    if (catalog.reports[finding.report].source != source.name || !is_scanned) continue;
    indexes.push_back(index);
    before.push_back(comparable_anchor(finding, state.root()));
  }
  if (files.empty() || indexes.empty()) return {};
  const auto verdict = rescan(source, files, {state.head(), patch}, checkout.get(), state.workspace());
  if (verdict.failure) return {};
  FindingIndexes removed;
  for (const auto position : match(before, *verdict.findings, patch).removed) removed.push_back(indexes[position]);
  return removed;
}

}  // namespace

Patch staged_patch(const RepoState& state) {
  Patch patch;
  for (const auto& [path, file] : index_overlay(state)) add_change(patch, state, Layer::index, path, file.after);
  return patch;
}

Patch working_patch(const RepoState& state, const Strings& paths) {
  Patch patch;
  for (const auto& path : paths) {
    // A symbolic link has no text, and must not be taken for a deleted file.
    if (file_info(state.root() + '/' + path).kind != FileKind::link)
      add_change(patch, state, Layer::working, path, state.disk_text(path));
  }
  return patch;
}

Selection select_own_fix(const RepoState& state, const Catalog& catalog, const FindingIndexes& named, OwnFix fix,
                         BaseCheckout& checkout) {
  std::set<FindingIndex> findings(named.begin(), named.end());
  for (const auto& source : state.workspace().config.sources) {
    if (!source.prove) continue;
    for (const auto index : findings_removed_by(fix.patch, source, state, catalog, checkout)) findings.insert(index);
  }
  if (findings.empty())
    fail("the change removes no finding that a source reports. Name the finding that it fixes, or commit it with git.");
  Selection selection{.own_fix = std::move(fix)};
  for (const auto index : findings)
    selection.choices.push_back({.finding = index, .by_id = std::ranges::count(named, index) > 0});
  return selection;
}

}  // namespace fixwright
