#include "core/sources/parallel_scan.hpp"

#include <algorithm>
#include <future>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/git/work_tree_files.hpp"
#include "core/sources/source_jobs.hpp"
#include "core/system/glob.hpp"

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
      failures.emplace_back(error.what());
    }
  }
  std::erase_if(scans, [](const RunningScan& each) { return !each.end.valid(); });
}

/// Shows which scans are still running until all have ended, and returns the messages of those that failed.
Strings wait_for_scans(std::vector<RunningScan> scans, const ShowActivity& show, const Warn& warn,
                       const std::stop_token& stop) {
  // After this time a failure is told at once, since the source that is still running may never end.
  constexpr double patience_seconds = 5;
  const double started = steady_seconds();
  Strings failures;
  std::size_t failures_told = 0;
  Strings shown;
  while (!scans.empty()) {
    Strings running;
    for (const auto& each : scans) running.push_back(one_line(each.source));
    if (running != shown) show("scanning with " + first_few(running));
    shown = std::move(running);
    const bool is_slow = steady_seconds() - started > patience_seconds && !stop.stop_requested();
    while (is_slow && failures_told < failures.size()) warn(failures[failures_told++]);
    scans[0].end.wait_for(std::chrono::milliseconds(200));
    collect_ended_scans(scans, failures);
  }
  return failures;
}

/// A compiler reports findings in headers, although it is given only the files that include them.
bool may_report_in(const Source& source, const std::string& path) {
  static const Strings headers{"*.h", "*.hh", "*.hpp", "*.hxx", "*.inl", "*.ipp"};
  return source.covers(path) || (is_within(source.cwd, path) && matches_name(headers, path));
}

}  // namespace

std::vector<const Source*> sources_for_paths(const Workspace& workspace, const Strings& path_patterns) {
  auto files = path_patterns.empty() ? Strings() : work_tree_files(workspace.repository().git());
  std::erase_if(files, [&](const std::string& path) { return !matches_path(path_patterns, path); });
  std::vector<const Source*> all;
  std::vector<const Source*> concerned;
  for (const auto& source : workspace.config.sources) {
    all.push_back(&source);
    if (std::ranges::any_of(files, [&](const std::string& path) { return may_report_in(source, path); }))
      concerned.push_back(&source);
  }
  return concerned.empty() ? all : concerned;
}

Strings scan_in_parallel(const std::shared_ptr<const Workspace>& workspace, const ScanOptions& options,
                         const AskConsent& ask, ScanTurns& turns, const ShowActivity& show,
                         const std::stop_token& stop) {
  if (workspace->config.sources.empty())
    fail("there is nothing to scan with. Add a [[source]] to fixwright.toml; `fixwright init` writes one.");
  if (!ask()) fail("untrusted: {}.", ask().refusal().cause);
  const ScanStart start(workspace);

  SourceJobs jobs(workspace->config);
  std::vector<RunningScan> scans;
  for (const auto* source : sources_for_paths(*workspace, options.path_patterns)) {
    const auto run = [&, source, consent = *ask()] {
      const ScanTurns::Turn turn(turns, source->name, stop);
      scan_whole(consent, start, *source, stop, options.max_output_bytes);
    };
    scans.push_back({source->name, jobs.start(*source, run)});
  }
  const auto count = scans.size();
  auto failures = wait_for_scans(std::move(scans), show, workspace->warn, stop);
  if (stop.stop_requested() && !failures.empty()) fail("the scan was cancelled.");
  // The order in which sources end is a matter of chance, and the messages should not be.
  std::ranges::sort(failures);
  if (failures.size() == count) throw Error(join(failures, "\n"));
  return failures;
}

}  // namespace fixwright
