#include "core/locate/alignment.hpp"

#include <algorithm>

namespace fixwright {
namespace {

/// The change of `result` that takes `parts` back out. They are among the parts of `whole`, which gave `result`.
std::optional<Change> inverse_of(const Replacements& parts, const Change& whole, const Text& result) {
  const auto& all = whole.parts();
  Replacements back;
  auto at = all.begin();
  for (const auto& part : parts) {
    at = std::ranges::lower_bound(at, all.end(), part.range, {}, &Replacement::range);
    const auto same_point = std::ranges::upper_bound(at, all.end(), part.range, {}, &Replacement::range);
    auto match = std::find_if(at, same_point,
                              [&](const auto& each) { return each.text == part.text && each.rank == part.rank; });
    if (match == same_point) match = std::ranges::find(at, same_point, part.text, &Replacement::text);
    if (match == same_point) return std::nullopt;
    const auto begin = whole.result_offset(static_cast<std::size_t>(match - all.begin()));
    back.push_back({{begin, begin + part.text.size()}, std::string(whole.base().view(part.range)), 0, part.inferred});
    at = match + 1;
  }
  return Change::make(result, std::move(back));
}

/// `change` after `drift`, only if the drift left every one of its edits alone.
std::optional<Change> untouched_by(const Change& drift, const std::optional<Change>& change, const Text& target) {
  auto moved = change ? change->rebase(drift, target) : std::nullopt;
  return moved && moved->parts().size() == change->parts().size() ? moved : std::nullopt;
}

}  // namespace

Alignment::Alignment(Text baseline, Text target, std::span<const FileFixes> recorded, const FileFixes& offered)
    : baseline_(std::move(baseline)),
      target_(std::move(target)),
      edits_(baseline_),
      known_(baseline_),
      drift_(target_) {
  constexpr int max_tries = 3;  // Alternatives exclude each other, so each needs a try of its own.
  // Fixes can cancel out, but only those that are sure to have been made are believed to have done so.
  if (baseline_ == target_) recorded = recorded.first(std::min<std::size_t>(recorded.size(), 1));
  bool explained = false;
  const auto look_for = [&](FileFixes candidates) {
    for (int tries = 0; tries < max_tries && !candidates.empty() && !explained; ++tries) {
      candidates = hold_present(candidates);
      explained = known_.produces(target_);
    }
  };
  for (const auto& fixes : recorded) look_for(fixes);
  measure_drift();
  if (drift_.empty()) return;

  FileFixes suspects;
  std::ranges::copy_if(offered, std::back_inserter(suspects), [&](const FileFix* fix) {
    const auto own = fix->change().rebase(known_, drift_.base());
    return !holds(*fix) && own && !untouched_by(drift_, own, target_);
  });
  const auto held_before = held_.size();
  look_for(suspects);
  if (held_.size() > held_before) measure_drift();
}

void Alignment::hold(const FileFix& fix) {
  if (!fingerprints_.insert(fix.fingerprint()).second) return;
  edits_.add(fix.change());
  held_.push_back(&fix);
}

void Alignment::measure_drift() {
  drift_ = known_.produces(target_) ? Change(target_) : cautious_diff(known_.apply(), target_, Grain::words);
}

FileFixes Alignment::hold_present(const FileFixes& candidates) {
  auto trial = edits_;
  auto seen = fingerprints_;
  FileFixes tried;
  FileFixes waiting;
  for (const auto* fix : candidates) {
    if (!seen.insert(fix->fingerprint()).second || !edits_.accepts(fix->change())) continue;
    const bool fits = trial.accepts(fix->change());
    if (fits) trial.add(fix->change());
    (fits ? tried : waiting).push_back(fix);
  }
  if (tried.empty()) return {};
  const auto whole = trial.change();
  if (!whole.produces(target_)) {
    const auto expected = whole.apply();
    const auto drift = cautious_diff(expected, target_, Grain::words);
    std::erase_if(tried, [&](const FileFix* fix) {
      return !untouched_by(drift, inverse_of(fix->change().parts(), whole, expected), target_);
    });
  }
  for (const auto* fix : tried) hold(*fix);
  known_ = edits_.change();
  return waiting;
}

bool Alignment::advance(const FileFixes& fixes, const Text& target) {
  for (const auto* fix : fixes) {
    if (!edits_.accepts(fix->change())) return false;
    hold(*fix);
  }
  known_ = edits_.change();
  target_ = target;
  drift_ = Change(target_);
  return known_.produces(target_);
}

Placement Alignment::place(const FileFix& fix) const {
  if (holds(fix)) return {Placement::Kind::present, Change()};
  const auto after_known = fix.change().rebase(known_, drift_.base());
  if (!after_known) return {Placement::Kind::conflict, Change()};
  auto placed = drift_.empty() ? after_known : after_known->rebase(drift_, target_);
  if (!placed) return {Placement::Kind::changed, Change()};
  return {placed->empty() ? Placement::Kind::present : Placement::Kind::fits, std::move(*placed)};
}

std::optional<Change> Alignment::withdraw(const FileFix& fix) const {
  if (!holds(fix)) return std::nullopt;
  auto own = fix.change().parts();
  std::erase_if(own, [&](const Replacement& part) {
    return std::ranges::any_of(held_, [&](const FileFix* other) {
      const auto shares = [&](const Replacement& theirs) {
        return meet(baseline_.view(), part, theirs) == Meeting::same;
      };
      return other->fingerprint() != fix.fingerprint() && std::ranges::any_of(other->change().parts(), shares);
    });
  });
  return untouched_by(drift_, inverse_of(own, known_, drift_.base()), target_);
}

}  // namespace fixwright
