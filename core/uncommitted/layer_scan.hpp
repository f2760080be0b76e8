#pragma once

#include <chrono>
#include <future>

#include "core/gate/base_checkout.hpp"
#include "core/locate/locate_report.hpp"
#include "core/sources/source_jobs.hpp"
#include "core/sources/source_run.hpp"

namespace fixwright {

/// One run of a source on some files as HEAD, the index or the work tree has them. Its result is not stored.
///
/// If the source would read the same in the work tree, it runs there, in the background. Otherwise `take` runs it in a
/// scratch checkout.
class LayerScan {
public:
  /// `files` must be sorted.
  LayerScan(const RepoState& state, Layer layer, const Source& source, Strings files, BaseCheckout& checkout,
            SourceJobs& jobs);

  const Source& source() const { return source_; }
  const Strings& files() const { return files_; }
  bool is_in_background() const { return in_background_.valid(); }
  /// Waits about as long as a checkout of the repository would take, and returns whether the source has ended by then.
  bool ends_quickly() const;
  /// Waits for the findings, whose places are in the layer's texts. Throws if the source fails.
  LocatedReport take();

private:
  SourceRun run_in(Checkout& scratch) const;

  RepoState state_;
  Layer layer_;
  const Source& source_;
  Strings files_;
  BaseCheckout& checkout_;
  ReportInfo info_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::future<SourceRun> in_background_;
};

}  // namespace fixwright
