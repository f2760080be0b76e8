#include "core/git/changes/renames.hpp"

#include <unistd.h>

#include <map>
#include <set>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// A copy of the index that also lists the untracked files, since git looks for renames only among listed files.
class IndexWithUntrackedFiles {
public:
  explicit IndexWithUntrackedFiles(const Git& git) : git_(git) {
    if (git.output({"ls-files", "--others", "--exclude-standard", "--directory", "--no-empty-directory"}).empty())
      return;
    const auto index = git.line({"rev-parse", "--path-format=absolute", "--git-path", "index"});
    path_ = fmt::format("{}.fixwright-{}-{}", index, getpid(), now_ns());
    try {
      write_file(path_, read_file(index).value_or(""));
    } catch (const Error&) {
      // In a read-only repository, only the renames among tracked files are found.
      return;
    }
    git_ = git.with_variable("GIT_INDEX_FILE", path_);
    // No hook may run for this private file. What git cannot add, such as an empty nested repository, is left out.
    git_.attempt({"-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false", "add", "--intent-to-add",
                  "--ignore-errors", "--ignore-removal", "--", "."});
  }
  IndexWithUntrackedFiles(const IndexWithUntrackedFiles&) = delete;
  IndexWithUntrackedFiles& operator=(const IndexWithUntrackedFiles&) = delete;
  ~IndexWithUntrackedFiles() {
    if (!path_.empty()) remove_path(path_);
  }

  const Git& git() const { return git_; }

private:
  Git git_;
  std::string path_;
};

/// How the paths of the work tree differ from those of a commit. It pairs the missing paths with the added ones.
struct PathChanges {
  std::unordered_map<std::string, std::string> renamed;
  std::set<std::string> deleted;
  std::set<std::string> added;

  /// Records the rename, unless the new path is not new or is already explained.
  void rename(const std::string& old_path, const std::string& new_path) {
    if (renamed.contains(old_path) || added.erase(new_path) == 0) return;
    renamed.emplace(old_path, new_path);
    deleted.erase(old_path);
  }
};

PathChanges path_changes_since(const Git& git, const std::string& commit) {
  const auto fields =
      nul_separated(git.output({"diff-index", "-M", "-l0", "--diff-filter=ADR", "--name-status", "-z", commit, "--"}));
  PathChanges changes;
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    if (fields[i] == "A") {
      changes.added.insert(fields[i + 1]);
    } else if (fields[i] == "D") {
      changes.deleted.insert(fields[i + 1]);
    } else {
      changes.renamed.emplace(fields[i + 1], fields.at(i + 2));
      ++i;
    }
  }
  return changes;
}

/// Follows files through the renames of each commit since `commit`, and then through the uncommitted ones.
void add_renames_in_steps(PathChanges& changes, const Git& git, const ObjectId& commit) {
  std::map<std::string, std::string> first_paths;  // The key is a file's latest path.
  const auto follow = [&](const std::string& old_path, const std::string& new_path) {
    const auto earlier = first_paths.extract(old_path);
    first_paths[new_path] = earlier ? earlier.mapped() : old_path;
  };
  const auto commits = git.output({"rev-list", "--reverse", "--topo-order", commit + "..HEAD", "--"});
  if (commits.empty()) return;
  const auto fields = nul_separated(git.output(
      {"diff-tree", "--stdin", "--no-commit-id", "-r", "-M", "-l0", "--diff-filter=R", "--name-status", "-z"},
      commits));
  for (std::size_t i = 0; i + 2 < fields.size(); i += 3) follow(fields[i + 1], fields[i + 2]);
  for (const auto& [old_path, new_path] : path_changes_since(git, "HEAD").renamed) follow(old_path, new_path);
  for (const auto& [latest_path, first_path] : first_paths) changes.rename(first_path, latest_path);
}

/// Returns the directories that a rename leads from and to, each with its final slash. For "pk/a/src/x.py" and
/// "pk/b/src/x.py" they are "pk/a/" and "pk/b/".
std::pair<std::string, std::string> moved_directories(const std::string& old_path, const std::string& new_path) {
  auto old_parts = split_copies(old_path, '/');
  auto new_parts = split_copies(new_path, '/');
  while (!old_parts.empty() && !new_parts.empty() && old_parts.back() == new_parts.back()) {
    old_parts.pop_back();
    new_parts.pop_back();
  }
  old_parts.emplace_back();
  new_parts.emplace_back();
  return {join(old_parts, "/"), join(new_parts, "/")};
}

/// Takes a deleted file and an added one for the same if other files have moved between their directories.
void add_renames_with_directories(PathChanges& changes) {
  std::set<std::pair<std::string, std::string>> moves;
  for (const auto& [old_path, new_path] : changes.renamed) moves.insert(moved_directories(old_path, new_path));
  for (const auto& [old_directory, new_directory] : moves) {
    Strings inside;
    auto path = changes.deleted.lower_bound(old_directory);
    for (; path != changes.deleted.end() && path->starts_with(old_directory); ++path) inside.push_back(*path);
    for (const auto& old_path : inside) changes.rename(old_path, new_directory + old_path.substr(old_directory.size()));
  }
}

}  // namespace

std::unordered_map<std::string, std::string> renames_since(const Git& git, const ObjectId& commit) {
  const IndexWithUntrackedFiles index(git);
  auto changes = path_changes_since(index.git(), commit);
  if (!changes.added.empty()) add_renames_in_steps(changes, index.git(), commit);
  add_renames_with_directories(changes);
  return std::move(changes.renamed);
}

}  // namespace fixwright
