#include "core/text/change.hpp"

#include <algorithm>
#include <utility>

namespace fixwright {
namespace {

std::ptrdiff_t growth_of(const Replacement& part) {
  return std::ssize(part.text) - static_cast<std::ptrdiff_t>(part.range.size());
}

std::size_t moved(std::size_t offset, std::ptrdiff_t by) {
  return offset + static_cast<std::size_t>(by);
}

/// Returns whether `text` already has `replacement` around `range`, for a replacement that only adds to the text in
/// `range`.
bool has_addition(const Text& text, Range range, std::string_view replacement) {
  if (range.empty() || replacement.size() <= range.size()) return false;
  const auto old = text.view(range);
  for (auto inner = replacement.find(old); inner <= range.begin; inner = replacement.find(old, inner + 1)) {
    if (text.view().substr(range.begin - inner).starts_with(replacement)) return true;
  }
  return false;
}

}  // namespace

Change::Change(Text base, Replacements parts) : base_(std::move(base)), parts_(std::move(parts)) {
  update_growth();
}

void Change::update_growth() {
  growth_.resize(parts_.size());
  has_inferred_ = false;
  std::ptrdiff_t total = 0;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    total += growth_of(parts_[i]);
    growth_[i] = total;
    has_inferred_ |= parts_[i].inferred;
  }
}

void Change::add(Replacements more) {
  if (more.empty()) return;
  std::ranges::stable_sort(more, InTextOrder{});
  const auto first_moved = std::ranges::upper_bound(parts_, more[0], InTextOrder{}) - parts_.begin();
  const auto old_size = std::ssize(parts_);
  std::ranges::move(more, std::back_inserter(parts_));
  std::inplace_merge(parts_.begin() + first_moved, parts_.begin() + old_size, parts_.end(), InTextOrder{});
  update_growth();
}

void Change::remove(const std::vector<std::size_t>& indexes) {
  for (auto index = indexes.rbegin(); index != indexes.rend(); ++index)
    parts_.erase(parts_.begin() + static_cast<std::ptrdiff_t>(*index));
  update_growth();
}

std::optional<Change> Change::make(Text base, Replacements parts) {
  const auto outside = [&](const auto& part) {
    return part.range.begin > part.range.end || part.range.end > base.size();
  };
  if (std::ranges::any_of(parts, outside)) return std::nullopt;
  std::erase_if(parts, [&](const auto& part) { return base.view(part.range) == part.text; });
  if (!std::ranges::is_sorted(parts, must_precede)) std::ranges::stable_sort(parts, must_precede);
  const auto overlap = [](const auto& left, const auto& right) { return left.range.end > right.range.begin; };
  if (std::ranges::adjacent_find(parts, overlap) != parts.end()) return std::nullopt;
  return Change(std::move(base), std::move(parts));
}

std::size_t Change::shifted(std::size_t offset, std::size_t count) const {
  return count == 0 ? offset : moved(offset, growth_[count - 1]);
}

Text Change::apply() const {
  if (empty()) return base_;
  std::string result;
  result.reserve(shifted(base_.size(), parts_.size()));
  std::size_t copied = 0;
  for (const auto& part : parts_) {
    result.append(base_.view({copied, part.range.begin})).append(part.text);
    copied = part.range.end;
  }
  result.append(base_.view().substr(copied));
  return Text(std::move(result));
}

bool Change::produces(const Text& text) const {
  if (empty()) return base_ == text;
  auto rest = text.view();
  if (rest.size() != shifted(base_.size(), parts_.size())) return false;
  std::size_t copied = 0;
  for (const auto& part : parts_) {
    for (const auto piece : {base_.view({copied, part.range.begin}), std::string_view(part.text)}) {
      if (!rest.starts_with(piece)) return false;
      rest.remove_prefix(piece.size());
    }
    copied = part.range.end;
  }
  return rest == base_.view().substr(copied);
}

Change Change::invert(Text result) const {
  Replacements back;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const auto begin = result_offset(i);
    back.push_back({{begin, begin + parts_[i].text.size()},
                    std::string(base_.view(parts_[i].range)),
                    static_cast<std::int64_t>(i),
                    parts_[i].inferred});
  }
  return {std::move(result), std::move(back)};
}

Change Change::compose(const Change& next) const {
  Replacements merged;
  std::size_t mine = 0;
  auto theirs = next.parts_.begin();
  const auto their_end = next.parts_.end();
  // Each iteration merges one run of parts that overlap or touch in the intermediate text, which is the base of `next`.
  while (mine < parts_.size() || theirs != their_end) {
    const bool mine_first = theirs == their_end || (mine < parts_.size() && result_offset(mine) < theirs->range.begin);
    const auto begin = mine_first ? result_offset(mine) : theirs->range.begin;
    const auto in_base = [&](std::size_t offset) { return mine == 0 ? offset : moved(offset, -growth_[mine - 1]); };
    Replacement part{{in_base(begin), 0}, {}};
    auto end = begin;
    auto copied = begin;
    while (true) {
      if (mine < parts_.size() && result_offset(mine) <= end) {
        end = std::max(end, result_offset(mine) + parts_[mine].text.size());
        part.inferred |= parts_[mine].inferred;
        ++mine;
      } else if (theirs != their_end && theirs->range.begin <= end) {
        part.text.append(next.base_.view({copied, theirs->range.begin})).append(theirs->text);
        copied = theirs->range.end;
        end = std::max(end, copied);
        part.inferred |= theirs->inferred;
        ++theirs;
      } else {
        break;
      }
    }
    part.text.append(next.base_.view({copied, end}));
    part.range.end = in_base(end);
    if (base_.view(part.range) != part.text) merged.push_back(std::move(part));
  }
  return {base_, std::move(merged)};
}

std::optional<Change> Change::rebase(const Change& over, Text result) const {
  Replacements placed;
  placed.reserve(parts_.size());
  const auto& others = over.parts_;
  for (const auto& part : parts_) {
    auto other =
        std::ranges::partition_point(others, [&](const auto& each) { return each.range.end < part.range.begin; });
    auto parts_before = static_cast<std::size_t>(other - others.begin());
    bool is_already_made = false;
    bool conflicts = false;
    for (; other != others.end() && other->range.begin <= part.range.end; ++other) {
      const auto overlap = overlap_of(base_.view(), part, *other);
      is_already_made |= overlap == Overlap::identical;
      conflicts |= overlap == Overlap::conflicting;
      if (!InTextOrder{}(part, *other)) ++parts_before;
    }
    if (is_already_made) continue;
    if (conflicts) return std::nullopt;
    const Range range{over.shifted(part.range.begin, parts_before), over.shifted(part.range.end, parts_before)};
    // Suppose that this part turns "x" into "new line, x", and someone has made that edit already. A diff shows it as
    // an insertion beside "x", which does not overlap this part. So look for the addition in the result.
    if (over.has_inferred_ && has_addition(result, range, part.text) && !has_addition(base_, part.range, part.text))
      continue;
    placed.push_back(part);
    placed.back().range = range;
  }
  return Change(std::move(result), std::move(placed));
}

Range Change::follow(Range range) const {
  const auto follow_point = [&](std::size_t offset, bool is_end) {
    const auto next = std::ranges::partition_point(parts_, [&](const auto& part) {
      return part.range.end < offset || (part.range.end == offset && !(is_end && part.range.empty()));
    });
    const auto index = static_cast<std::size_t>(next - parts_.begin());
    if (next == parts_.end() || next->range.begin >= offset) return shifted(offset, index);
    return result_offset(index) + (is_end ? next->text.size() : 0);
  };
  const auto begin = follow_point(range.begin, false);
  return {begin, std::max(begin, follow_point(range.end, true))};
}

}  // namespace fixwright
