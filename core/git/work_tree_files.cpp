#include "core/git/work_tree_files.hpp"

#include "core/system/files.hpp"

namespace fixwright {

Strings work_tree_files(const Git& git) {
  // Git names a file with a merge conflict several times.
  return nul_separated(git.output({"ls-files", "--cached", "--others", "--exclude-standard", "--deduplicate", "-z"}));
}

Strings work_tree_files_at(const std::string& root) {
  return exists(root + "/.git") ? work_tree_files(Git(root)) : Strings();
}

}  // namespace fixwright
