#pragma once

#include <map>
#include <mutex>
#include <set>
#include <stop_token>

#include "core/base/error.hpp"
#include "core/exec/consent.hpp"
#include "core/locate/locate_report.hpp"
#include "core/sources/scan_turns.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// Runs the sources that have `watch = true` again when their files change. Any thread may call it, and scans of
/// different sources may run at once.
///
/// It polls the files' metadata. For a source that takes `{files}`:
///
///     due_sources(input, {});             // The first call returns every source.
///     scan("ruff", input, ...);           // This scans every file.
///     due_sources(input, {"a.py"});       // After this, `scan` scans only a.py.
///     due_sources(input, {"ruff.toml"});  // The linter's settings changed, so `scan` scans every file.
class SourceWatch {
public:
  struct Input {
    std::shared_ptr<const Workspace> workspace;
    const Catalog& catalog;  ///< The current findings. A finding that is reported again keeps its id.
    ObjectId head;
  };
  struct Result {
    bool scanned = false;
    bool succeeded = false;
    std::optional<Error> failure;  ///< It is empty if the source has failed again in the same way.
  };

  explicit SourceWatch(ScanTurns& turns) : turns_(turns) {}

  /// Returns the names of the sources whose scans are out of date. The `saved` files, relative to the repository root,
  /// count as changed even if their metadata is the same. A running scan that they make obsolete is stopped, and its
  /// source is due again once that scan has ended.
  Strings due_sources(const Input& input, const Strings& saved);
  /// Runs a source if it is still due. A source that fails is tried again after the next change.
  Result scan(const std::string& name, const Input& input, const AskConsent& consent, const ShowActivity& show,
              const std::stop_token& stop);

private:
  /// What the next scan has to cover.
  struct Work {
    bool is_whole = true;
    std::set<std::string> files;
  };
  /// The changes to one file that each came while the source was running.
  struct WritesDuringScans {
    int count = 0;
    std::string text_id;  ///< The file's content after the latest of them.
  };

  struct SourceState {
    std::string definition;
    ObjectId head;
    std::map<std::string, FileInfo> files;  ///< The files that the source covers, and linters' settings files.
    std::set<std::string> saved;            ///< Saves wait here while the source is running.

    bool needs_scan = true;
    std::optional<double> delayed_scan;  ///< The time at which `needs_scan` becomes true.
    Work work;
    std::optional<std::stop_source> running;

    std::string last_failure;
    std::int64_t scan_started_ns = 0;
    std::int64_t scan_ended_ns = 0;
    std::int64_t whole_scan_ns = 0;  ///< The start of the last whole scan that a catalog has shown.
    std::map<std::string, WritesDuringScans> writes_during_scans;

    bool is_affected_by(const Source& source, const std::string& path) const;
    void add_work(const Source& source, const std::string& path);
    void mark_changed(const Source& source, const std::string& path);
    /// Compares the metadata of the `listed` files with `files`, and marks those that differ or are gone.
    void poll_files(const Source& source, const Workspace& workspace, const Strings& listed);
    void note_write_during_scan(const Source& source, const Workspace& workspace, const std::string& path);
    void take_saves(const Source& source, const Workspace& workspace);
    /// Marks the files that have changed since the start of a whole scan which a command has stored.
    void follow_stored_scan(const Source& source, const Catalog& catalog);
  };

  /// Deletes the stored copies of the files that a scan has just replaced, unless something still refers to them.
  void drop_replaced_texts(const Input& input, const Work& work);

  ScanTurns& turns_;
  std::mutex mutex_;                            ///< It guards the members below, and is not held while a source runs.
  std::map<std::string, SourceState> sources_;  ///< The key is the source's name. No entry is ever removed.
  std::set<std::string> replaced_texts_;
  std::set<std::string> previous_batch_;  ///< The replaced texts that were last checked for references.
  double next_poll_ = 0;
};

}  // namespace fixwright
