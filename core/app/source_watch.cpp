#include "core/app/source_watch.hpp"

#include <algorithm>
#include <utility>

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/sources/scanning.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"
#include "core/verify/suppression_table.hpp"

namespace fixwright {
namespace {

/// Returns whether the file holds a linter's settings, so that a change to it may change the findings of every file.
bool holds_settings(const Source& source, const std::string& path) {
  if (!is_within(source.cwd, path) && !is_within(parent_of(path), source.cwd)) return false;
  return std::ranges::any_of(suppression_table(), [&](const SuppressionRow& row) {
    return (row.kind == SuppressionRow::Kind::settings || row.kind == SuppressionRow::Kind::settings_section) &&
           matches_path(row.files, path);
  });
}

std::string definition_of(const Source& source) {
  return fmt::format("{}\n{}\n{}\n{}\n{}", source.command, source.cwd, source.output, source.pattern,
                     join(source.files, "\n"));
}

}  // namespace

void SourceWatch::SourceState::mark_changed(const Source& source, const std::string& path) {
  needs_scan = true;
  if (holds_settings(source, path)) needs_whole_scan = true;
  if (source.covers(path)) changed.insert(path);
}

void SourceWatch::SourceState::poll_files(const Source& source, const Workspace& workspace, const Strings& listed) {
  constexpr std::int64_t file_time_resolution_ns = 10'000'000;
  auto earlier = std::exchange(files, {});
  for (const auto& path : listed) {
    const auto known = earlier.extract(path);
    if (!known && !source.covers(path) && !holds_settings(source, path)) continue;
    const auto info = file_info(join_path(workspace.root, path));
    files[path] = info;
    if (known && known.mapped() == info) continue;

    // A file that is written during two scans in a row is the source's own output. Scanning for it would never end.
    const bool during_scan =
        info.modified_ns >= scan_started_ns - file_time_resolution_ns && info.modified_ns <= scan_ended_ns;
    if (during_scan && written_during_scan.contains(path)) continue;
    if (during_scan) {
      written_during_scan.insert(path);
    } else {
      written_during_scan.erase(path);
    }
    mark_changed(source, path);
  }
  for (const auto& gone : earlier) mark_changed(source, gone.first);
}

void SourceWatch::SourceState::run_scan(Consent consent, const Source& source, const Input& input,
                                        const std::stop_token& stop) {
  const bool most_files_changed = 2 * changed.size() > std::max<std::size_t>(files.size(), 100);
  if (needs_whole_scan || most_files_changed) {
    scan_whole(consent, input.workspace, source, stop);
  } else {
    scan_files(consent, input.workspace, source, changed, input.catalog, stop);
  }
  needs_whole_scan = false;
  changed.clear();
  last_failure.clear();
}

bool SourceWatch::detect_changes(const Input& input) {
  const auto& workspace = *input.workspace;
  const double started = steady_seconds();
  std::optional<Strings> listed;
  for (const auto& source : workspace.config.sources) {
    if (!source.watch) continue;
    auto& state = sources_[source.name];
    const bool is_new = state.definition != definition_of(source);
    if (is_new) state = {.definition = definition_of(source)};
    const bool head_moved = state.head != input.head;
    state.head = input.head;
    if (head_moved && !takes_files(source)) state.needs_scan = true;

    // A save should not wait for a poll of every file. A new file needs one, since only git knows if it is ignored.
    const bool saved_new_file = std::ranges::any_of(
        input.saved, [&](const std::string& path) { return source.covers(path) && !state.files.contains(path); });
    const bool poll_is_due = input.saved.empty() && started >= next_poll_;
    if (is_new || head_moved || saved_new_file || poll_is_due) {
      if (!listed) listed = work_tree_files(workspace);
      state.poll_files(source, workspace, *listed);
    }
    for (const auto& path : input.saved) {
      const auto known = state.files.find(path);
      if (known == state.files.end()) continue;
      known->second = file_info(join_path(workspace.root, path));
      state.mark_changed(source, path);
    }
  }
  // Polls are spaced so that they take at most a tenth of the time, even in a large work tree.
  if (listed) next_poll_ = started + std::max(0.9, 10 * (steady_seconds() - started));
  return listed.has_value();
}

SourceWatch::Result SourceWatch::scan_changes(const Input& input, const AskConsent& consent, const ShowActivity& show,
                                              const std::stop_token& stop) {
  Result result;
  const bool polled = detect_changes(input);
  if (!polled && input.saved.empty()) return result;
  for (const auto& source : input.workspace->config.sources) {
    if (!source.watch) continue;
    auto& state = sources_[source.name];
    if (!state.needs_scan || stop.stop_requested() || !consent()) continue;
    state.needs_scan = false;
    show("scanning with " + one_line(source.name));
    state.scan_started_ns = now_ns();
    try {
      state.run_scan(*consent(), source, input, stop);
    } catch (const Error& error) {
      const std::string_view cause = error.what();
      const auto first_line = cause.substr(0, cause.find('\n'));
      if (state.last_failure != first_line && !stop.stop_requested()) result.failures.push_back(error);
      state.last_failure = first_line;
    }
    state.scan_ended_ns = now_ns();
    result.scanned = true;
  }
  return result;
}

}  // namespace fixwright
