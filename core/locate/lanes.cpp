#include "core/locate/lanes.hpp"

#include "core/base/disjoint_sets.hpp"

namespace fixwright {

std::vector<std::vector<std::size_t>> lanes_of(const std::vector<ReportedFinding*>& findings,
                                               const std::vector<std::size_t>& file_of) {
  const auto no_file = file_of.size();
  DisjointSets linked(no_file + 1);
  std::vector<std::size_t> first_files(findings.size(), no_file);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const auto link = [&, &first = first_files[i]](const auto& items) {
      for (const auto& item : items) {
        if (first == no_file) first = file_of[item.file];
        linked.merge(file_of[item.file], first);
      }
    };
    link(findings[i]->places);
    link(findings[i]->related);
    for (const auto& option : findings[i]->options) link(option.edits);
  }
  std::vector<std::vector<std::size_t>> lanes(no_file + 1);
  for (std::size_t i = 0; i < findings.size(); ++i) lanes[linked.find(first_files[i])].push_back(i);
  std::erase_if(lanes, [](const auto& lane) { return lane.empty(); });
  return lanes;
}

}  // namespace fixwright
