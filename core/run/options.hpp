#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/model/destination.hpp"
#include "core/model/outcome.hpp"
#include "core/verify/verdict.hpp"

namespace fixwright {

/// What a run does with the fixes that it has prepared.
enum class Purpose : std::uint8_t {
  land,     ///< It publishes them.
  preview,  ///< It only works out their diffs. It changes nothing, and runs no check and no fixer.
  propose,  ///< It runs fixers and checks, with each fix alone on the base, and publishes nothing.
};

std::string new_run_name();

struct PreviewedChange {
  Patch patch;
  std::shared_ptr<const FixerNotes> notes;
};
/// What fixers have made for previews, by what they were asked.
using Previews = std::map<std::uint64_t, PreviewedChange>;

/// Which of the user's own changes to a finding's files make up its fix.
enum class Hunks : std::uint8_t { all, near };

struct RunOptions {
  Purpose purpose = Purpose::land;
  /// The tree that the fixes are placed on and checked in.
  Layer base = Layer::head;
  /// Where the fixes go, or in a preview where they would go. Only fixes on HEAD can go to a commit.
  Destination destination = Destination::commit;
  int retries = 2;
  std::optional<std::size_t> max_calls;  ///< The limit on calls of fixers, retries included.
  /// `undo` treats all runs that share a name as one run.
  std::string name = new_run_name();
  Hunks hunks = Hunks::all;
  bool skips_hooks = false;      ///< The user has asked for commits without the hooks that can refuse them.
  bool formats_preview = false;  ///< A preview runs the formatters, so that it shows what would land.
  /// A proposal stores its fixers' patches here, and a later run takes a stored patch instead of calling the fixer.
  Previews* previews = nullptr;
  /// Tests set this to give verdicts without running the checks. It may be called on any thread.
  Verify verify;
};

}  // namespace fixwright
