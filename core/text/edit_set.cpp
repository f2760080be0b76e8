#include "core/text/edit_set.hpp"

#include <algorithm>
#include <iterator>

namespace fixwright {

Overlap EditSet::overlap_with_any(const Replacement& part) const {
  auto other = parts_.lower_bound(part);
  while (other != parts_.begin() && std::prev(other)->range.end >= part.range.begin) --other;
  auto result = Overlap::none;
  for (; other != parts_.end() && other->range.begin <= part.range.end; ++other) {
    const auto meeting = overlap_of(base_.view(), part, *other);
    if (meeting == Overlap::identical) return meeting;
    if (meeting == Overlap::conflicting) result = meeting;
  }
  return result;
}

bool EditSet::accepts(const Change& change) const {
  return std::ranges::none_of(change.parts(),
                              [&](const auto& part) { return overlap_with_any(part) == Overlap::conflicting; });
}

std::vector<const Replacement*> EditSet::add(const Change& change) {
  std::vector<const Replacement*> fresh;
  for (const auto& part : change.parts()) {
    if (overlap_with_any(part) != Overlap::identical) fresh.push_back(&part);
  }
  for (const auto* part : fresh) parts_.insert(*part);
  return fresh;
}

void EditSet::remove(const Replacement& part) {
  if (const auto found = parts_.find(part); found != parts_.end()) parts_.erase(found);
}

Change EditSet::change() const {
  return Change::make(base_, {parts_.begin(), parts_.end()}).value();
}

}  // namespace fixwright
