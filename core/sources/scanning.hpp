#pragma once

#include <future>
#include <set>
#include <stop_token>

#include "core/exec/consent.hpp"
#include "core/locate/locate_report.hpp"

// These functions run sources in the work tree and store their reports. They throw if a source fails, and that
// source's previous scan is then kept.
namespace fixwright {

/// What git says about the repository when a scan starts. Sources that run together share it, so that git is asked
/// once.
struct ScanStart {
  explicit ScanStart(const std::shared_ptr<const Workspace>& workspace);

  RepoState state;
  std::shared_future<Strings> files;  ///< The `work_tree_files`, which are listed when first needed.
};

/// Runs one source on the whole work tree. Findings that its previous scan had too keep their ids.
void scan_whole(Consent consent, const ScanStart& start, const Source& source, const std::stop_token& stop,
                std::uint64_t max_output_bytes);

/// Runs one source on just `files`, which may include deleted files. `known` is a catalog with the source's last scan.
/// Falls back to a whole scan if the source takes no `{files}`, has no last scan, or has had many partial scans.
void scan_files(Consent consent, const std::shared_ptr<const Workspace>& workspace, const Source& source,
                const std::set<std::string>& files, const Catalog& known, const std::stop_token& stop,
                std::uint64_t max_output_bytes);

}  // namespace fixwright
