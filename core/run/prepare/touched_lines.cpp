#include "core/run/prepare/touched_lines.hpp"

#include <algorithm>

namespace fixwright {

TouchedLines::TouchedLines(const Candidate& candidate, const std::string& path)
    : file_(candidate.change.base.at(path)) {
  std::size_t offset = 0;
  for (const auto line : lines_of(file_.after.value().view())) {
    line_starts_.push_back(offset);
    offset += line.size();
  }
  for (std::size_t part = 0; part < file_.change.parts().size(); ++part) touched_.merge(lines_written_by(part));
  for (const auto* fix : candidate.fixes()) {
    for (const auto& file_fix : *fix->fix) {
      if (file_fix.path() != path) continue;
      const auto change = file_fix.on_baseline().change;
      for (const auto& edit : change.parts()) note_author(fix->task, before_the_fixes(change.base(), edit.range));
    }
  }
}

void TouchedLines::note_author(const Task* task, Range edited) {
  const auto& parts = file_.change.parts();
  auto part = std::ranges::partition_point(parts, [&](const auto& each) { return each.range.end < edited.begin; });
  for (; part != parts.end() && part->range.begin <= edited.end; ++part) {
    const bool is_neighbour = part->range.end == edited.begin || part->range.begin == edited.end;
    if (is_neighbour && !edited.empty() && !part->range.empty()) continue;
    for (const auto line : lines_written_by(static_cast<std::size_t>(part - parts.begin())))
      authors_[line].insert(task);
  }
}

Range TouchedLines::before_the_fixes(const Text& earlier, Range range) const {
  auto drift = drift_.find(earlier.id());
  if (drift == drift_.end())
    drift = drift_.emplace(earlier.id(), diff(earlier, file_.change.base(), Granularity::words)).first;
  return drift->second.follow(range);
}

std::size_t TouchedLines::line_at(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

std::set<std::size_t> TouchedLines::lines_written_by(std::size_t part) const {
  const auto& replacement = file_.change.parts()[part];
  const auto begin = file_.change.result_offset(part);
  const auto size = replacement.text.size();
  const bool removes_whole_lines = size == 0 && std::ranges::binary_search(line_starts_, begin) &&
                                   file_.change.base().view(replacement.range).ends_with('\n');
  if (removes_whole_lines) return {};
  std::set<std::size_t> lines;
  const auto last = line_at(size == 0 ? begin : begin + size - 1);
  for (auto line = line_at(begin); line <= last; ++line) lines.insert(line);
  return lines;
}

std::set<std::size_t> TouchedLines::untouched_among(std::set<std::size_t> lines) const {
  std::erase_if(lines, [&](std::size_t line) { return touched_.contains(line); });
  return lines;
}

CommitUnit TouchedLines::sole_authors_of(const std::set<std::size_t>& lines) const {
  CommitUnit tasks;
  for (const auto& [line, authors] : authors_) {
    if (lines.contains(line) && authors.size() == 1) tasks.push_back(*authors.begin());
  }
  return tasks;
}

std::size_t TouchedLines::line_of(const Place& place) const {
  return line_at(file_.change.follow(before_the_fixes(place.text, place.range)).begin);
}

}  // namespace fixwright
