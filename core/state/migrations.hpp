#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/git/repository.hpp"
#include "core/state/dismissals.hpp"
#include "core/state/scans.hpp"

// All that fixwright knows about the state that earlier releases wrote.
//
//   Format 1   A scan is the bare report, and a stored baseline has no time.
//   Format 2   A dismissal is a range in a stored text, which `git gc` can prune.
//   Format 3   A dismissal holds a `Fingerprint`.
//
// A read-only directory cannot be converted, so the ordinary readers fall back on the functions below `migrate`.
namespace fixwright {

/// Converts a directory of an earlier format to `state_format`, unless it is read-only. A kill midway loses nothing.
void migrate(const StateDirectory& directory, const Repository& repository);

/// Returns the path of a scan that is stored in format 1, or an empty string. `stem` comes from `scan_stem`.
std::string format_1_scan_file(const StateDirectory& directory, const std::string& stem);
std::optional<StoredScan> load_format_1_scan(const StateDirectory& directory, const std::string& stem);

/// Returns the value to use for `StoredBaseline::report_ns` where the file `name` records none.
std::int64_t format_1_report_time(const StateDirectory& directory, const std::string& name);

/// Whether format 1 stored `dismissal` for this finding of Biome's. It read Biome's JSON as reviewdog's, with no rule
/// or line, so such a dismissal covers every finding with its title in its file.
bool is_format_1_biome_dismissal(const Dismissal& dismissal, const FindingAnchor& finding);

/// Returns the range of a dismissal that is stored in format 1 or 2, and nothing for a later format.
std::optional<Range> format_2_range(Node dismissal);
/// Computes the fingerprint of a dismissal from its range. If its text is lost, the dismissal gets no fingerprint.
void add_fingerprint(Dismissal& dismissal, Range range, const FindText& find_text);

/// Returns the list of trusted commands as fixwright 0.1 recorded it, with 8 digits of each hook's hash and not 16.
Strings with_short_hashes(Strings commands);

}  // namespace fixwright
