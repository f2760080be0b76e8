#include "core/app/watch/source_watch.hpp"

#include <algorithm>
#include <utility>

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/git/work_tree_files.hpp"
#include "core/publish/write_lock.hpp"
#include "core/sources/parallel_scan.hpp"
#include "core/sources/scanning.hpp"
#include "core/state/cleanup.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"
#include "core/verify/silencing/suppression_table.hpp"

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

constexpr std::int64_t file_time_resolution_ns = 10'000'000;

const Source* watched_source(const Config& config, const std::string& name) {
  const auto source = std::ranges::find(config.sources, name, &Source::name);
  return source != config.sources.end() && source->watch ? &*source : nullptr;
}

}  // namespace

bool SourceWatch::SourceState::is_affected_by(const Source& source, const std::string& path) const {
  return files.contains(path) || source.covers(path) || holds_settings(source, path);
}

void SourceWatch::SourceState::add_work(const Source& source, const std::string& path) {
  if (holds_settings(source, path)) work.is_whole = true;
  if (source.covers(path)) work.files.insert(path);
}

void SourceWatch::SourceState::mark_changed(const Source& source, const std::string& path) {
  needs_scan = true;
  add_work(source, path);
}

/// The writer may be the source itself, and then scanning for each write would never end. It may also be an agent or a
/// formatter, whose last write must not be missed. So after a few such writes the next scan waits. If the file is quiet
/// until then and changes during that scan too, it is the source's own output.
void SourceWatch::SourceState::note_write_during_scan(const Source& source, const Workspace& workspace,
                                                      const std::string& path) {
  constexpr int immediate_rescans = 2;
  constexpr double pause_seconds = 5;
  auto& writes = writes_during_scans[path];
  if (writes.count > immediate_rescans) return;
  const auto full_path = join_path(workspace.root, path);
  const bool is_readable = files.at(path).kind == FileKind::regular;
  const Text text(is_readable ? read_file(full_path).value_or("") : "");
  if (std::exchange(writes.text_id, text.id()) == text.id()) return;
  add_work(source, path);
  if (++writes.count <= immediate_rescans) {
    needs_scan = true;
  } else {
    delayed_scan = steady_seconds() + pause_seconds;
  }
}

void SourceWatch::SourceState::poll_files(const Source& source, const Workspace& workspace, const Strings& listed) {
  auto earlier = std::exchange(files, {});
  for (const auto& path : listed) {
    const auto known = earlier.extract(path);
    if (!known && !is_affected_by(source, path)) continue;
    const auto info = file_info(join_path(workspace.root, path));
    files[path] = info;
    if (known && known.mapped() == info) continue;
    if (info.modified_ns >= scan_started_ns - file_time_resolution_ns && info.modified_ns <= scan_ended_ns) {
      note_write_during_scan(source, workspace, path);
    } else {
      writes_during_scans.erase(path);
      mark_changed(source, path);
    }
  }
  for (const auto& gone : earlier) mark_changed(source, gone.first);
}

void SourceWatch::SourceState::take_saves(const Source& source, const Workspace& workspace) {
  for (const auto& path : std::exchange(saved, {})) {
    const auto known = files.find(path);
    if (known == files.end()) continue;
    known->second = file_info(join_path(workspace.root, path));
    writes_during_scans.erase(path);
    mark_changed(source, path);
  }
}

void SourceWatch::SourceState::follow_stored_scan(const Source& source, const Catalog& catalog) {
  const auto whole = std::ranges::find(catalog.reports, source.name, &ReportInfo::source);
  if (whole == catalog.reports.end() || whole->written_ns == whole_scan_ns) return;
  whole_scan_ns = whole->written_ns;
  const bool is_own_scan = whole_scan_ns >= scan_started_ns && whole_scan_ns <= scan_ended_ns;
  if (is_own_scan) return;
  for (const auto& [path, info] : files) {
    if (info.modified_ns >= whole_scan_ns - file_time_resolution_ns && !writes_during_scans.contains(path))
      mark_changed(source, path);
  }
}

Strings SourceWatch::due_sources(const Input& input, const Strings& saved) {
  const std::scoped_lock lock(mutex_);
  const auto& workspace = *input.workspace;
  const double started = steady_seconds();
  std::optional<Strings> listed;
  Strings due;
  for (const auto& source : workspace.config.sources) {
    if (!source.watch) continue;
    auto& state = sources_[source.name];
    for (const auto& path : saved) {
      if (state.is_affected_by(source, path)) state.saved.insert(path);
    }
    const bool is_new = state.definition != definition_of(source);
    if (state.running) {
      if (is_new || !state.saved.empty()) state.running->request_stop();
      continue;
    }
    if (is_new) state = {.definition = definition_of(source)};
    const bool head_moved = std::exchange(state.head, input.head) != input.head;
    if (head_moved && !takes_files(source)) state.needs_scan = true;

    // A save should not wait for a poll of every file. A new file needs one, since only git knows if it is ignored.
    const bool saved_new_file =
        std::ranges::any_of(state.saved, [&](const std::string& path) { return !state.files.contains(path); });
    const bool poll_is_due = saved.empty() && started >= next_poll_;
    if (is_new || head_moved || saved_new_file || poll_is_due) {
      if (!listed) listed = work_tree_files(workspace.repository().git());
      state.poll_files(source, workspace, *listed);
    }
    state.take_saves(source, workspace);
    state.follow_stored_scan(source, input.catalog);
    if (state.delayed_scan && started >= *state.delayed_scan) state.needs_scan = true;
    if (state.needs_scan) due.push_back(source.name);
  }
  // Polls are spaced so that they take at most a tenth of the time, even in a large work tree.
  if (listed) next_poll_ = started + std::max(0.9, 10 * (steady_seconds() - started));
  return due;
}

SourceWatch::Result SourceWatch::scan(const std::string& name, const Input& input, const AskConsent& consent,
                                      const ShowActivity& show, const std::stop_token& stop) {
  const auto* source = watched_source(input.workspace->config, name);
  if (source == nullptr || stop.stop_requested() || !consent()) return {};
  std::stop_source replaced;
  const std::stop_callback when_stopped(stop, [&] { replaced.request_stop(); });
  const ScanTurns::Turn turn(turns_, name, stop, replaced);

  std::unique_lock lock(mutex_);
  auto& state = sources_[name];
  if (!std::exchange(state.needs_scan, false)) return {};
  auto work = std::exchange(state.work, {.is_whole = false});
  const bool most_files_changed = 2 * work.files.size() > std::max<std::size_t>(state.files.size(), 100);
  state.delayed_scan.reset();
  state.running = replaced;
  state.scan_started_ns = now_ns();
  lock.unlock();

  Result result{.scanned = true};
  try {
    show("scanning with " + one_line(name));
    if (work.is_whole || most_files_changed) {
      scan_whole(*consent(), ScanStart(input.workspace), *source, replaced.get_token(), max_output_bytes_in_editor);
    } else {
      scan_files(*consent(), input.workspace, *source, work.files, input.catalog, replaced.get_token(),
                 max_output_bytes_in_editor);
    }
    drop_replaced_texts(input, work);
  } catch (const Error& error) {
    result.failure = error;
  } catch (const std::exception& error) {
    result.failure.emplace(fmt::format("the source `{}` could not be run: {}", name, error.what()));
  }

  lock.lock();
  state.running.reset();
  state.scan_ended_ns = now_ns();
  if (!result.failure) {
    state.last_failure.clear();
    return {.scanned = true, .succeeded = true};
  }
  state.work = std::move(work);
  if (replaced.stop_requested()) {
    state.needs_scan = true;
    return {.scanned = true};
  }
  const std::string_view cause = result.failure->what();
  const std::string first_line(cause.substr(0, cause.find('\n')));
  if (std::exchange(state.last_failure, first_line) == first_line) result.failure.reset();
  return result;
}

void SourceWatch::drop_replaced_texts(const Input& input, const Work& work) {
  // Looking for references means reading the ledger, so a few texts are collected first.
  constexpr std::size_t batch_size = 4;
  const auto& directory = input.workspace->state;
  std::set<std::string> ids;
  for (const auto& finding : input.catalog.findings) {
    if (work.is_whole || work.files.contains(finding.place.path)) ids.emplace(finding.place.text.id());
  }
  std::erase_if(ids, [&](const std::string& id) { return !has_stored_text(directory, id); });
  const std::scoped_lock lock(mutex_);
  replaced_texts_.merge(ids);
  if (replaced_texts_.size() < batch_size) return;
  // A run that is under way may need a text for a ledger entry that it has yet to write.
  WriteLock::run_if_idle(*input.workspace, [&] {
    // The record of former findings holds on to the latest text for one more scan, so each batch is tried twice.
    auto candidates = std::exchange(previous_batch_, replaced_texts_);
    candidates.merge(replaced_texts_);
    replaced_texts_.clear();
    drop_texts_if_unused(directory, std::move(candidates));
  });
}

}  // namespace fixwright
