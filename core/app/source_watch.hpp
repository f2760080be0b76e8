#pragma once

#include <map>
#include <set>
#include <stop_token>

#include "core/base/error.hpp"
#include "core/exec/consent.hpp"
#include "core/locate/locate_report.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// Runs the sources that have `watch = true` again when their files change. It is not thread-safe.
///
/// It polls the files' metadata. For a source that takes `{files}`:
///
///     scan_changes({..., saved = {}});             // The first call scans every file.
///     scan_changes({..., saved = {"a.py"}});       // This scans only a.py.
///     scan_changes({..., saved = {"ruff.toml"}});  // The linter's settings changed, so this scans every file.
class SourceWatch {
public:
  struct Input {
    std::shared_ptr<const Workspace> workspace;
    const Catalog& catalog;  ///< The current findings. A finding that is reported again keeps its id.
    ObjectId head;
    /// Paths relative to the repository root. These files count as changed even if their metadata is the same.
    Strings saved;
  };
  struct Result {
    bool scanned = false;
    std::vector<Error> failures;  ///< A source that fails again in the same way is left out.
  };

  /// Runs the sources whose scans are out of date. A source that fails is tried again after the next change.
  Result scan_changes(const Input& input, const AskConsent& consent, const ShowActivity& show,
                      const std::stop_token& stop);

private:
  struct SourceState {
    std::string definition;
    ObjectId head;
    std::map<std::string, FileInfo> files;  ///< The files that the source covers, and linters' settings files.

    bool needs_scan = true;
    bool needs_whole_scan = true;
    std::set<std::string> changed;  ///< The files that have changed since the last successful scan.

    std::string last_failure;
    std::int64_t scan_started_ns = 0;
    std::int64_t scan_ended_ns = 0;
    std::set<std::string> written_during_scan;  ///< The files whose latest change came while the source was running.

    void mark_changed(const Source& source, const std::string& path);
    /// Compares the metadata of the `listed` files with `files`, and marks those that differ or are gone.
    void poll_files(const Source& source, const Workspace& workspace, const Strings& listed);
    void run_scan(Consent consent, const Source& source, const Input& input, const std::stop_token& stop);
  };

  /// Marks the changed files of every watched source. Returns whether it has polled all files for some source.
  bool detect_changes(const Input& input);

  std::map<std::string, SourceState> sources_;  ///< The key is the source's name.
  double next_poll_ = 0;
};

}  // namespace fixwright
