#include "core/plan/groups.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/base/disjoint_sets.hpp"

namespace fixwright {
namespace {

constexpr std::size_t none = SIZE_MAX;

/// Returns a sort key that puts files whose path is a plain number, such as "12", first and in rising order. All other
/// paths get the same key, so a stable sort keeps their order. The groups in fix-plan.json are ordered like the keys of
/// a JavaScript object, and JavaScript has this rule.
std::int64_t numeric_paths_first(std::string_view path) {
  const auto number = parse_integer(path);
  return number && *number >= 0 && *number < UINT32_MAX && std::to_string(*number) == path ? *number : INT64_MAX;
}

/// The findings that have one primary file.
struct Bucket {
  std::string_view file;
  FindingIndexes findings;
};

/// Sorts by Kahn's algorithm with a first-in, first-out queue. `position` is scratch space with an entry for each
/// finding of the catalog.
FindingIndexes in_dependency_order(const FindingIndexes& members, const Slots& slots,
                                   std::vector<std::size_t>& position, FindingIndexes& cyclic) {
  for (std::size_t i = 0; i < members.size(); ++i) position[members[i]] = i;
  std::vector<std::size_t> waiting_for(members.size());
  std::vector<FindingIndexes> dependents(members.size());
  FindingIndexes sorted;
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const auto dependency : slots[members[i]].dependencies) {
      if (position[dependency] == none) continue;
      dependents[position[dependency]].push_back(members[i]);
      ++waiting_for[i];
    }
    if (waiting_for[i] == 0) sorted.push_back(members[i]);
  }
  for (std::size_t next = 0; next < sorted.size(); ++next) {
    for (const auto dependent : dependents[position[sorted[next]]]) {
      if (--waiting_for[position[dependent]] == 0) sorted.push_back(dependent);
    }
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (waiting_for[i] == 0) continue;
    sorted.push_back(members[i]);
    cyclic.push_back(members[i]);
  }
  return sorted;
}

std::vector<Bucket> buckets_of(const Findings& findings, const FindingIndexes& members) {
  std::vector<Bucket> buckets;
  std::unordered_map<std::string_view, std::size_t> by_file;
  for (const auto member : members) {
    const auto& path = findings[member].place.path;
    const auto [entry, is_new] =
        by_file.try_emplace(path.empty() ? "_unknown" : std::string_view(path), buckets.size());
    if (is_new) buckets.push_back({entry->first, {}});
    buckets[entry->second].findings.push_back(member);
  }
  std::ranges::stable_sort(buckets, {}, [](const Bucket& bucket) { return numeric_paths_first(bucket.file); });
  return buckets;
}

}  // namespace

std::vector<Group> group_findings(const Findings& findings, const Slots& slots, const FindingIndexes& members,
                                  FindingIndexes& cyclic) {
  const auto buckets = buckets_of(findings, members);
  std::vector<std::size_t> bucket_of(findings.size(), none);
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    for (const auto member : buckets[i].findings) bucket_of[member] = i;
  }
  DisjointSets merged(buckets.size());
  for (const auto member : members) {
    for (const auto dependency : slots[member].dependencies) {
      if (bucket_of[dependency] != none) merged.merge(bucket_of[member], bucket_of[dependency]);
    }
  }

  std::vector<std::size_t> roots;
  std::vector<Group> by_root(buckets.size());
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    auto& group = by_root[merged.find(i)];
    if (group.files.empty()) roots.push_back(merged.find(i));
    group.files.emplace_back(buckets[i].file);
    std::ranges::copy(buckets[i].findings, std::back_inserter(group.findings));
  }
  std::ranges::stable_sort(roots, {}, [&](std::size_t root) { return numeric_paths_first(buckets[root].file); });

  std::vector<Group> groups;
  std::vector<std::size_t> position(findings.size(), none);
  for (const auto root : roots) {
    auto& group = groups.emplace_back(std::move(by_root[root]));
    group.findings = in_dependency_order(group.findings, slots, position, cyclic);
    for (const auto member : group.findings) {
      const auto severity = findings[member].severity;
      if (is_more_severe(severity, group.max_severity)) group.max_severity = severity;
    }
  }
  std::ranges::stable_sort(groups, is_more_severe, &Group::max_severity);
  return groups;
}

}  // namespace fixwright
