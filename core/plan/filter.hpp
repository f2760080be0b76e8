#pragma once

#include <string>
#include <vector>

#include "core/locate/catalog.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Which findings a command is about. An empty part lets all through.
struct Filter {
  std::vector<Severity> severities;
  Strings rules;
  Strings paths;
  std::string changed_since;
  std::string new_since;  ///< It takes a scan, so `filter_findings` applies it.
};

/// In the catalog's order. Paths count from `directory` as well as from the top.
FindingIndexes apply_filter(const RepoState& state, const Catalog& catalog, const Filter& filter,
                            const std::string& directory);

}  // namespace fixwright
