#include "server/lsp/findings/editor_model.hpp"

#include <algorithm>

#include "core/base/digest.hpp"
#include "core/system/paths.hpp"
#include "server/lsp/findings/diagnostics.hpp"
#include "server/lsp/hints.hpp"

namespace fixwright::lsp {
namespace {

/// Adds everything that the finding's diagnostic is made from. After a scan of one file, the other files keep their
/// fingerprints, so their diagnostics are neither rebuilt nor sent again.
void add_to_fingerprint(Digest& fingerprint, const Finding& finding, Status status) {
  const auto add_place = [&](const Place& place) {
    fingerprint.add(place.path).add(place.text.id()).add(place.range.begin).add(place.range.end).add(place.note);
  };
  fingerprint.add(finding.id).add(finding.tool).add(finding.rule).add(finding.title);
  fingerprint.add(static_cast<std::uint64_t>(finding.severity)).add(static_cast<std::uint64_t>(status));
  if (finding.rule_info) fingerprint.add(finding.rule_info->url);
  if (finding.path_problem()) fingerprint.add(finding.path_problem()->cause);
  add_place(finding.place);
  std::ranges::for_each(finding.related, add_place);
}

void add_findings(EditorModel& model, const FindingsSnapshot& snapshot, const EditorModel& previous,
                  Counting counting) {
  model.config = snapshot.config();
  model.catalog = snapshot.catalog();
  model.statuses = snapshot.statuses();
  const auto& findings = model.catalog->findings;
  for (FindingIndex i = 0; i < findings.size(); ++i) {
    const auto& finding = findings[i];
    const auto& place = finding.place;
    const bool is_old = model.scope.new_since && model.scope.new_since->old_ids.contains(finding.id);
    // A finding whose file never had any text may be asking for that file to be created.
    const bool has_lost_file = place.resolved && place.text.size() > 0 && !snapshot.disk_text(place.path);
    model.hidden.push_back(is_old || (has_lost_file && model.statuses[i] != Status::fixed));
    if (!model.shows(i)) continue;
    auto& file = model.files[model.diagnostic_path(finding)];
    if (place.resolved && !file.disk) file.disk = snapshot.disk_text(place.path);
    if (model.statuses[i] == Status::fixed && place.resolved) file.fixed.push_back(i);
    if (model.statuses[i] == Status::open || model.statuses[i] == Status::stale) file.findings.push_back(i);
    if (model.statuses[i] == Status::open && !finding.rule.empty() && !finding.options.empty())
      ++model.open_by_rule[finding.rule];
  }
  for (auto& [path, file] : model.files) {
    file.on_disk = file.findings;
    if (!file.fixed.empty() && file.disk && file.disk != snapshot.head_text(findings[file.fixed[0]].place.path)) {
      for (const auto& missing : snapshot.missing_fixes(*file.disk, file.fixed)) file.on_disk.push_back(missing.first);
    }
    Digest fingerprint;
    fingerprint.add(file.disk.value_or(Text()).id());
    for (const auto index : file.on_disk) add_to_fingerprint(fingerprint, findings[index], model.statuses[index]);
    file.fingerprint = fingerprint.value();
    if (const auto old = previous.files.find(path);
        old != previous.files.end() && old->second.fingerprint == file.fingerprint) {
      file.diagnostics = old->second.diagnostics;
    } else {
      PlaceFollower follower(file.disk.value_or(Text()), counting);
      file.diagnostics = std::make_shared<std::string>(diagnostics_json(model, file.on_disk, follower));
    }
  }
}

}  // namespace

std::string Scope::uri_of(const std::string& path) const {
  for (const auto& [real, client_path] : folders) {
    if (const auto below = path_below(real, path)) return file_uri(join_path(client_path, *below));
  }
  return file_uri(path);
}

LoadRequest Scope::load_request() const {
  LoadRequest request{.patterns = report_patterns, .extra_reports = opened_reports, .tolerant = true};
  request.directory = folders.empty() ? root : folders.begin()->first;
  request.fetched_pull_request = pull_request;
  for (const auto& folder : folders) request.other_directories.push_back(folder.first);
  return request;
}

std::string EditorModel::diagnostic_path(const Finding& finding) const {
  if (finding.place.resolved) return join_path(scope.root, finding.place.path);
  const auto& report = catalog->reports[finding.report];
  return report.source.empty() && report.pull_request == 0 ? report.path : join_path(scope.root, config_files[0]);
}

FindingIndexes EditorModel::findings_in(const FileFindings& file, const Text& text) const {
  if (file.disk == text) return file.on_disk;
  auto findings = snapshot->without_fixed_in(text, file.findings);
  for (const auto& missing : snapshot->missing_fixes(text, file.fixed)) findings.push_back(missing.first);
  return findings;
}

FindingIndexes EditorModel::shown_findings() const {
  FindingIndexes shown;
  for (FindingIndex i = 0; i < hidden.size(); ++i) {
    if (shows(i)) shown.push_back(i);
  }
  return shown;
}

const FindingsSnapshot* EditorModel::snapshot_with(const std::string& id) const {
  const auto* by_hand = watched ? watched->fixed_by_hand.get() : nullptr;
  return by_hand != nullptr && by_hand->catalog()->find(id) ? by_hand : snapshot.get();
}

bool EditorModel::is_usable(const Finding& finding, const Option& option) const {
  return !option.problem && (!option.is_prose_only() || config.fixer_for(finding.rule, finding.files()) != nullptr);
}

std::shared_ptr<const EditorModel> refresh_model(const Scope& scope, const EditorModel& previous, Refresh refresh,
                                                 Counting counting) {
  auto watched = scope.engine->watch(scope.load_request(), refresh);
  if (watched == previous.watched && scope.new_since == previous.scope.new_since) return nullptr;
  auto model = std::make_shared<EditorModel>(EditorModel{scope, watched});
  try {
    if (watched->snapshot) add_findings(*model, *watched->snapshot, previous, counting);
    if (watched->problem) model->problem = render_error(*watched->problem);
    model->snapshot = watched->snapshot;
  } catch (const std::exception& error) {
    *model = previous;
    model->scope = scope;
    model->watched = std::move(watched);
    model->problem = render_error(error);
  }
  model->is_configured = exists(join_path(scope.root, config_files[0]));
  return model;
}

}  // namespace fixwright::lsp
