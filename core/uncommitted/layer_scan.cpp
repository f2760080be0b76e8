#include "core/uncommitted/layer_scan.hpp"

#include <algorithm>
#include <array>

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
  Strings read;
  std::ranges::copy_if(state.uncommitted_files(), std::back_inserter(read), [&](const std::string& path) {
    return std::ranges::binary_search(files, path) || affects_other_files(source, path);
  });
  state.prefetch_attributes(read);
  return std::ranges::all_of(read,
                             [&](const std::string& path) { return state.disk_text(path) == view.disk_text(path); });
}

}  // namespace

LayerScan::LayerScan(const RepoState& state, Layer layer, const Source& source, Strings files, BaseCheckout& checkout,
                     SourceJobs& jobs)
    : state_(state),
      layer_(layer),
      source_(source),
      files_(std::move(files)),
      checkout_(checkout),
      info_(scan_info(source.name, {.started_ns = now_ns()})) {
  if (layer != Layer::working && !can_scan_work_tree(state, state.viewing(layer), source, files_)) return;
  const auto shell = [&source, consent = checkout.consent(), root = state.root(),
                      stop = checkout.stop()](const Strings& batch) {
    auto command = shell_command(consent, source, root, batch);
    command.stop = stop;
    return command;
  };
  in_background_ = jobs.start(source, [&source, shell, paths = files_, root = state.root(), info = info_] {
    return run_source(source, paths, root, info, shell);
  });
}

bool LayerScan::ends_quickly() const {
  using namespace std::chrono_literals;
  const auto checkout_time = 100ms + 20us * static_cast<std::int64_t>(state_.index().approximate_size());
  return is_in_background() && in_background_.wait_until(started_ + checkout_time) == std::future_status::ready;
}

SourceRun LayerScan::run_in(Checkout& scratch) const {
  Snapshot{state_.head(), layer_ == Layer::index ? index_overlay(state_) : Patch()}.check_out(scratch);
  return run_source(source_, files_, scratch.directory(), info_,
                    [&](const Strings& batch) { return scratch.shell(source_, batch); });
}

LocatedReport LayerScan::take() {
  constexpr auto layer_names = std::to_array({"HEAD", "the staged files", "the changed files"});
  checkout_.show(
      fmt::format("scanning {} with {}", layer_names.at(static_cast<std::size_t>(layer_)), one_line(source_.name)));
  auto* scratch = is_in_background() ? nullptr : &checkout_.get();
  auto report = require_report(source_, scratch == nullptr ? in_background_.get() : run_in(*scratch)).report;

  LocateOptions options{.base = "worktree"};
  if (scratch != nullptr) {
    const auto& directory = scratch->directory();
    options.mappings = {{directory, state_.root()}};
    for (auto& finding : report.findings) finding.title = replace_all(finding.title, directory, state_.root());
  }
  auto located = locate_report(state_.viewing(layer_), std::move(report), options);
  remove_baselines(state_.workspace().state, located.info.digest);
  return located;
}

}  // namespace fixwright
