#include "core/tracking/fix_replay.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text/diff.hpp"
#include "core/tracking/alignment.hpp"

namespace fixwright {
namespace {

/// Follows a file's text through its events, and keeps the changes of that text which would undo some of its fixes.
class FixReplay {
public:
  FixReplay(Text start, std::set<const FileFix*> followed) : text_(std::move(start)), followed_(std::move(followed)) {}

  /// The fixes must have the same baseline.
  void make(const FileFixes& fixes) {
    const auto& baseline = fixes[0]->baseline();
    drift_to(baseline);
    EditSet edits(baseline);
    for (const auto* fix : fixes) {
      if (edits.accepts(fix->change())) edits.add(fix->change());
    }
    const auto step = edits.change();
    const auto result = step.apply();
    rank_around(step);
    advance(step, result);
    Alignment alignment(baseline, result, std::array{fixes}, {});
    for (const auto* fix : fixes) {
      if (!followed_.contains(fix)) continue;
      if (auto inverse = alignment.withdraw(*fix)) inverses_.insert_or_assign(fix, ranked_in(step, *inverse));
    }
  }

  void undo(const FileFix& fix) {
    auto inverse = inverses_.extract(&fix);
    if (inverse) advance(inverse.mapped(), inverse.mapped().apply());
  }

  void drift_to(const Text& text) {
    if (text != text_) advance(cautious_diff(text_, text, Granularity::words), text);
  }

  std::optional<Change> inverse_of(const FileFix& fix) const {
    const auto found = inverses_.find(&fix);
    return found == inverses_.end() ? std::nullopt : std::optional(found->second);
  }

private:
  /// Drops the inverses that `step` conflicts with, or makes itself.
  void advance(const Change& step, const Text& result) {
    std::map<const FileFix*, Change> moved;
    for (const auto& [fix, inverse] : inverses_) {
      auto rebased = inverse.rebase(step, result);
      if (rebased && rebased->parts().size() == inverse.parts().size()) moved.emplace(fix, std::move(*rebased));
    }
    inverses_ = std::move(moved);
    text_ = result;
  }

  /// Text that neighbouring fixes have removed returns at one point, where only ranks can order it. So this numbers the
  /// edits of the inverses and of `step` while they are still apart. An inverse is dropped if both insert at one point.
  void rank_around(const Change& step) {
    std::erase_if(inverses_, [&](const auto& entry) {
      return std::ranges::any_of(entry.second.parts(), [&](const Replacement& part) {
        return part.range.empty() && std::ranges::count(step.parts(), part.range, &Replacement::range) > 0;
      });
    });
    std::map<const FileFix*, Replacements> parts;
    for (const auto& [fix, inverse] : inverses_) parts[fix] = inverse.parts();
    step_parts_ = step.parts();
    std::vector<Replacement*> all;
    for (auto& part : step_parts_) all.push_back(&part);
    for (auto& [fix, own] : parts) {
      for (auto& part : own) all.push_back(&part);
    }
    std::ranges::stable_sort(all, [](const auto* left, const auto* right) { return must_precede(*left, *right); });
    std::int64_t rank = 0;
    for (auto* part : all) part->rank = ++rank;
    for (auto& [fix, own] : parts) inverses_.at(fix) = Change::from_sorted_unchecked(text_, std::move(own));
  }

  /// Gives each edit of `inverse` the rank of the edit of `step` that it takes back.
  Change ranked_in(const Change& step, const Change& inverse) const {
    auto parts = inverse.parts();
    std::size_t at = 0;
    for (auto& part : parts) {
      const auto is_taken_back = [&] {
        return step.result_offset(at) == part.range.begin && step.base().view(step.parts()[at].range) == part.text;
      };
      while (at < step_parts_.size() && !is_taken_back()) ++at;
      if (at < step_parts_.size()) part.rank = step_parts_[at++].rank;
    }
    return Change::from_sorted_unchecked(inverse.base(), std::move(parts));
  }

  Text text_;
  std::set<const FileFix*> followed_;
  std::map<const FileFix*, Change> inverses_;  ///< Each is a change of `text_`.
  Replacements step_parts_;                    ///< The edits of the latest step, with the ranks of `rank_around`.
};

bool are_made_together(const FileEvent& one, const FileEvent& next) {
  return !one.is_undo && !next.is_undo && one.fix->baseline().id() == next.fix->baseline().id();
}

/// Returns the events from `fix` on. They start earlier if that is needed to have each undone fix, and all the fixes
/// that were made together with the first one.
std::span<const FileEvent> events_to_replay(const FileFix& fix, std::span<const FileEvent> events) {
  std::set<const FileFix*> missing{&fix};
  auto first = events.size();
  while (first > 0 && (!missing.empty() || are_made_together(events[first - 1], events[first]))) {
    const auto& event = events[--first];
    if (event.is_undo) {
      missing.insert(event.fix);
    } else {
      missing.erase(event.fix);
    }
  }
  return events.subspan(first);
}

}  // namespace

std::optional<Change> withdraw_by_replay(const FileFix& fix, std::span<const FileEvent> events, const Text& target) {
  events = events_to_replay(fix, events);
  // Each step may take a diff, and an undo of thousands of fixes must stay quick.
  constexpr std::size_t max_steps = 64;
  std::set<const FileFix*> followed{&fix};
  struct Step {
    FileFixes fixes;
    bool is_undo;
  };
  std::vector<Step> steps;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const auto& event = events[i];
    if (event.is_undo) followed.insert(event.fix);
    if (i == 0 || !are_made_together(events[i - 1], event)) steps.push_back({{}, event.is_undo});
    steps.back().fixes.push_back(event.fix);
  }
  if (steps.size() < 2 || steps.size() > max_steps) return std::nullopt;

  FixReplay replay(events[0].fix->baseline(), std::move(followed));
  for (const auto& [fixes, is_undo] : steps) {
    if (is_undo) {
      replay.undo(*fixes[0]);
    } else {
      replay.make(fixes);
    }
  }
  replay.drift_to(target);
  return replay.inverse_of(fix);
}

}  // namespace fixwright
