#include "core/gate/confirmation.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/gate/base_scans.hpp"
#include "core/git/work_tree_files.hpp"
#include "core/sources/scanning.hpp"
#include "core/workspace/layer_overlay.hpp"

namespace fixwright {
namespace {

bool has_changed_submodule(const RepoState& state) {
  if (!state.index().find(".gitmodules")) return false;
  const auto changes = parse_raw_diff(state.workspace().repository().git().output(
      {"diff-index", "--raw", "-z", "--no-renames", "--ignore-submodules=none", "HEAD", "--"}));
  return std::ranges::any_of(changes,
                             [](const auto& each) { return each.second && each.second->mode == Mode::submodule; });
}

/// Returns nothing if an overlay cannot hold all uncommitted changes, as with a changed link. A finding that such a
/// change has brought would seem to depend on an ignored file.
std::optional<Snapshot> snapshot_of_working_tree(const RepoState& state, const Strings& more_paths,
                                                 const Strings& shared) {
  auto overlay = working_overlay(state, more_paths, [&](const std::string& path) { return state.disk_text(path); });
  const auto is_left_out = [&](const std::string& path) {
    const auto contains_path = [&](const std::string& shared_path) { return is_within(shared_path, path); };
    return !overlay.contains(path) && exists(join_path(state.root(), path)) &&
           std::ranges::none_of(shared, contains_path);
  };
  if (std::ranges::any_of(state.uncommitted_files(), is_left_out) || has_changed_submodule(state)) return std::nullopt;
  return Snapshot{state.head(), std::move(overlay)};
}

}  // namespace

std::vector<std::size_t> missing_without_ignored_files(const RepoState& state, const Source& source,
                                                       const FindingAnchors& current, std::vector<std::size_t> suspects,
                                                       BaseCheckout& checkout) {
  // A new scan says nothing about a finding in an earlier version of its file.
  std::erase_if(suspects,
                [&](std::size_t i) { return current[i].text && current[i].text != state.disk_text(current[i].path); });
  std::set<std::string> paths;
  for (const auto i : suspects) {
    if (current[i].text) paths.insert(current[i].path);
  }
  if (suspects.empty()) return {};
  const Strings suspected_files(paths.begin(), paths.end());
  const auto tree = snapshot_of_working_tree(state, suspected_files, checkout.shared().paths);
  if (!tree) return {};

  checkout.show("confirming the new findings of " + one_line(source.name));
  const auto keep_those_missing_from = [&](Strings files) {
    std::erase_if(files, [&](const std::string& path) { return !source.covers(path); });
    const auto verdict = rescan(source, files, *tree, checkout.get(), state.workspace());
    if (checkout.stop().stop_requested()) fail("the scan was cancelled.");
    std::vector<std::size_t> missing;
    if (!verdict.failure && verdict.unfinished.empty()) missing = match(*verdict.findings, current).added;
    std::erase_if(suspects, [&](std::size_t i) { return !std::ranges::binary_search(missing, i); });
  };
  // The suspects' own files usually confirm them. But a tool may report a finding only when it is given other files
  // too.
  if (takes_files(source)) keep_those_missing_from(suspected_files);
  if (!suspects.empty()) keep_those_missing_from(work_tree_files(state.workspace().repository().git()));
  return suspects;
}

}  // namespace fixwright
