#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "core/model/file_fix.hpp"
#include "core/text/edit_set.hpp"

namespace fixwright {

using FileFixes = std::vector<const FileFix*>;

/// Where one fix stands in some later text.
struct Placement {
  enum class Kind : std::uint8_t {
    fits,
    present,   ///< Its result is there already.
    conflict,  ///< It overlaps a fix that is there.
    changed,   ///< Its own text has changed, or cannot be told from a copy.
  };
  Kind kind;
  Change change;  ///< Of the later text, if it fits.

  bool fits() const { return kind == Kind::fits; }
  bool is_present() const { return kind == Kind::present; }
  /// Whether the later text can end up with the fix: either the fix fits, or it has been applied already.
  bool fits_or_is_present() const { return fits() || is_present(); }
};

/// How a baseline became a later text: by known fixes, whose edits are exact, and then by a drift that only a diff
/// can tell. A fix is never taken on trust: it counts as known only if its result is found in the text.
class Alignment {
public:
  /// Tries each list of `recorded` fixes in turn. Then looks for `offered` fixes that someone else has applied.
  Alignment(Text baseline, Text target, std::span<const FileFixes> recorded, const FileFixes& offered);

  const Text& target() const { return target_; }
  /// Moves on to `target` if it is exactly this one with `fixes` added. If not, the alignment is spoilt.
  bool advance(const FileFixes& fixes, const Text& target);
  /// The same for a `target` from which the fix with this fingerprint has been withdrawn.
  bool retreat(std::uint64_t fix_digest, const Text& target);

  Placement place(const FileFix& fix) const;
  /// Takes a present fix back out, but for the edits that another present fix shares.
  std::optional<Change> withdraw(const FileFix& fix);

private:
  bool holds(const FileFix& fix) const { return held_.contains(fix.digest()); }
  /// Gives the edits that are new with it.
  std::vector<const Replacement*> hold(const FileFix& fix);
  /// Those of its edits that no other present fix shares.
  Replacements own_edits(const FileFix& fix);
  /// Carries the drift over `step`, by which the known fixes' result has just changed.
  bool arrive_at(const Text& target, const std::optional<Change>& step);
  void measure_drift();
  /// Holds those of the candidates that are in the target, and gives those that clashed with another candidate.
  FileFixes hold_present(const FileFixes& candidates);

  Text baseline_;
  Text target_;
  EditSet edits_;
  std::unordered_map<std::uint64_t, const FileFix*> held_;  ///< By fingerprint.
  /// The fixes that are or were held, by where each of their edits begins. Only an undo needs it and fills it.
  std::unordered_multimap<std::size_t, const FileFix*> by_offset_;
  Change known_;  ///< From the baseline to `drift_`'s base.
  Change drift_;
};

}  // namespace fixwright
