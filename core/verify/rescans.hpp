#pragma once

#include <map>
#include <set>

#include "core/base/lru_cache.hpp"
#include "core/verify/verdict.hpp"

namespace fixwright {

/// Runs sources on snapshots and caches their findings, so that proving a fix usually takes one scan.
///
/// `exact` caches whole scans by snapshot. `by_file` also reuses a file's findings in any snapshot in which that file
/// has the same text. For a source with `{files}`, and one fix in each of a.py and b.py:
///
///     by_file(source, {a.py}, {a.py, b.py}, HEAD)          // Scans both files, since b.py is upcoming.
///     exact(source, {a.py}, HEAD + fix 1)                  // Scans a.py.
///     by_file(source, {b.py}, {a.py, b.py}, HEAD + fix 1)  // No scan, since b.py has not changed.
///     exact(source, {b.py}, HEAD + fix 1 + fix 2)          // Scans b.py.
///
/// A type checker's findings in one file can depend on other files. Once two scans disagree about the same text of a
/// file, `by_file` stops reusing that file's findings.
class Rescans {
public:
  using Scan = std::function<Verdict(const Source& source, const Strings& files, const Snapshot& tree)>;
  /// Returns a file's text in the snapshot that is being scanned.
  using Read = std::function<FileText(const std::string& path)>;

  Rescans(const Config& config, Scan scan) : config_(config), scan_(std::move(scan)) {}

  /// Returns the source's findings in `tree`, with the severities that the user has configured. For a source with
  /// `{files}`, only the findings in `files` are returned.
  Result<FindingAnchors> exact(const Source& source, const Strings& files, const Snapshot& tree, const Read& read);
  /// Like `exact`, but the result may come from scans of other snapshots. If a scan is needed, it also covers the
  /// `upcoming` files whose current text has not been scanned.
  Result<FindingAnchors> by_file(const Source& source, const Strings& files, const Strings& upcoming,
                                 const Snapshot& tree, const Read& read);
  /// Returns whether the source reports `anchor`, one of its findings in `tree`, whatever that file holds. Each source
  /// is tested only once.
  bool ignores_checkout(const Source& source, const FindingAnchor& anchor, const Snapshot& tree);
  bool is_known_to_ignore_checkout(const Source& source) const;

private:
  static constexpr std::size_t max_cached_scans = 6;

  struct SourceCache {
    LruCache<Result<FindingAnchors>> scans{max_cached_scans};            ///< The key is the snapshot and the file list.
    std::map<std::string, std::map<std::string, FindingAnchors>> files;  ///< The keys are the path and the text's id.
    /// The files that have had different findings for the same text, because another file changed.
    std::set<std::string> context_dependent;
    std::optional<bool> ignores_checkout;
  };

  /// Runs the source, and stores the findings of each of `files` in the cache by file.
  Result<FindingAnchors> run_scan(const Source& source, const Strings& files, const Snapshot& tree, const Read& read);

  const Config& config_;
  Scan scan_;
  std::map<const Source*, SourceCache> caches_;
};

}  // namespace fixwright
