#pragma once

#include <optional>
#include <string>

#include "core/base/error.hpp"
#include "core/locate/cataloguing.hpp"

namespace fixwright {

struct LoadRequest : LocateOptions {
  Strings reports;  ///< Paths from `folder`, or `-` for standard input. With none, they are discovered.
  std::string feature;
  Strings extra_reports;  ///< Absolute paths, read as if they had been discovered.
  bool discovers = true;
  Strings other_folders;  ///< To discover reports in, besides the top of the work tree.
  std::optional<std::size_t> max_parallel;
  std::optional<Conflicts> conflicts;
  /// A report that cannot be read gives a warning, and finding none is no error. For editors, which stay running.
  bool tolerant = false;
};

/// There is nothing to read. The message says how to get a report.
class NoReport : public Error {
public:
  using Error::Error;
};

/// Reads, locates and plans.
Catalog load_catalog(Project& project, const LoadRequest& request);

/// What the reports that the user named ask for, together.
Wishes wishes_of(const Catalog& catalog);

/// The reports' policy, else the config's, else that of .claude/fix-policy.yaml, else the defaults.
Policy policy_in_force(Project& project, const Wishes& wishes);

}  // namespace fixwright
