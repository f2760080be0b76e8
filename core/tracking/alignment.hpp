#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "core/model/file_fix.hpp"
#include "core/text/edit_set.hpp"

namespace fixwright {

using FileFixes = std::vector<const FileFix*>;

/// How a fix relates to a later text of its file.
struct Placement {
  enum class Kind : std::uint8_t {
    fits,      ///< The fix can be applied to the later text.
    present,   ///< The later text has the fix's result already.
    conflict,  ///< The fix overlaps another fix that has been applied.
    changed,   ///< The text that the fix edits has changed, or cannot be distinguished from a copy of it.
  };
  Kind kind;
  Change change;  ///< The fix as a change of the later text. It is set only if the fix fits.

  bool fits() const { return kind == Kind::fits; }
  bool is_present() const { return kind == Kind::present; }
  /// Whether the later text can end up with the fix: either the fix fits, or it has been applied already.
  bool fits_or_is_present() const { return fits() || is_present(); }
};

/// Explains how a baseline became a later text, the target, so that fixes can be moved from one to the other.
///
/// A *baseline* is the text of a file as a report saw it, and the report's fixes are byte ranges of that text. The
/// alignment explains the target in two steps. First come the known fixes, whose edits are exact. Then comes the
/// *drift*: every other change, such as the user's typing, which only a diff can find. Keeping the two apart lets
/// fixes that touch one another, or that are in repetitive text, be placed where a diff alone would have to give up.
///
///     baseline       known fix A     drift          target
///     import os      (deleted)       adds "# hi"    # hi
///     x = 1;                                        x = 1;
///     y = 2;                         edits it       y = 3;
///
/// Here `place` says that A is `present`, that another fix of "import os" is a `conflict`, that a fix of "x = 1;"
/// `fits` at its new offset, and that a fix of "2" is `changed`.
///
/// A record of a fix is never taken on trust. The fix counts as known only if its result is found in the target.
/// The alignment keeps pointers to the fixes that it is given.
class Alignment {
public:
  /// Looks in the target for each list of `recorded` fixes in turn. The first list has the fixes that were certainly
  /// applied. If some drift remains, looks for `offered` fixes that someone else has applied.
  Alignment(Text baseline, Text target, std::span<const FileFixes> recorded, const FileFixes& offered);

  const Text& target() const { return target_; }
  /// Moves to a new `target` without a diff, if that is exactly the current target with `fixes` applied. Otherwise
  /// returns false, and the alignment must not be used again.
  bool advance(const FileFixes& fixes, const Text& target);
  /// Like `advance`, for a `target` from which the fix with this digest has been withdrawn.
  bool retreat(std::uint64_t fix_digest, const Text& target);

  Placement place(const FileFix& fix) const;
  /// Returns the change of the target that undoes a known fix, except for edits that another known fix shares.
  /// Returns nothing if the fix is not known, or if the drift touches its result.
  std::optional<Change> withdraw(const FileFix& fix);

private:
  bool is_known(const FileFix& fix) const { return known_fixes_.contains(fix.digest()); }
  /// Adds a known fix, and returns those of its edits that no earlier fix had. The caller updates `known_change_`.
  std::vector<const Replacement*> add_known(const FileFix& fix);
  /// Adds the candidates whose result is in the target. Returns the candidates that could not be tried in this round,
  /// because they overlap another candidate.
  FileFixes add_present(const FileFixes& candidates);
  /// Drops the fixes that remove text which the target still has. Such a fix leaves little or no result to look for, so
  /// a text that never had the fix can pass for one in which the removed text was added again beside it.
  void drop_absent_removals(FileFixes& fixes) const;
  /// Returns the edits of `fix` that no other known fix shares.
  Replacements unshared_edits(const FileFix& fix);
  /// Rebases the drift over `step`, which is how the known fixes' result has just changed. Returns whether the known
  /// fixes and the drift then produce `target`.
  bool move_to(const Text& target, const std::optional<Change>& step);
  void measure_drift();

  Text baseline_;
  Text target_;
  EditSet known_edits_;
  std::unordered_map<std::uint64_t, const FileFix*> known_fixes_;  ///< The key is the fix's digest.
  /// Finds fixes by the offsets at which their edits begin. `unshared_edits` builds this index when it is needed, and
  /// fixes that have been withdrawn since stay in it.
  std::unordered_multimap<std::size_t, const FileFix*> fixes_by_offset_;
  Change known_change_;  ///< Applies all known fixes to the baseline.
  Change drift_;         ///< Turns the result of `known_change_` into the target.
};

}  // namespace fixwright
