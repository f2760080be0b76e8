#pragma once

#include <set>

#include "core/text/patch.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// Returns the linters' settings files, and all that they load, directly or through other files.
std::set<std::string> settings_files_of(const Repository& repository);

/// The files that decide what the sources and the checks say: tests and their helpers, linters' settings, build and
/// test configuration, and the scripts that a source or a check runs.
///
/// A fixer can satisfy any tool by changing such a file. So its change must also pass with these files as they were.
/// The set may be generous, because it matters only if the verdict depends on a change to one of them.
class JudgeFiles {
public:
  explicit JudgeFiles(const Workspace& workspace);

  bool contains(const std::string& path, const FileChange& change) const;

private:
  std::set<std::string> loaded_files_;  ///< The scripts and the settings, with the files that those load.
};

}  // namespace fixwright
