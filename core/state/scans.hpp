#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

inline constexpr std::string_view former_findings_file = "former-findings.json";

/// Maps a finding's identity to the id that it keeps from an earlier scan, where that differs from its generated id.
using InheritedIds = std::map<std::string, std::string>;

/// The last scan of a source.
struct StoredScan {
  std::int64_t started_ns = 0;
  InheritedIds ids;
  std::string report;  ///< The report, exactly as the source wrote it.
  /// The directory that the source ran in, relative to the repository root. The config may have changed since.
  std::string cwd;
  Strings entered_directories;  ///< The directories that the command changed to, relative to `cwd`.
  /// The generated ids are portable ids. Without this they come from positions, as those of a saved report do.
  bool has_portable_ids = false;
  Strings uncommitted_files;  ///< The files that differed from HEAD. Only a whole scan records them.
};

/// A later scan of some files. It replaces what the whole scan found in them.
struct PartialScan : StoredScan {
  Strings files;  ///< The scanned files, less any that a later partial scan has covered.
};

/// Returns the name of a source's scan files within the state directory, without an extension.
std::string scan_stem(const std::string& source);
void write_scan_file(const StateDirectory& directory, const std::string& stem, const StoredScan& scan);

/// Returns the path of the source's last scan, or an empty string if the source has not been run.
std::string scan_file(const StateDirectory& directory, const std::string& source);
std::optional<StoredScan> load_scan(const StateDirectory& directory, const std::string& source);
/// Replaces the source's last scan, and removes the partial scans that followed it.
void save_scan(const StateDirectory& directory, const std::string& source, const StoredScan& scan);

/// Returns the path of the source's partial scans. The file need not exist.
std::string partial_scans_file(const StateDirectory& directory, const std::string& source);
/// Returns the partial scans that followed the whole scan which started at `whole_ns`.
std::vector<PartialScan> load_partial_scans(const StateDirectory& directory, const std::string& source,
                                            std::int64_t whole_ns);
void save_partial_scans(const StateDirectory& directory, const std::string& source, std::int64_t whole_ns,
                        const std::vector<PartialScan>& scans);

}  // namespace fixwright
