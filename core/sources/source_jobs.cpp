#include "core/sources/source_jobs.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include "core/base/characters.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// These tools fail or wait if they run twice at once, or write to a build directory that another run would read.
constexpr auto tools_that_run_alone =
    std::to_array<std::string_view>({"bazel", "cargo", "cmake", "dotnet", "golangci-lint", "gradle", "gradlew", "make",
                                     "mvn", "mvnw", "ninja", "pre-commit", "sbt", "xcodebuild"});

bool names_tool(std::string_view command, std::string_view tool) {
  const auto is_in_name = [&](std::size_t at) {
    return at < command.size() && (is_word_byte(command[at]) || command[at] == '-');
  };
  for (auto at = command.find(tool); at != std::string_view::npos; at = command.find(tool, at + 1)) {
    if ((at == 0 || !is_in_name(at - 1)) && !is_in_name(at + tool.size())) return true;
  }
  return false;
}

bool uses_tool_that_runs_alone(const Source& source) {
  return std::ranges::any_of(tools_that_run_alone,
                             [&](std::string_view tool) { return names_tool(source.command, tool); });
}

/// Even on one core, a source that hangs should not hold up all the others.
std::size_t default_scan_jobs() {
  return std::max(2U, std::thread::hardware_concurrency());
}

}  // namespace

bool must_run_in_turn(const Source& one, const Source& other) {
  const bool share_report_file =
      !one.output.empty() && !other.output.empty() &&
      normal_path(join_path(one.cwd, one.output)) == normal_path(join_path(other.cwd, other.output));
  return share_report_file || (uses_tool_that_runs_alone(one) && uses_tool_that_runs_alone(other));
}

bool may_run_twice_at_once(const Config& config, const Source& source) {
  return config.scan_jobs != 1 && !uses_tool_that_runs_alone(source) && !source.output.starts_with('/');
}

SourceJobs::SourceJobs(const Config& config) : limit_(config.scan_jobs.value_or(default_scan_jobs())) {}

SourceJobs::Queue::iterator SourceJobs::add(const Source& source) {
  const std::scoped_lock lock(mutex_);
  return unfinished_.insert(unfinished_.end(), &source);
}

/// The jobs that may run are the first `limit_` that wait for no earlier job.
bool SourceJobs::may_run(Queue::iterator job) {
  std::size_t running = 0;
  for (auto each = unfinished_.begin(); running < limit_; ++each) {
    const bool waits = std::any_of(unfinished_.begin(), each,
                                   [&](const Source* earlier) { return must_run_in_turn(*earlier, **each); });
    if (each == job) return !waits;
    if (!waits) ++running;
  }
  return false;
}

SourceJobs::Running::Running(SourceJobs& jobs, Queue::iterator job) : jobs_(jobs), job_(job) {
  std::unique_lock lock(jobs_.mutex_);
  jobs_.job_ended_.wait(lock, [&] { return jobs_.may_run(job_); });
}

SourceJobs::Running::~Running() {
  const std::scoped_lock lock(jobs_.mutex_);
  jobs_.unfinished_.erase(job_);
  jobs_.job_ended_.notify_all();
}

}  // namespace fixwright
