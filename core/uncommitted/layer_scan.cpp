#include "core/uncommitted/layer_scan.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/sources/last_scan.hpp"
#include "core/sources/source_run.hpp"
#include "core/state/stored_baselines.hpp"
#include "core/uncommitted/source_inputs.hpp"
#include "core/workspace/layer_overlay.hpp"

namespace fixwright {
namespace {

/// Returns whether the source would read the same in the work tree as in `view`. In a hook it usually does, and a scan
/// there needs no scratch checkout.
bool can_scan_work_tree(const RepoState& state, const RepoState& view, const Source& source, const Strings& files) {
  return std::ranges::none_of(state.uncommitted_files(), [&](const std::string& path) {
    const bool is_read = std::ranges::binary_search(files, path) || affects_other_files(source, path);
    return is_read && state.disk_text(path) != view.disk_text(path);
  });
}

}  // namespace

LocatedReport scan_layer(const RepoState& state, Layer layer, const Source& source, const Strings& files,
                         BaseCheckout& checkout) {
  checkout.show(
      fmt::format("scanning {} with {}", layer == Layer::head ? "HEAD" : "the staged files", one_line(source.name)));
  const auto view = state.viewing(layer);
  auto* scratch = can_scan_work_tree(state, view, source, files) ? nullptr : &checkout.get();
  if (scratch != nullptr)
    Snapshot{state.head(), layer == Layer::index ? index_overlay(state) : Patch()}.check_out(*scratch);
  const auto& directory = scratch != nullptr ? scratch->directory() : state.root();
  const auto shell = [&](const Strings& batch) {
    auto command = scratch != nullptr ? scratch->shell(source, batch)
                                      : shell_command(checkout.consent(), source, directory, batch);
    command.stop = checkout.stop();
    return command;
  };
  StoredScan scan;
  scan.started_ns = now_ns();
  auto report =
      require_report(source, run_source(source, files, directory, scan_info(source.name, scan), shell)).report;

  LocateOptions options{.base = "worktree"};
  if (scratch != nullptr) {
    options.mappings = {{directory, state.root()}};
    for (auto& finding : report.findings) finding.title = replace_all(finding.title, directory, state.root());
  }
  auto located = locate_report(view, std::move(report), options, {}, source.cwd);
  remove_baselines(state.workspace().state, located.info.digest);
  return located;
}

}  // namespace fixwright
