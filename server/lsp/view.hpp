#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/locate/statuses.hpp"

namespace fixwright::lsp {

/// Where a workspace is, and which reports the client has named.
struct Scope {
  std::string root;
  /// The client's folders in it: each real path with the client's own spelling.
  std::map<std::string, std::string> folders;
  Strings report_patterns;  ///< Absolute. If there are any, they replace discovery.
  Strings opened_reports;

  std::string uri_of(const std::string& path) const;
};

/// The findings of one file that an editor shows.
struct FileView {
  FindingIndexes findings;
  FileText disk;
  std::uint64_t signature = 0;  ///< Changes when the diagnostics do.
  /// A JSON array, for the text on disk.
  std::shared_ptr<const std::string> diagnostics;
};

/// A workspace's findings at one moment. It is made on a worker and never changes, so any thread may read it.
struct View {
  Scope scope;
  Config config;
  std::shared_ptr<const Catalog> catalog = std::make_shared<Catalog>();
  std::uint64_t generation = 0;  ///< Counts the catalogs.
  Statuses statuses;
  std::map<std::string, FileView> files;  ///< By absolute path.
  std::unordered_map<std::string, std::size_t> open_by_rule;
  std::string problem;  ///< Why nothing can be loaded or committed here.
  Strings warnings;

  // What tells whether it is out of date.
  std::optional<StateFolder> state;
  Strings git_files;
  std::uint64_t inputs_stamp = 0;
  std::uint64_t git_stamp = 0;
  std::uint64_t files_stamp = 0;

  /// The file on which a finding is shown: its own, else its report.
  std::string home_of(const Finding& finding) const;
  bool is_usable(const Finding& finding, const Option& option) const;
};

enum class Refresh : std::uint8_t { if_changed, statuses, all };

/// A newer view than `previous`, or null if nothing has changed. It does not throw: a fault becomes the `problem`.
std::shared_ptr<const View> refresh_view(const Scope& scope, const View& previous, Refresh refresh, Counting counting);

}  // namespace fixwright::lsp
