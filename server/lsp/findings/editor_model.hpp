#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>

#include "core/app/engine.hpp"
#include "core/text/line_index.hpp"
#include "protocol/lsp_types.hpp"

namespace fixwright::lsp {

/// Keeps an editor to the findings that a branch brings.
struct NewSinceFilter {
  std::string revision;
  /// The findings to hide. One that has not been compared yet is shown, because it has most likely just been written.
  std::set<std::string> old_ids;
};

/// Describes a workspace: its repository, and the reports that the client has named.
struct Scope {
  std::string root;
  std::shared_ptr<Engine> engine;
  /// The client's workspace folders in this repository. Each real path maps to the path that the client gave, which may
  /// go through a symbolic link.
  std::map<std::string, std::string> folders;
  Strings report_patterns;  ///< Absolute patterns. If there are any, they replace report discovery.
  Strings opened_reports;
  std::shared_ptr<const PullRequest> pull_request;  ///< It is fetched once, when the user loads it.
  std::shared_ptr<const NewSinceFilter> new_since;  ///< It is null while all findings are shown.
  protocol::DiagnosticParts diagnostic_parts;

  /// Returns the URI by which the client knows the file at the real path `path`.
  std::string uri_of(const std::string& path) const;
  LoadRequest load_request() const;
};

/// The findings that an editor shows in one file.
struct FileFindings {
  FindingIndexes findings;  ///< Only the open and the stale findings.
  FindingIndexes fixed;     ///< The fixed findings, which an edit of the buffer can bring back.
  FileText disk;
  FindingIndexes on_disk;         ///< The `findings`, and those of `fixed` whose fixes have been taken out of `disk`.
  std::uint64_t fingerprint = 0;  ///< It changes whenever the diagnostics do.
  /// The diagnostics as a JSON array, with positions in the text on disk.
  std::shared_ptr<const std::string> diagnostics;
};

/// A workspace's findings as an editor shows them. A model is built on a worker and is then immutable, so any thread
/// may read it.
struct EditorModel {
  Scope scope;
  std::shared_ptr<const WatchResult> watched;
  std::shared_ptr<const FindingsSnapshot> snapshot;  ///< The source of `catalog`. It is null until a load succeeds.
  Config config;
  bool is_configured = false;
  std::shared_ptr<const Catalog> catalog = std::make_shared<Catalog>();

  Statuses statuses;
  /// For each finding, whether it is older than the branch or its file has been deleted.
  std::vector<bool> hidden;
  std::map<std::string, FileFindings> files;  ///< The key is the absolute path.
  /// For each rule, the number of open findings that have a fix option.
  std::unordered_map<std::string, std::size_t> open_by_rule;
  std::string problem;  ///< The reason why nothing can be loaded or committed here, if any.

  /// Returns the absolute path of the file that shows the finding's diagnostic. If the finding's own file was not
  /// found, that is its report, or fixwright.toml for a scan or a pull request.
  std::string diagnostic_path(const Finding& finding) const;
  /// Returns the file's findings that `text`, its text in the editor, has. A fix in place is not saved at once, and the
  /// user can take any fix out again.
  FindingIndexes findings_in(const FileFindings& file, const Text& text) const;
  /// Returns whether the editor shows the finding at all, as a diagnostic or in a list.
  bool shows(FindingIndex index) const { return !hidden[index]; }
  FindingIndexes shown_findings() const;
  /// Returns the snapshot that has the finding with this id, which is `snapshot` unless the user has fixed it by hand.
  const FindingsSnapshot* snapshot_with(const std::string& id) const;
  /// Returns whether the option fits the code and, if it has no edits, whether a fixer is configured for it.
  bool is_usable(const Finding& finding, const Option& option) const;
};

/// Returns the name that the user sees. A generated id means nothing to the user, so the rule is shown in its place.
inline const std::string& label_of(const Finding& finding) {
  return finding.has_own_id || finding.rule.empty() ? finding.id : finding.rule.str();
}

/// Returns a newer model than `previous`, or null if nothing has changed. A failure to load is not thrown, but becomes
/// the model's `problem`.
std::shared_ptr<const EditorModel> refresh_model(const Scope& scope, const EditorModel& previous, Refresh refresh,
                                                 Counting counting);

}  // namespace fixwright::lsp
