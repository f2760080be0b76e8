#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

/// By a finding's identity, its id where that is not the one that it would be given afresh.
using InheritedIds = std::map<std::string, std::string>;

/// The last scan of a source.
struct StoredScan {
  std::int64_t started_ns = 0;
  InheritedIds ids;
  std::string report;  ///< As the source wrote it.
  std::string cwd;     ///< Where it ran, from the top. The config may name another directory by now.
};

/// A later scan of some files. It replaces what the whole scan found in them.
struct PartialScan : StoredScan {
  Strings files;  ///< Those that no still later one has scanned.
};

/// The file that holds it; empty if the source has not been run.
std::string scan_file(const StateDirectory& directory, const std::string& source);
std::optional<StoredScan> load_scan(const StateDirectory& directory, const std::string& source);
void save_scan(const StateDirectory& directory, const std::string& source, const StoredScan& scan);

/// It need not exist.
std::string partial_scans_file(const StateDirectory& directory, const std::string& source);
/// Those that followed the whole scan which started at `whole_ns`.
std::vector<PartialScan> load_partial_scans(const StateDirectory& directory, const std::string& source,
                                            std::int64_t whole_ns);
void save_partial_scans(const StateDirectory& directory, const std::string& source, std::int64_t whole_ns,
                        const std::vector<PartialScan>& scans);

/// Raises a directory of an earlier format to `state_format`. One that is read-only stays, and is read as it is.
void migrate(const StateDirectory& directory);

}  // namespace fixwright
