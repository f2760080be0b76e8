#pragma once

#include <string>
#include <vector>

#include "core/locate/catalog.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Selects the findings that a command works on. An empty member excludes nothing.
struct Filter {
  std::vector<Severity> severities;
  Strings rules;
  Strings paths;
  std::string changed_since;
  std::string new_since;  ///< This needs a scan, so `new_findings_since` applies it and `apply_filter` does not.
};

/// Returns the filter's path patterns from the repository root, for a user who typed them in `directory`. An existing
/// path means only that file or directory, and is looked for in `directory` before the root. A glob may start in
/// either, unless its first name exists in `directory`.
Strings path_patterns(const Filter& filter, const std::string& root, const std::string& directory);

/// Returns the findings that pass, in the catalog's order. A path pattern may be relative to `directory` or to the
/// repository root.
FindingIndexes apply_filter(const RepoState& state, const Catalog& catalog, const Filter& filter,
                            const std::string& directory);

}  // namespace fixwright
