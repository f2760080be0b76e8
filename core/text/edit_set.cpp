#include "core/text/edit_set.hpp"

#include <algorithm>
#include <iterator>

namespace fixwright {

Overlap EditSet::overlap_with_any(const Replacement& part) const {
  // Fixes mostly come in the order of the text.
  if (parts_.empty() || parts_.rbegin()->range.end < part.range.begin) return Overlap::none;
  auto other = parts_.lower_bound(part);
  while (other != parts_.begin() && std::prev(other)->range.end >= part.range.begin) --other;
  auto result = Overlap::none;
  for (; other != parts_.end() && other->range.begin <= part.range.end; ++other) {
    const auto overlap = overlap_of(base_.view(), part, *other);
    if (overlap == Overlap::identical) return overlap;
    if (overlap == Overlap::conflicting) result = overlap;
  }
  return result;
}

bool EditSet::accepts(const Change& change) const {
  return std::ranges::none_of(change.parts(),
                              [&](const auto& part) { return overlap_with_any(part) == Overlap::conflicting; });
}

std::vector<const Replacement*> EditSet::add(const Change& change) {
  std::vector<const Replacement*> added;
  for (const auto& part : change.parts()) {
    if (overlap_with_any(part) != Overlap::identical) added.push_back(&part);
  }
  for (const auto* part : added) parts_.insert(parts_.end(), *part);
  return added;
}

void EditSet::remove(const Replacement& part) {
  if (const auto found = parts_.find(part); found != parts_.end()) parts_.erase(found);
}

Change EditSet::change() const {
  return Change::make(base_, {parts_.begin(), parts_.end()}).value();
}

}  // namespace fixwright
