#include "core/output/rule_counts.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/data/json_writer.hpp"

namespace fixwright {

std::vector<RuleCount> count_by_rule(const FindingList& list) {
  const auto has_safe_edits = [](const Option& option) { return option.safety == Safety::safe && !option.fix.empty(); };
  std::map<std::string_view, std::pair<RuleCount, std::set<std::string_view>>> by_rule;
  for (const auto& row : list.rows) {
    if (!row.is_pending()) continue;
    const auto& finding = row.finding;
    auto& [count, files] = by_rule[finding.rule];
    if (count.worst == nullptr || is_more_severe(finding.severity, count.worst->severity)) count.worst = &finding;
    if (row.status == Status::open) {
      ++count.open;
      if (std::ranges::any_of(finding.options, has_safe_edits)) ++count.safe;
    } else {
      ++count.stale;
    }
    if (!finding.place.path.empty()) files.insert(finding.place.path);
  }
  std::vector<RuleCount> counts;
  for (const auto& [rule, each] : by_rule) {
    auto& count = counts.emplace_back(each.first);
    count.rule = rule;
    count.files = each.second.size();
  }
  std::ranges::stable_sort(counts, std::greater(), &RuleCount::open);
  return counts;
}

std::string to_json(const std::vector<RuleCount>& counts) {
  JsonWriter out;
  out.open('{').key("rules").objects(counts, [&](const RuleCount& count) {
    out.field_or_null("rule", count.rule).field("tool", count.worst->tool);
    out.field("severity", name(count.worst->severity)).field("example", count.worst->title);
    out.field("open", count.open).field("safe", count.safe).field("stale", count.stale).field("files", count.files);
  });
  return out.close('}').finish();
}

}  // namespace fixwright
