#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "core/app/engine.hpp"
#include "core/text/line_index.hpp"
#include "protocol/lsp_types.hpp"

namespace fixwright::lsp {

/// Where a workspace is, and which reports the client has named.
struct Scope {
  std::string root;
  std::shared_ptr<Engine> engine;
  /// The client's directories in it: each real path with the client's own spelling.
  std::map<std::string, std::string> directories;
  Strings report_patterns;  ///< Absolute. If there are any, they replace discovery.
  Strings opened_reports;
  std::shared_ptr<const PullRequest> pull_request;  ///< As it was when the user loaded it.
  protocol::DiagnosticParts diagnostic_parts;

  std::string uri_of(const std::string& path) const;
  LoadRequest load_request() const;
};

/// The findings of one file that an editor shows.
struct ShownFile {
  FindingIndexes findings;
  FileText disk;
  std::uint64_t signature = 0;  ///< Changes when the diagnostics do.
  /// A JSON array, for the text on disk.
  std::shared_ptr<const std::string> diagnostics;
};

/// A workspace's findings as an editor shows them. It is made on a worker and never changes, so any thread may read it.
struct EditorModel {
  Scope scope;
  std::shared_ptr<const WatchResult> watched;
  std::shared_ptr<const FindingsSnapshot> view;  ///< The one that `catalog` is of; null while there is none.
  Config config;
  bool is_configured = false;
  std::shared_ptr<const Catalog> catalog = std::make_shared<Catalog>();

  Statuses statuses;
  std::map<std::string, ShownFile> files;  ///< By absolute path.
  std::unordered_map<std::string, std::size_t> open_by_rule;
  std::string problem;  ///< Why nothing can be loaded or committed here.

  /// The file on which a finding is shown: its own, else its report.
  std::string home_of(const Finding& finding) const;
  bool is_usable(const Finding& finding, const Option& option) const;
};

/// What a menu calls it: an id that we made up tells nobody anything.
inline const std::string& label_of(const Finding& finding) {
  return finding.has_own_id || finding.rule.empty() ? finding.id : finding.rule;
}

/// A newer display than `previous`, or null if nothing has changed. It does not throw: a fault becomes the `problem`.
std::shared_ptr<const EditorModel> refresh_model(const Scope& scope, const EditorModel& previous, Refresh refresh,
                                                 Counting counting);

}  // namespace fixwright::lsp
