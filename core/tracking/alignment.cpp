#include "core/tracking/alignment.hpp"

#include <algorithm>
#include <unordered_set>

namespace fixwright {
namespace {

/// Where `parts` are among those of `whole`.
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

/// The change of `result` that takes `parts` back out. They are among the parts of `whole`, which gave `result`.
std::optional<Change> inverse_of(const Replacements& parts, const Change& whole, const Text& result) {
  const auto indexes = indexes_of(parts, whole);
  if (!indexes) return std::nullopt;
  Replacements back;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto& part = parts[i];
    const auto begin = whole.result_offset((*indexes)[i]);
    back.push_back({{begin, begin + part.text.size()},
                    std::string(whole.base().view(part.range)),
                    static_cast<std::int64_t>(i),
                    part.inferred});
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

std::vector<const Replacement*> Alignment::hold(const FileFix& fix) {
  if (!held_.try_emplace(fix.digest(), &fix).second) return {};
  if (!by_offset_.empty()) by_offset_.clear();
  return edits_.add(fix.change());
}

void Alignment::measure_drift() {
  drift_ = known_.produces(target_) ? Change(target_) : cautious_diff(known_.apply(), target_, Granularity::words);
}

FileFixes Alignment::hold_present(const FileFixes& candidates) {
  auto trial = edits_;
  std::unordered_set<std::uint64_t> seen;
  FileFixes tried;
  FileFixes waiting;
  for (const auto* fix : candidates) {
    if (holds(*fix) || !seen.insert(fix->digest()).second || !edits_.accepts(fix->change())) continue;
    const bool fits = trial.accepts(fix->change());
    if (fits) trial.add(fix->change());
    (fits ? tried : waiting).push_back(fix);
  }
  if (tried.empty()) return {};
  const auto whole = trial.change();
  if (!whole.produces(target_)) {
    const auto expected = whole.apply();
    const auto drift = cautious_diff(expected, target_, Granularity::words);
    std::erase_if(tried, [&](const FileFix* fix) {
      return !untouched_by(drift, inverse_of(fix->change().parts(), whole, expected), target_);
    });
  }
  for (const auto* fix : tried) hold(*fix);
  known_ = edits_.change();
  return waiting;
}

bool Alignment::advance(const FileFixes& fixes, const Text& target) {
  Replacements fresh;
  for (const auto* fix : fixes) {
    if (!edits_.accepts(fix->change())) return false;
    for (const auto* part : hold(*fix)) fresh.push_back(*part);
  }
  const auto together = drift_.empty() ? std::nullopt : Change::make(baseline_, fresh);
  const auto step = together ? together->rebase(known_, drift_.base()) : std::nullopt;
  known_.add(std::move(fresh));
  return arrive_at(target, step);
}

bool Alignment::retreat(std::uint64_t fix_digest, const Text& target) {
  const auto held = held_.find(fix_digest);
  if (held == held_.end()) return false;
  const auto own = own_edits(*held->second);
  const auto indexes = indexes_of(own, known_);
  if (!indexes) return false;
  const auto step = inverse_of(own, known_, drift_.base());
  held_.erase(held);
  for (const auto index : *indexes) edits_.remove(known_.parts()[index]);
  known_.remove(*indexes);
  return arrive_at(target, step);
}

bool Alignment::arrive_at(const Text& target, const std::optional<Change>& step) {
  target_ = target;
  if (drift_.empty() || !step) {
    drift_ = Change(target_);
    return known_.produces(target_);
  }
  auto carried = drift_.rebase(*step, step->apply());
  if (!carried) return false;
  drift_ = std::move(*carried);
  return known_.produces(drift_.base()) && drift_.produces(target_);
}

Placement Alignment::place(const FileFix& fix) const {
  if (holds(fix)) return {Placement::Kind::present, Change()};
  const auto after_known = fix.change().rebase(known_, drift_.base());
  if (!after_known) return {Placement::Kind::conflict, Change()};
  auto placed = drift_.empty() ? after_known : after_known->rebase(drift_, target_);
  if (!placed) return {Placement::Kind::changed, Change()};
  return {placed->empty() ? Placement::Kind::present : Placement::Kind::fits, std::move(*placed)};
}

Replacements Alignment::own_edits(const FileFix& fix) {
  if (by_offset_.empty()) {
    for (const auto& [fix_digest, each] : held_) {
      for (const auto& part : each->change().parts()) by_offset_.emplace(part.range.begin, each);
    }
  }
  auto own = fix.change().parts();
  std::erase_if(own, [&](const Replacement& part) {
    const auto shares = [&](const Replacement& theirs) {
      return overlap_of(baseline_.view(), part, theirs) == Overlap::identical;
    };
    const auto [first, last] = by_offset_.equal_range(part.range.begin);
    return std::any_of(first, last, [&](const auto& near) {
      const auto& other = *near.second;
      return other.digest() != fix.digest() && holds(other) && std::ranges::any_of(other.change().parts(), shares);
    });
  });
  return own;
}

std::optional<Change> Alignment::withdraw(const FileFix& fix) {
  if (!holds(fix)) return std::nullopt;
  return untouched_by(drift_, inverse_of(own_edits(fix), known_, drift_.base()), target_);
}

}  // namespace fixwright
