#pragma once

#include <optional>
#include <set>

#include "core/gate/base_checkout.hpp"
#include "core/gate/changed_lines.hpp"
#include "core/verify/verdict.hpp"

namespace fixwright {

/// Scans a commit, so that the findings that have come since can be separated from older ones. The commit is the one
/// that a branch started from, or HEAD. Methods throw if a source fails.
class BaseScans {
public:
  BaseScans(RepoState state, ObjectId base, BaseCheckout& checkout, BasePackages packages = {});

  struct Scan {
    FindingAnchors findings;
    Strings unfinished;  ///< What the tool says that it could not do.
    bool is_whole = false;
    std::set<std::string> files;  ///< The files that were scanned, unless the scan is whole.
    std::string shared_digest;    ///< What the shared directories held during the scan.

    bool has(const std::string& path) const { return is_whole || files.contains(path); }
  };

  /// Returns the source's findings in the base commit. They are cached on disk for a day, as long as the commit's tree,
  /// the source's settings, its installed program and the shared directories stay the same.
  Scan of(const Source& source);
  /// Returns at least the findings in `files`. A source that takes `{files}` scans only those that are not cached.
  Scan of(const Source& source, const std::set<std::string>& files);
  /// Like `of`, but returns nothing if that would take a scan. It does not look through the shared directories, which
  /// is slow, so no verdict may depend on its result.
  std::optional<Scan> cached(const Source& source, const std::set<std::string>& files);
  /// Returns whether the source still reports `anchor`, one of its findings, when that file is emptied. Such a source
  /// does not read the scratch checkout, so its scan of the base means nothing. The answer no is cached as a scan is.
  bool ignores_checkout(const Source& source, const FindingAnchor& anchor);

private:
  /// Returns the path of the cached scan in the state directory.
  std::string stored_name(const Source& source);
  std::optional<Scan> load(const std::string& name) const;
  /// Like `load`, but also returns nothing if the shared directories have changed since the scan.
  std::optional<Scan> load_current(const std::string& name);
  void save(const std::string& name, const Scan& scan) const;
  /// Runs the source on those of `files` that it covers and that the base has.
  Scan scan(const Source& source, Strings files);

  RepoState state_;
  ObjectId base_;
  ObjectId tree_;
  BaseCheckout& checkout_;
  BasePackages packages_;
};

/// Gives the base's findings the current names of their files, also where a title mentions the file.
FindingAnchors with_current_paths(FindingAnchors anchors, const RenamedFiles& renames);

/// Returns the anchor to compare with those of a base scan, which have no ids and no absolute paths.
FindingAnchor comparable_anchor(const Finding& finding, const std::string& root);
FindingAnchors comparable_anchors(const Findings& findings, const std::string& root);

}  // namespace fixwright
