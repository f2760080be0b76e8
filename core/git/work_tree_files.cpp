#include "core/git/work_tree_files.hpp"

#include "core/git/git.hpp"
#include "core/system/files.hpp"

namespace fixwright {

Strings work_tree_files(const std::string& root) {
  if (!exists(root + "/.git")) return {};
  return nul_separated(Git(root).output({"ls-files", "-z", "--cached", "--others", "--exclude-standard"}));
}

}  // namespace fixwright
