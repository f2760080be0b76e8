#include "core/locate/locate_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/base/parallel.hpp"
#include "core/identity/match.hpp"
#include "core/locate/report_locator.hpp"
#include "core/locate/tool_quirks.hpp"

namespace fixwright {
namespace {

constexpr std::size_t short_hash = 7;

bool is_thread(const FindingInfo& finding) {
  return finding.review && finding.review->is_thread;
}

/// Equal for duplicates. It uses the report's own positions, so that it is the same whatever the files hold now.
Digest identity_of(const ReportedFinding& finding, const ReportLocator& locator) {
  Digest digest;
  // A thread stays the same finding, whatever is added to it.
  if (is_thread(finding)) return digest.add(finding.id);
  digest.add(finding.id).add(finding.tool).add(finding.rule).add(finding.title).add(finding.distinction);
  digest.add(finding.description);
  for (const auto& place : finding.places) {
    const auto& region = place.region;
    digest.add(locator.path_of(place.file)).add(std::uint64_t{region.line} << 32U | region.column);
    digest.add(std::uint64_t{region.end_line} << 32U | region.end_column);
    if (region.kind == Region::Kind::offsets)
      digest.add(static_cast<std::uint64_t>(region.begin)).add(static_cast<std::uint64_t>(region.end));
  }
  return digest;
}

/// A reviewer's finding is the same one in an edited report, if it says and offers the same. A tool's finding is
/// not: once one line has gone, the next may get the very same words and position.
Digest key_of(Digest identity, const ReportedFinding& finding, const ReportInfo& report) {
  if (finding.id.empty()) return identity.add(report.digest);
  if (is_thread(finding)) return identity;
  for (const auto& option : finding.options) {
    for (const auto& edit : option.edits) identity.add(edit.old).add(edit.text);
  }
  return identity;
}

struct Names {
  Digest identity;
  Digest key;
};

std::vector<Names> names_of(const Report& report, const ReportLocator& locator) {
  constexpr std::size_t block = 256;
  std::vector<Names> names(report.findings.size());
  for_each_index(names.size() / block + 1, [&](std::size_t number) {
    for (auto i = number * block; i < std::min(names.size(), (number + 1) * block); ++i) {
      const auto identity = identity_of(report.findings[i], locator);
      names[i] = {identity, key_of(identity, report.findings[i], report)};
    }
  });
  return names;
}

/// The rule as part of an id that is easy to type in a shell.
std::string id_prefix(const Finding& finding) {
  constexpr std::size_t max_size = 32;
  std::string_view rule = finding.rule.empty() ? finding.tool : finding.rule;
  if (rule.size() > max_size) rule = rule.substr(rule.find_last_of("./:", rule.size() - 2) + 1).substr(0, 2 * max_size);
  std::string prefix(rule);
  const auto is_plain = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '.'); };
  std::ranges::replace_if(prefix, std::not_fn(is_plain), '-');
  prefix = replace_all(prefix, "--", "-");
  prefix.erase(0, prefix.find_first_not_of('-'));
  return prefix.empty() ? "finding" : prefix;
}

void add_worded_options(Finding& finding) {
  const bool from_outsider = finding.review_or_empty().opened_by_outsider;
  const auto safety = from_outsider ? Safety::manual : Safety::safe;
  const auto add = [&](char letter, const char* label, const char* complexity, const char* description) {
    finding.options.push_back({{letter, safety, label, description, complexity, from_outsider}});
  };
  add('A', "Minimal fix", "LOW", "Make the smallest change that resolves the finding.");
  add('B', "Balanced fix", "MEDIUM", "Resolve the finding at its cause, with the related changes that this needs.");
  add('C', "Comprehensive fix", "HIGH",
      "Resolve the finding and prevent others of its kind in the code that it touches.");
}

/// For a finding whose usual id another has.
std::string long_id(const Finding& finding, const Digest& identity) {
  return id_prefix(finding) + '-' + identity.hex();
}

PathResolver resolver_for(const RepoState& state, const TreeView& tree, const Report& report,
                          const LocateOptions& options, const std::string& cwd) {
  auto mappings = options.mappings;
  std::ranges::copy(state.workspace().config.path_mappings, std::back_inserter(mappings));
  if (!cwd.empty()) return {tree, std::move(mappings), {.cwd = cwd}};
  const auto is_subdirectory = [&](const std::string& directory) {
    return !path_below(state.root(), directory).value_or("").empty();
  };
  Strings starts{options.directory, parent_of(report.path)};
  std::erase_if(starts, std::not_fn(is_subdirectory));
  // Linters name files from where they ran. Other sources run at the top, and reviews count from there.
  const auto directory = path_below(state.root(), report.path) ? parent_of(report.path) : options.directory;
  const bool from_linter = report.source.empty() && !report.findings.empty() && !report.findings[0].review;
  return {tree, std::move(mappings), {std::move(starts), from_linter && is_subdirectory(directory) ? directory : ""}};
}

/// Changes nothing but the finding, so it may run on any thread.
void complete(Finding& finding, const Names& names, const InheritedIds& ids, const Config& config) {
  finding.key = names.key.hex();
  finding.has_own_id = !finding.id.empty();
  if (!finding.has_own_id) {
    const auto identity = names.identity.hex();
    const auto inherited = ids.find(identity);
    finding.id = inherited != ids.end() ? inherited->second : id_prefix(finding) + '-' + identity.substr(0, short_hash);
  }
  if (finding.options.empty() && config.fixer_for(finding.rule, finding.files) != nullptr) add_worded_options(finding);
  const auto setting = config.setting_for(finding.tool, finding.rule_or_id());
  finding.severity = setting.severity.value_or(finding.severity);
  for (auto& option : finding.options) {
    if (option.from_outsider) continue;
    // To call a rule's edits unsafe says nothing of what a fixer would write.
    if (setting.safety && (!option.is_prose_only() || setting.safety == Safety::manual))
      option.safety = *setting.safety;
  }
}

/// Takes out the findings that an earlier report has too.
void drop_seen(LocatedReport& report, std::unordered_set<std::uint64_t>& seen) {
  const auto count = report.findings.size();
  report.keep_only([&](std::size_t i) { return seen.insert(report.identities[i].value()).second; });
  report.duplicates += count - report.findings.size();
}

/// The catalog's findings from `first` on are one report's. Their dependencies mean its own, even those renamed here.
void claim_ids(Catalog& catalog, FindingIndex first, const std::vector<Digest>& identities, const Warn& warn) {
  std::unordered_map<std::string, std::string> renamed;
  catalog.by_id.reserve(catalog.findings.size());
  for (auto index = first; index < catalog.findings.size(); ++index) {
    auto& finding = catalog.findings[index];
    finding.report = catalog.reports.size();
    const auto [holder, free] = catalog.by_id.try_emplace(finding.id, index);
    if (free) continue;
    const auto wanted = finding.id;
    const bool other_report = holder->second < first;
    for (auto digest = identities[index - first]; !catalog.by_id.try_emplace(finding.id, index).second;
         digest.add(wanted))
      finding.id = finding.has_own_id ? wanted + '-' + digest.hex().substr(0, short_hash) : long_id(finding, digest);
    if (!finding.has_own_id) continue;
    if (other_report) renamed.try_emplace(wanted, finding.id);
    warn(fmt::format("two different findings have the id {}. The later one is called {}.", wanted, finding.id));
  }
  for (auto index = first; index < catalog.findings.size() && !renamed.empty(); ++index) {
    for (auto& id : catalog.findings[index].dependencies) id = renamed.contains(id) ? renamed[id] : id;
  }
}

}  // namespace

void LocatedReport::keep_only(const std::function<bool(std::size_t)>& is_kept) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (!is_kept(i)) continue;
    if (kept < i) findings[kept] = std::move(findings[i]);
    identities[kept++] = identities[i];
  }
  findings.resize(kept);
  identities.resize(kept);
}

LocatedReport locate_report(const RepoState& state, Report report, const LocateOptions& options,
                            const InheritedIds& ids, const std::string& cwd) {
  const WorkTreeView tree(state);
  auto paths = resolver_for(state, tree, report, options, cwd);
  ReportLocator locator(state, report, paths, options.base);
  LocatedReport located;
  std::vector<ReportedFinding*> distinct;
  std::vector<Names> names;
  std::unordered_set<std::uint64_t> seen(report.findings.size());
  auto* reported = report.findings.data();
  for (const auto& each : names_of(report, locator)) {
    if (seen.insert(each.identity.value()).second) {
      distinct.push_back(reported);
      names.push_back(each);
      located.identities.push_back(each.identity);
    }
    ++reported;
  }
  located.findings.resize(distinct.size());
  locator.locate_all(distinct, [&](std::size_t i, Finding finding) {
    complete(finding, names[i], ids, state.workspace().config);
    located.findings[i] = std::move(finding);
  });
  locator.save_baselines();
  located.duplicates = report.findings.size() - distinct.size();
  located.hidden = report.hidden;
  located.info = std::move(static_cast<ReportInfo&>(report));
  return located;
}

InheritedIds inherit_ids(const LocatedReport& earlier, const LocatedReport& next) {
  const auto matches = match(anchors_of(earlier.findings), anchors_of(next.findings));
  InheritedIds ids;
  std::unordered_set<std::string_view> taken;
  std::vector<bool> is_heir(next.findings.size());
  for (const auto [old, now] : matches.kept) {
    const auto& id = earlier.findings[old].id;
    if (is_heir[now] || !taken.insert(id).second) continue;
    is_heir[now] = true;
    if (id != next.findings[now].id) ids[next.identities[now].hex()] = id;
  }
  // A new finding may stand where a kept one stood, and so would get its id.
  for (std::size_t i = 0; i < next.findings.size(); ++i) {
    if (is_heir[i] || !taken.contains(next.findings[i].id)) continue;
    auto digest = next.identities[i];
    while (taken.contains(long_id(next.findings[i], digest))) digest.add(next.findings[i].id);
    ids[next.identities[i].hex()] = long_id(next.findings[i], digest);
  }
  return ids;
}

Catalog join_reports(std::vector<LocatedReport> reports, const Warn& warn) {
  Catalog catalog;
  std::unordered_set<std::uint64_t> seen;
  for (auto& report : reports) {
    if (reports.size() > 1) drop_seen(report, seen);
    const auto first = catalog.findings.size();
    if (first == 0) catalog.findings.swap(report.findings);
    std::ranges::move(report.findings, std::back_inserter(catalog.findings));
    claim_ids(catalog, first, report.identities, warn);
    catalog.hidden += report.hidden;
    catalog.duplicates += report.duplicates;
    catalog.reports.push_back(std::move(report.info));
  }
  refuse_unsafe_edits(catalog.findings);
  return catalog;
}

}  // namespace fixwright
