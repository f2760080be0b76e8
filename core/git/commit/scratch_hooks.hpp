#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/git/repository.hpp"
#include "core/system/files.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// Installs copies of the user's hooks in a scratch repository for the duration of one commit.
///
/// Each copy has the same relative path as its original, so a hook that locates the project from its own path finds the
/// scratch checkout. The hooks and the config are installed again for each commit, so a check or a `setup` command that
/// ran earlier cannot change which hooks run. With `core.hooksPath = tools/hooks`, for example:
///
///     {
///       ScratchHooks hooks(real, scratch, fix);  // Copies REAL/tools/hooks to SCRATCH/tools/hooks.
///       execute(hooks.commit_command({"--file=-"}, message));
///     }  // Restores the files that the copies replaced.
///
/// Here git is pointed at a directory of wrapper scripts, which call the copies. Only `hooks_before_commit` get a
/// wrapper, because the other hooks must run in the real repository, when the commit is published.
class ScratchHooks {
public:
  /// No file that `fix` changes is replaced by a copy.
  ScratchHooks(const Repository& real, const Git& scratch, const Patch& fix);
  ScratchHooks(const ScratchHooks&) = delete;
  ScratchHooks& operator=(const ScratchHooks&) = delete;
  ~ScratchHooks();

  /// Builds a `git commit` command that runs `hooks_before_commit` and no other hooks.
  Command commit_command(Strings arguments, std::string message) const;

private:
  std::string wrapper_directory() const { return scratch_.directory() + "/.git/fixwright/hooks"; }
  /// Returns whether `git commit` needs no `-c` overrides, because there is no custom hooks path, no commit encoding
  /// and no publishing hook to disable.
  bool can_run_without_overrides() const;
  void write_wrappers(const std::string& hooks) const;

  /// What was at a path in the scratch repository before a copy replaced it. The file may have been missing.
  struct Backup {
    std::string path;
    FileInfo info;
    std::string content;  ///< The file's content, or the link's target.
  };

  /// Maps a path in the real work tree or git directory to the scratch repository. Other paths are returned unchanged.
  std::string scratch_path_for(const std::string& path) const;
  void copy(const std::string& path);
  /// Copies a script, and the scripts that it runs if the scratch checkout lacks them.
  void copy_with_helpers(const std::string& script);
  void copy_link(const std::string& path);
  /// Backs up and removes the file at `destination`. Returns false if nothing may be copied there.
  bool back_up_and_clear(const std::string& destination);
  void hide_copies_from_git();
  void install();
  void uninstall() noexcept;

  const Repository& real_;
  const Git& scratch_;
  const Patch& fix_;
  std::set<std::string> visited_;
  std::vector<Backup> backups_;
  Strings assumed_unchanged_;
};

}  // namespace fixwright
