#include "core/gate/changed_lines.hpp"

#include <algorithm>

#include "core/text/diff.hpp"

namespace fixwright {

ChangedLines::ChangedLines(const RepoState& state, ObjectId base, const RenamedFiles& renames)
    : state_(state), base_(std::move(base)) {
  for (const auto& [old_path, new_path] : renames) paths_at_base_.emplace(new_path, old_path);
}

const std::optional<Change>& ChangedLines::change_back_to_base(const Place& place) {
  const auto [entry, is_new] = changes_.try_emplace({place.path, place.text.id()});
  if (is_new) {
    const auto renamed = paths_at_base_.find(place.path);
    const auto at_base = state_.text_at(base_, renamed == paths_at_base_.end() ? place.path.str() : renamed->second);
    // The diff runs backwards, so that its ranges are in the finding's own text.
    if (at_base) entry->second = diff(place.text, *at_base, Granularity::lines);
  }
  return entry->second;
}

bool ChangedLines::overlap(const Place& place) {
  const auto& change = change_back_to_base(place);
  if (!change) return true;
  return place.line == 0 ? !change->empty() : replaces_text_in(*change, place.range);
}

bool replaces_text_in(const Change& change, Range range) {
  const auto& parts = change.parts();
  // The end of a file belongs to its last line, and an empty range counts as one byte.
  const auto begin = std::min(range.begin, std::max<std::size_t>(change.base().size(), 1) - 1);
  const auto end = std::max(range.end, begin + 1);
  auto part = std::ranges::partition_point(parts, [&](const Replacement& each) { return each.range.end <= begin; });
  for (; part != parts.end() && part->range.begin < end; ++part) {
    // An empty range marks deleted lines.
    if (!part->range.empty()) return true;
  }
  return false;
}

}  // namespace fixwright
