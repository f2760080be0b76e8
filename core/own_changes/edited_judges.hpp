#pragma once

#include <set>

#include "core/verify/snapshot.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// Finds the files through which a change could alter what a source or a check says of it. Tests are not among them,
/// because a feature may change those.
class EditedJudges {
public:
  /// `change` leads from the commit `base` to the files that are judged.
  EditedJudges(const Repository& repository, ObjectId base, const Patch& change)
      : repository_(repository), base_(std::move(base)), change_(change) {}

  struct Files {
    Strings scripts;  ///< The command is known to run these.
    /// The command may depend on these, but they can have other uses, as a Makefile does.
    Strings others;

    Strings all() const;
  };
  /// These return the files of the base that the change edits or removes.
  Files of_source(const Source& source);
  Strings of_check(const Check& check) const;

private:
  bool is_edited(const std::string& path) const;
  Files scripts_of(const NamedCommand& command) const;
  bool is_loaded_by_settings(const std::string& path);

  const Repository& repository_;
  ObjectId base_;
  const Patch& change_;
  std::optional<std::set<std::string>> settings_files_;
};

/// Returns `trees` with a change that leaves the files at `paths` as they were.
BeforeAfter with_old_files(BeforeAfter trees, const Strings& paths);

}  // namespace fixwright
