#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/git/repository.hpp"
#include "core/system/files.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// Puts copies of the user's hooks into a scratch repository for the time of one commit, each where the real one has
/// it. So a hook that goes by its own path finds the scratch checkout, and nothing that ran there before has a say in
/// which hooks run.
class ScratchHooks {
public:
  /// The files of `fix` stay as they are.
  ScratchHooks(const Repository& real, const Git& scratch, const Patch& fix);
  ScratchHooks(const ScratchHooks&) = delete;
  ScratchHooks& operator=(const ScratchHooks&) = delete;
  ~ScratchHooks();

  /// `git commit` with these arguments, set up to run the hooks before a commit and no other.
  Command commit_command(Strings arguments, std::string message) const;

private:
  std::string wrappers() const { return scratch_.directory() + "/.git/fixwright/hooks"; }
  /// Whether git needs no setting of ours: the user has no hook to hold back, and no other encoding.
  bool runs_as_it_is() const;
  void write_wrappers(const std::string& hooks) const;

  /// What stood in the scratch repository where a copy is now.
  struct Covered {
    std::string path;
    FileInfo info;
    std::string content;  ///< Or a link's target.
  };

  /// The same place in the scratch repository; a path outside the real one stays.
  std::string twin_of(const std::string& path) const;
  void copy(const std::string& path);
  void copy_link(const std::string& path);
  /// Makes room for a copy; false if there must be none.
  bool cover(const std::string& twin);
  void hide_copies();
  void install();
  void take_out() noexcept;

  const Repository& real_;
  const Git& scratch_;
  const Patch& fix_;
  std::set<std::string> seen_;
  std::vector<Covered> covered_;
  Strings assumed_unchanged_;
};

}  // namespace fixwright
