#include "core/uncommitted/source_inputs.hpp"

#include <algorithm>

#include "core/config/command_directory.hpp"
#include "core/config/shared_dismissals.hpp"
#include "core/exec/shell.hpp"
#include "core/verify/silencing/suppression_table.hpp"

namespace fixwright {

bool affects_other_files(const Source& source, const std::string& path) {
  // Only fixwright reads its own files, and they are often untracked.
  if (std::ranges::count(config_files, path) > 0 || path == shared_dismissals_file) return false;
  if (holds_linter_settings(path) || contains(source.command, relative_to_cwd(source.cwd, path))) return true;
  return !takes_files(source) && source.covers(path);
}

}  // namespace fixwright
