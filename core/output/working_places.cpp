#include "core/output/working_places.hpp"

#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

WorkingPlaces::Span span_in(const LineIndex& lines, Range range) {
  const auto begin = lines.position(range.begin);
  const auto end = lines.position(range.end);
  return {{begin.line + 1, begin.column + 1}, {end.line + 1, end.column + 1}};
}

}  // namespace

PlaceFollower* WorkingPlaces::follower(const std::string& path) {
  const auto& text = state_.disk_text(path);
  return text ? &followers_.try_emplace(path, *text, counting_).first->second : nullptr;
}

std::optional<WorkingPlaces::Span> WorkingPlaces::span_of(const Place& place) {
  auto* current = place.resolved && place.line > 0 ? follower(place.path) : nullptr;
  return current != nullptr ? std::optional(span_in(current->lines(), current->range_of(place))) : std::nullopt;
}

WorkingPlaces::Edits WorkingPlaces::edits_of(const Option& option) {
  if (!applied_fixes_) applied_fixes_.emplace(state_, catalog_.findings);
  Edits files;
  for (const auto& part : option.fix) {
    const auto placed = applied_fixes_->tracker().place(part, state_.disk_text(part.path()), Layer::working);
    if (part.action() != Action::edit || placed.kind != Placement::Kind::fits) return {};
    const auto text = placed.change.base().view();
    const auto first_offset = counting_.counts_bom ? 0 : text.size() - without_bom(text).size();
    auto& edits = files.emplace_back(part.path(), std::vector<Edit>()).second;
    for (const auto& edit : placed.change.parts()) {
      if (edit.range.begin < first_offset || !is_utf8(edit.text)) return {};
      edits.push_back({span_in(follower(part.path())->lines(), edit.range), edit.text});
    }
  }
  return files;
}

}  // namespace fixwright
