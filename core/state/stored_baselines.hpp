#pragma once

#include <map>
#include <string>

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Which text one report saw of one file.
struct StoredBaseline {
  std::string text;  ///< Its id in the `TextStore`.
  /// Otherwise it is only the file as we first saw it, good for edits that quote the text they replace.
  bool certain = false;
  bool named = false;  ///< By the user, as the base.

  /// The report's time when this was taken. One with the same bytes that is no newer is that very report.
  std::int64_t report_ns = 0;
};

/// By path.
using StoredBaselines = std::map<std::string, StoredBaseline>;

/// `report` is the digest of the report's content.
StoredBaselines load_baselines(const StateDirectory& directory, const std::string& report);

/// Adds to what is stored. A stored snapshot that is as certain stays, unless `overwrite`.
void store_baselines(const StateDirectory& directory, const std::string& report, const StoredBaselines& snapshots,
                     bool overwrite);
void remove_baselines(const StateDirectory& directory, const std::string& report);

}  // namespace fixwright
