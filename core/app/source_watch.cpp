#include "core/app/source_watch.hpp"

#include <algorithm>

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

/// A change there may change the findings of every file.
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

void SourceWatch::note_change(Watched& watched, const Source& source, const std::string& path) {
  watched.due = true;
  watched.whole |= holds_settings(source, path);
  if (source.covers(path)) watched.changed.insert(path);
}

void SourceWatch::survey(Watched& watched, const Source& source, const Workspace& workspace, const Strings& listed) {
  auto earlier = std::exchange(watched.files, {});
  const auto suspects = watched.written_in_a_scan;
  for (const auto& path : listed) {
    const auto known = earlier.extract(path);
    if (!known && !source.covers(path) && !holds_settings(source, path)) continue;
    const auto info = watched.files[path] = file_info(join_path(workspace.root, path));
    if (known && known.mapped() == info) continue;
    // What is written during two scans running is the source's own output, and would keep it going for ever.
    constexpr std::int64_t clock_grain_ns = 10'000'000;
    const bool in_scan =
        info.modified_ns >= watched.started_ns - clock_grain_ns && info.modified_ns <= watched.ended_ns;
    in_scan ? void(watched.written_in_a_scan.insert(path)) : void(watched.written_in_a_scan.erase(path));
    if (!in_scan || !suspects.contains(path)) note_change(watched, source, path);
  }
  for (const auto& gone : earlier) note_change(watched, source, gone.first);
}

bool SourceWatch::take_note(const Moment& moment) {
  const auto& workspace = *moment.workspace;
  const double started = steady_seconds();
  std::optional<Strings> listed;
  for (const auto& source : workspace.config.sources) {
    if (!source.watch) continue;
    auto& watched = sources_[source.name];
    const bool is_new = watched.definition != definition_of(source);
    if (is_new) watched = {.definition = definition_of(source)};
    const bool head_moved = std::exchange(watched.head, moment.head) != moment.head;
    watched.due |= head_moved && !takes_files(source);

    // A save should not wait for a look at every file. But only git can tell whether a new file is ignored.
    const auto is_unknown = [&](const std::string& path) {
      return source.covers(path) && !watched.files.contains(path);
    };
    if (is_new || head_moved || std::ranges::any_of(moment.saved, is_unknown) ||
        (moment.saved.empty() && started >= next_survey_)) {
      if (!listed) listed = work_tree_files(workspace);
      survey(watched, source, workspace, *listed);
    }
    for (const auto& path : moment.saved) {
      const auto known = watched.files.find(path);
      if (known == watched.files.end()) continue;
      known->second = file_info(join_path(workspace.root, path));
      note_change(watched, source, path);
    }
  }
  // In a large work tree, looking takes at most a tenth of the time.
  if (listed) next_survey_ = started + std::max(0.9, 10 * (steady_seconds() - started));
  return listed.has_value();
}

SourceWatch::Round SourceWatch::catch_up(const Moment& moment, const AskConsent& consent, const ShowActivity& show,
                                         const std::stop_token& stop) {
  Round round;
  if (!take_note(moment) && moment.saved.empty()) return round;
  for (const auto& source : moment.workspace->config.sources) {
    if (!source.watch || !sources_[source.name].due || stop.stop_requested() || !consent()) continue;
    auto& watched = sources_[source.name];
    watched.due = false;
    show("scanning with " + one_line(source.name));
    watched.started_ns = now_ns();
    try {
      watched.whole || 2 * watched.changed.size() > std::max<std::size_t>(watched.files.size(), 100)
          ? scan_whole(*consent(), moment.workspace, source, stop)
          : scan_files(*consent(), moment.workspace, source, watched.changed, moment.known, stop);
      watched.whole = false;
      watched.changed.clear();
      watched.failure.clear();
    } catch (const Error& error) {
      const std::string_view cause = error.what();
      const auto headline = cause.substr(0, cause.find('\n'));
      if (std::exchange(watched.failure, headline) != headline && !stop.stop_requested())
        round.failures.push_back(error);
    }
    watched.ended_ns = now_ns();
    round.scanned = true;
  }
  return round;
}

}  // namespace fixwright
