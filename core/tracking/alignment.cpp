#include "core/tracking/alignment.hpp"

#include <algorithm>
#include <unordered_set>

namespace fixwright {
namespace {

/// Returns the index of each of `parts` in `whole.parts()`, or nothing if one is missing.
std::optional<std::vector<std::size_t>> indexes_of(const Replacements& parts, const Change& whole) {
  const auto& all = whole.parts();
  std::vector<std::size_t> indexes;
  auto at = all.begin();
  for (const auto& part : parts) {
    at = std::ranges::lower_bound(at, all.end(), part.range, {}, &Replacement::range);
    const auto same_point = std::ranges::upper_bound(at, all.end(), part.range, {}, &Replacement::range);
    auto match = std::find_if(at, same_point,
                              [&](const auto& each) { return each.text == part.text && each.rank == part.rank; });
    if (match == same_point) match = std::ranges::find(at, same_point, part.text, &Replacement::text);
    if (match == same_point) return std::nullopt;
    indexes.push_back(static_cast<std::size_t>(match - all.begin()));
    at = match + 1;
  }
  return indexes;
}

/// Returns the change of `result` that undoes `parts`, which are some of the parts of `whole`. `result` is the text
/// that `whole` produces.
std::optional<Change> inverse_of(const Replacements& parts, const Change& whole, const Text& result) {
  const auto indexes = indexes_of(parts, whole);
  if (!indexes) return std::nullopt;
  Replacements inverse;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto& part = parts[i];
    const auto begin = whole.result_offset((*indexes)[i]);
    inverse.push_back({{begin, begin + part.text.size()},
                       std::string(whole.base().view(part.range)),
                       static_cast<std::int64_t>(i),
                       part.inferred});
  }
  return Change::make(result, std::move(inverse));
}

/// Rebases `change` over `drift`. Returns nothing if the drift touches any of its edits, or makes one of them itself.
std::optional<Change> rebase_if_untouched(const Change& drift, const std::optional<Change>& change,
                                          const Text& target) {
  auto moved = change ? change->rebase(drift, target) : std::nullopt;
  return moved && moved->parts().size() == change->parts().size() ? moved : std::nullopt;
}

}  // namespace

Alignment::Alignment(Text baseline, Text target, std::span<const FileFixes> recorded, const FileFixes& offered)
    : baseline_(std::move(baseline)),
      target_(std::move(target)),
      known_edits_(baseline_),
      known_change_(baseline_),
      drift_(target_) {
  constexpr int max_tries = 3;  // Fixes that overlap exclude each other, so each needs a try of its own.
  // An unchanged text may hide fixes that cancel out. Only fixes that were certainly applied are believed to do so.
  if (baseline_ == target_) recorded = recorded.first(std::min<std::size_t>(recorded.size(), 1));
  bool explained = false;
  const auto look_for = [&](FileFixes candidates) {
    for (int tries = 0; tries < max_tries && !candidates.empty() && !explained; ++tries) {
      candidates = add_present(candidates);
      explained = known_change_.produces(target_);
    }
  };
  for (const auto& fixes : recorded) look_for(fixes);
  measure_drift();
  if (drift_.empty()) return;

  // Someone else can have applied an offered fix only where the drift touches its edits.
  FileFixes touched_by_drift;
  std::ranges::copy_if(offered, std::back_inserter(touched_by_drift), [&](const FileFix* fix) {
    const auto own = fix->change().rebase(known_change_, drift_.base());
    return !is_known(*fix) && own && !rebase_if_untouched(drift_, own, target_);
  });
  const auto known_before = known_fixes_.size();
  look_for(touched_by_drift);
  if (known_fixes_.size() > known_before) measure_drift();
}

std::vector<const Replacement*> Alignment::add_known(const FileFix& fix) {
  if (!known_fixes_.try_emplace(fix.digest(), &fix).second) return {};
  if (!fixes_by_offset_.empty()) fixes_by_offset_.clear();
  return known_edits_.add(fix.change());
}

void Alignment::measure_drift() {
  drift_ = known_change_.produces(target_) ? Change(target_)
                                           : cautious_diff(known_change_.apply(), target_, Granularity::words);
}

FileFixes Alignment::add_present(const FileFixes& candidates) {
  auto trial = known_edits_;
  std::unordered_set<std::uint64_t> seen;
  FileFixes tried;
  FileFixes postponed;
  for (const auto* fix : candidates) {
    if (is_known(*fix) || !seen.insert(fix->digest()).second || !known_edits_.accepts(fix->change())) continue;
    if (trial.accepts(fix->change())) {
      trial.add(fix->change());
      tried.push_back(fix);
    } else {
      postponed.push_back(fix);
    }
  }
  if (tried.empty()) return {};

  // Apply all tried fixes together. A fix is present if the diff from that text to the target leaves its result alone.
  const auto whole = trial.change();
  if (!whole.produces(target_)) {
    const auto expected = whole.apply();
    const auto drift = cautious_diff(expected, target_, Granularity::words);
    std::erase_if(tried, [&](const FileFix* fix) {
      return !rebase_if_untouched(drift, inverse_of(fix->change().parts(), whole, expected), target_);
    });
    drop_absent_removals(tried);
  }
  for (const auto* fix : tried) add_known(*fix);
  known_change_ = known_edits_.change();
  return postponed;
}

void Alignment::drop_absent_removals(FileFixes& fixes) const {
  const auto is_removal = [](const FileFix* fix) {
    const auto& parts = fix->change().parts();
    return !parts.empty() &&
           std::ranges::all_of(parts, [](const auto& part) { return part.text.size() < part.range.size(); });
  };
  if (std::ranges::none_of(fixes, is_removal)) return;
  const auto without_fixes = known_change_.apply();
  const auto drift = cautious_diff(without_fixes, target_, Granularity::words);
  std::erase_if(fixes, [&](const FileFix* fix) {
    if (!is_removal(fix)) return false;
    const auto own = fix->change().rebase(known_change_, without_fixes);
    return own && !own->empty() && rebase_if_untouched(drift, own, target_);
  });
}

bool Alignment::advance(const FileFixes& fixes, const Text& target) {
  Replacements new_edits;
  for (const auto* fix : fixes) {
    if (!known_edits_.accepts(fix->change())) return false;
    for (const auto* part : add_known(*fix)) new_edits.push_back(*part);
  }
  const auto together = drift_.empty() ? std::nullopt : Change::make(baseline_, new_edits);
  const auto step = together ? together->rebase(known_change_, drift_.base()) : std::nullopt;
  known_change_.add(std::move(new_edits));
  return move_to(target, step);
}

bool Alignment::retreat(std::uint64_t fix_digest, const Text& target) {
  const auto known = known_fixes_.find(fix_digest);
  if (known == known_fixes_.end()) return false;
  const auto own = unshared_edits(*known->second);
  const auto indexes = indexes_of(own, known_change_);
  if (!indexes) return false;
  const auto step = inverse_of(own, known_change_, drift_.base());
  known_fixes_.erase(known);
  for (const auto index : *indexes) known_edits_.remove(known_change_.parts()[index]);
  known_change_.remove(*indexes);
  return move_to(target, step);
}

bool Alignment::move_to(const Text& target, const std::optional<Change>& step) {
  target_ = target;
  if (drift_.empty() || !step) {
    drift_ = Change(target_);
    return known_change_.produces(target_);
  }
  auto rebased = drift_.rebase(*step, step->apply());
  if (!rebased) return false;
  drift_ = std::move(*rebased);
  return known_change_.produces(drift_.base()) && drift_.produces(target_);
}

Placement Alignment::place(const FileFix& fix) const {
  if (is_known(fix)) return {Placement::Kind::present, Change()};
  const auto after_known = fix.change().rebase(known_change_, drift_.base());
  if (!after_known) return {Placement::Kind::conflict, Change()};
  auto placed = drift_.empty() ? after_known : after_known->rebase(drift_, target_);
  if (!placed) return {Placement::Kind::changed, Change()};
  return {placed->empty() ? Placement::Kind::present : Placement::Kind::fits, std::move(*placed)};
}

Replacements Alignment::unshared_edits(const FileFix& fix) {
  if (fixes_by_offset_.empty()) {
    for (const auto& [fix_digest, each] : known_fixes_) {
      for (const auto& part : each->change().parts()) fixes_by_offset_.emplace(part.range.begin, each);
    }
  }
  auto own = fix.change().parts();
  std::erase_if(own, [&](const Replacement& part) {
    const auto is_same_edit = [&](const Replacement& other_part) {
      return overlap_of(baseline_.view(), part, other_part) == Overlap::identical;
    };
    const auto [first, last] = fixes_by_offset_.equal_range(part.range.begin);
    return std::any_of(first, last, [&](const auto& entry) {
      const auto& other = *entry.second;
      return other.digest() != fix.digest() && is_known(other) &&
             std::ranges::any_of(other.change().parts(), is_same_edit);
    });
  });
  return own;
}

std::optional<Change> Alignment::withdraw(const FileFix& fix) {
  if (!is_known(fix)) return std::nullopt;
  return rebase_if_untouched(drift_, inverse_of(unshared_edits(fix), known_change_, drift_.base()), target_);
}

}  // namespace fixwright
