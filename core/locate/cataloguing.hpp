#pragma once

#include <string>
#include <vector>

#include "core/locate/catalog.hpp"
#include "core/locate/project.hpp"

namespace fixwright {

struct LocateOptions {
  std::string base;  ///< A revision, "worktree" or nothing.
  std::vector<PathMapping> mappings;
  std::string folder;  ///< Where the user is.
};

/// Locates every finding, merges duplicates and gives each its id. The plan is left empty.
Catalog make_catalog(Project& project, std::vector<Report> reports, const LocateOptions& options);

}  // namespace fixwright
