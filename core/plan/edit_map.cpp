#include "core/plan/edit_map.hpp"

#include <algorithm>
#include <bit>

namespace fixwright {
namespace {

void for_each_edit(const Finding& finding, const auto& visit) {
  for (const auto& option : finding.options) {
    for (const auto& file : option.fix) {
      for (const auto& part : file.change().parts()) visit(file, part);
    }
  }
}

}  // namespace

bool has_only_edits(const Finding& finding) {
  const auto is_edit = [](const FileFix& file) { return file.action() == Action::edit; };
  return !finding.options.empty() && std::ranges::all_of(finding.options, [&](const Option& option) {
    return !option.is_prose_only() && std::ranges::all_of(option.fix, is_edit);
  });
}

void EditMap::add(const Finding& finding, FindingIndex index) {
  for_each_edit(finding, [&](const FileFix& file, const Replacement& part) {
    files_[file.path()][file.baseline().id()][std::bit_ceil(part.range.size())][part.range].push_back({&part, index});
  });
}

FindingIndexes EditMap::clashing_with(const Finding& finding) const {
  FindingIndexes found;
  for_each_edit(finding, [&](const FileFix& file, const Replacement& part) {
    const auto texts = files_.find(file.path());
    if (texts == files_.end() || !texts->second.contains(file.baseline().id())) return;
    const auto clashes = [&](const Edit& other) {
      return overlap_of(file.baseline().view(), part, *other.part) == Overlap::conflicting;
    };
    for (const auto& [length, edits] : texts->second.at(file.baseline().id())) {
      auto near = edits.lower_bound({part.range.begin - std::min(part.range.begin, length), 0});
      for (; near != edits.end() && near->first.begin <= part.range.end; ++near) {
        const auto last = std::find_if(near->second.rbegin(), near->second.rend(), clashes);
        if (last != near->second.rend()) found.push_back(last->finding);
      }
    }
  });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace fixwright
