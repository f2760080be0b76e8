#include "core/locate/partition.hpp"

#include <algorithm>

#include "core/base/disjoint_sets.hpp"

namespace fixwright {
namespace {

/// Returns false only if the edit is sure to replace at least one character, whatever the text is.
bool may_insert(const ReportedEdit& edit) {
  const auto& region = edit.region;
  if (edit.kind != ReportedEdit::Kind::positional) return true;
  if (region.kind == Region::Kind::offsets) return region.end <= std::max<std::int64_t>(region.begin, 0);
  return region.end_column <= (region.end_line > region.line ? 1 : std::max(region.column, 1U));
}

}  // namespace

Partition partition_by_file(const std::vector<ReportedFinding*>& findings, const std::vector<std::size_t>& file_of) {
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
  Partition partition{std::vector<FindingGroup>(no_file + 1), {}};
  const auto inserts = [](const ReportedOption& option) { return std::ranges::any_of(option.edits, may_insert); };
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (std::ranges::any_of(findings[i]->options, inserts)) {
      partition.in_order.push_back(i);
    } else {
      partition.parallel[linked.find(first_files[i])].push_back(i);
    }
  }
  std::erase_if(partition.parallel, [](const FindingGroup& group) { return group.empty(); });
  return partition;
}

}  // namespace fixwright
