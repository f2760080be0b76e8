#pragma once

#include <map>
#include <string>

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Records which version of a file a report refers to.
struct StoredBaseline {
  std::string text;  ///< The text's id in the `TextStore`.
  /// If false, the text is only the file as we first saw it, which suffices for edits that quote what they replace.
  bool certain = false;
  bool named = false;  ///< Whether the user named this version as the base.

  /// The report's time when this baseline was stored. A report with the same bytes that is no newer is the same report.
  std::int64_t report_ns = 0;
  bool uncommitted = false;  ///< Whether the text had uncommitted changes when it was stored.
};

/// The key is the file's path.
using StoredBaselines = std::map<std::string, StoredBaseline>;

/// `report` is the digest of the report's content.
StoredBaselines load_baselines(const StateDirectory& directory, const std::string& report);

/// Adds to the stored baselines. Without `overwrite`, a stored baseline is replaced only if it is uncertain and the new
/// one is certain.
void store_baselines(const StateDirectory& directory, const std::string& report, const StoredBaselines& baselines,
                     bool overwrite);
void remove_baselines(const StateDirectory& directory, const std::string& report);

}  // namespace fixwright
