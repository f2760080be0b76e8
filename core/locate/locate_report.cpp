#include "core/locate/locate_report.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>
#include <map>

#include "core/locate/finding_ids.hpp"
#include "core/locate/report_locator.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr std::size_t min_part_size = 4096;

StartDirectories start_directories(const std::string& root, const Report& report, const LocateOptions& options) {
  if (!report.cwd.empty()) return {.cwd = report.cwd};
  const auto is_subdirectory = [&](const std::string& directory) {
    return !path_below(root, directory).value_or("").empty();
  };
  StartDirectories starts{.fallbacks = {options.directory, parent_of(report.path)}};
  std::erase_if(starts.fallbacks, std::not_fn(is_subdirectory));
  // A linter's paths start where the linter ran, and a saved report does not say where that was. A source without a
  // `cwd` runs in the repository root, and a review's paths start there too.
  const bool from_linter = report.source.empty() && !report.findings.empty() && !report.findings[0].review;
  const auto directory = path_below(root, report.path) ? parent_of(report.path) : options.directory;
  if (from_linter && is_subdirectory(directory)) starts.possible_cwd = directory;
  return starts;
}

/// Gives a finding without options three that have no edits, so that a fixer can be asked for one of them.
void add_prose_options(Finding& finding) {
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

/// Applies the config's fixers and rule settings. It changes only the finding, so it may run on any thread.
void apply_config(Finding& finding, const Config& config) {
  if (finding.options.empty() && config.fixer_for(finding.rule, finding.files()) != nullptr) add_prose_options(finding);
  const auto setting = config.setting_for(finding.tool, finding.rule_or_id());
  finding.severity = setting.severity.value_or(finding.severity);
  if (!setting.safety) return;
  for (auto& option : finding.options) {
    if (option.from_outsider) continue;
    // A rule's safety describes the tool's edits, not what a fixer would write. Only `manual` applies to both.
    if (!option.is_prose_only() || setting.safety == Safety::manual) option.safety = *setting.safety;
  }
}

/// Removes the findings that repeat an earlier one, and returns the identities of the others.
std::vector<FindingIdentity> remove_duplicates(Report& report, const ReportLocator& locator) {
  auto identities = identities_of(report, locator);
  boost::unordered_flat_set<std::uint64_t> seen(identities.size());
  std::map<std::uint64_t, std::uint64_t> repeats;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < identities.size(); ++i) {
    auto& [digest, key] = identities[i];
    // Diffs of one file may differ in nothing but their edits. The first one keeps the identity that it has alone.
    if (const auto& finding = report.findings[i]; finding.tool == "diff" && !finding.options.empty()) {
      auto with_edits = digest;
      for (const auto& edit : finding.options[0].edits) with_edits.add(edit.old).add(edit.text);
      if (!seen.insert(with_edits.add("edits").value()).second) continue;
      if (seen.contains(digest.value())) key.add(digest.add(with_edits.value()).value());
    }
    // Equal findings whose file is in doubt may be in different files.
    if (const auto& places = report.findings[i].places;
        !places.empty() && !report.files[places[0].file].candidates.empty()) {
      if (const auto earlier = repeats[digest.value()]++; earlier > 0) key.add(digest.add(earlier).value());
    }
    if (!seen.insert(digest.value()).second) continue;
    if (kept < i) report.findings[kept] = std::move(report.findings[i]);
    identities[kept] = identities[i];
    ++kept;
  }
  report.findings.resize(kept);
  identities.resize(kept);
  return identities;
}

}  // namespace

LocatedReport locate_report(const RepoState& state, Report report, const LocateOptions& options,
                            const InheritedIds& ids) {
  const auto& config = state.workspace().config;
  auto mappings = options.mappings;
  std::ranges::copy(config.path_mappings, std::back_inserter(mappings));
  const WorkTreeView tree(state);
  PathResolver paths(tree, std::move(mappings), start_directories(state.root(), report, options));
  ReportLocator locator(state, report, paths, options.base);

  const auto reported_count = report.findings.size();
  const auto identities = remove_duplicates(report, locator);
  LocatedReport located;
  const bool has_portable_ids = options.wants_portable_ids && !report.source.empty();
  std::vector<Digest> contents(has_portable_ids ? identities.size() : 0);
  // The findings are located a part at a time, so that memory never holds all of them in both forms. Each part takes
  // some work for each of the report's files, so it is at least that large.
  const auto part_size = std::max({min_part_size, identities.size() / 32, report.files.size()});
  while (!report.findings.empty()) {
    const auto first = located.findings.size();
    std::vector<ReportedFinding*> part(std::min(part_size, report.findings.size()));
    for (std::size_t i = 0; i < part.size(); ++i) part[i] = &report.findings[i];
    located.findings.resize(first + part.size());
    locator.locate_all(part, [&](std::size_t i, Finding finding) {
      assign_id_and_key(finding, identities[first + i]);
      if (has_portable_ids) contents[first + i] = content_digest(finding, state.root());
      apply_config(finding, config);
      located.findings[first + i] = std::move(finding);
    });
    report.findings.erase(report.findings.begin(), report.findings.begin() + std::ssize(part));
  }
  locator.baselines().save();
  report.uncommitted_texts = locator.baselines().uncommitted_texts();

  located.identities.reserve(identities.size());
  for (const auto& identity : identities) located.identities.push_back(identity.digest);
  if (has_portable_ids) assign_portable_ids(located.findings, contents);
  apply_inherited_ids(located, ids);
  located.duplicates = reported_count - identities.size();
  located.hidden = report.hidden;
  located.info = std::move(static_cast<ReportInfo&>(report));
  return located;
}

}  // namespace fixwright
