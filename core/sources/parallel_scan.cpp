#include "core/sources/parallel_scan.hpp"

#include <algorithm>
#include <future>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

struct RunningScan {
  std::string source;
  std::future<void> end;
};

/// Waits for all scans, and meanwhile shows which of them are still running.
void wait_for_scans(const std::vector<RunningScan>& scans, const ShowActivity& show) {
  using namespace std::chrono_literals;
  Strings shown;
  while (true) {
    const RunningScan* unfinished = nullptr;
    Strings names;
    for (const auto& each : scans) {
      if (each.end.wait_for(0s) == std::future_status::ready) continue;
      unfinished = &each;
      names.push_back(one_line(each.source));
    }
    if (unfinished == nullptr) return;
    if (names != shown) show("scanning with " + join(names, ", "));
    shown = std::move(names);
    unfinished->end.wait_for(200ms);
  }
}

}  // namespace

void scan_in_parallel(const std::shared_ptr<const Workspace>& workspace, const AskConsent& ask, ScanTurns& turns,
                      const ShowActivity& show, const std::stop_token& stop) {
  const auto consent = consent_to_scan(*workspace, ask);
  std::vector<RunningScan> scans;
  for (const auto& source : workspace->config.sources) {
    const auto run = [&] {
      const ScanTurns::Turn turn(turns, source.name, stop);
      scan_whole(consent, workspace, source, stop, max_output_bytes_in_editor);
    };
    scans.push_back({source.name, std::async(std::launch::async, run)});
  }
  wait_for_scans(scans, show);

  std::vector<Error> failures;
  for (auto& each : scans) {
    try {
      each.end.get();
    } catch (const Error& error) {
      failures.push_back(error);
    }
  }
  if (failures.empty()) return;
  Strings causes;
  for (const auto& failure : failures) {
    if (std::ranges::count(causes, failure.what()) == 0) causes.emplace_back(failure.what());
  }
  throw Error(join(causes, "\n"), failures.back().next());
}

}  // namespace fixwright
