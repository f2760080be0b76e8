#include "core/sources/parallel_scan.hpp"

#include <algorithm>
#include <future>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

struct RunningScan {
  std::string source;
  std::future<void> end;
};

/// Removes the scans that have ended, and adds the messages of those that failed to `failures`.
void collect_ended_scans(std::vector<RunningScan>& scans, Strings& failures) {
  for (auto& each : scans) {
    if (each.end.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    try {
      each.end.get();
    } catch (const Error& error) {
      if (std::ranges::count(failures, error.what()) == 0) failures.emplace_back(error.what());
    }
  }
  std::erase_if(scans, [](const RunningScan& each) { return !each.end.valid(); });
}

}  // namespace

void scan_in_parallel(const std::shared_ptr<const Workspace>& workspace, const AskConsent& ask, ScanTurns& turns,
                      const ShowActivity& show, const std::stop_token& stop) {
  // After this time a failure is told at once, since the source that is still running may never end.
  constexpr double patience_seconds = 5;
  const auto consent = consent_to_scan(*workspace, ask);
  std::vector<RunningScan> scans;
  for (const auto& source : workspace->config.sources) {
    const auto run = [&] {
      const ScanTurns::Turn turn(turns, source.name, stop);
      scan_whole(consent, workspace, source, stop, max_output_bytes_in_editor);
    };
    scans.push_back({source.name, std::async(std::launch::async, run)});
  }

  const double started = steady_seconds();
  Strings failures;
  std::size_t failures_told = 0;
  Strings shown;
  while (!scans.empty()) {
    Strings running;
    for (const auto& each : scans) running.push_back(one_line(each.source));
    if (running != shown) show("running " + join(running, ", "));
    shown = std::move(running);
    const bool is_slow = steady_seconds() - started > patience_seconds && !stop.stop_requested();
    while (is_slow && failures_told < failures.size()) workspace->warn(failures[failures_told++]);
    scans[0].end.wait_for(std::chrono::milliseconds(200));
    collect_ended_scans(scans, failures);
  }
  if (!failures.empty()) throw Error(join(failures, "\n"));
}

}  // namespace fixwright
