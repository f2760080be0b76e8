#include "core/locate/locate_report.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/locate/finding_ids.hpp"
#include "core/locate/report_locator.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

StartDirectories start_directories(const std::string& root, const Report& report, const LocateOptions& options,
                                   const std::string& cwd) {
  if (!cwd.empty()) return {.cwd = cwd};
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
  if (finding.options.empty() && config.fixer_for(finding.rule, finding.files) != nullptr) add_prose_options(finding);
  const auto setting = config.setting_for(finding.tool, finding.rule_or_id());
  finding.severity = setting.severity.value_or(finding.severity);
  if (!setting.safety) return;
  for (auto& option : finding.options) {
    if (option.from_outsider) continue;
    // A rule's safety describes the tool's edits, not what a fixer would write. Only `manual` applies to both.
    if (!option.is_prose_only() || setting.safety == Safety::manual) option.safety = *setting.safety;
  }
}

/// A report's findings without duplicates. The two lists have the same order.
struct DistinctFindings {
  std::vector<ReportedFinding*> findings;
  std::vector<FindingIdentity> identities;
};

DistinctFindings distinct_findings(Report& report, const ReportLocator& locator) {
  DistinctFindings distinct;
  const auto identities = identities_of(report, locator);
  std::unordered_set<std::uint64_t> seen(identities.size());
  for (std::size_t i = 0; i < identities.size(); ++i) {
    if (!seen.insert(identities[i].digest.value()).second) continue;
    distinct.findings.push_back(&report.findings[i]);
    distinct.identities.push_back(identities[i]);
  }
  return distinct;
}

}  // namespace

LocatedReport locate_report(const RepoState& state, Report report, const LocateOptions& options,
                            const InheritedIds& ids, const std::string& cwd) {
  const auto& config = state.workspace().config;
  auto mappings = options.mappings;
  std::ranges::copy(config.path_mappings, std::back_inserter(mappings));
  const WorkTreeView tree(state);
  PathResolver paths(tree, std::move(mappings), start_directories(state.root(), report, options, cwd));
  ReportLocator locator(state, report, paths, options.base);

  const auto distinct = distinct_findings(report, locator);
  LocatedReport located;
  located.findings.resize(distinct.findings.size());
  const bool has_portable_ids = options.wants_portable_ids && !report.source.empty();
  std::vector<Digest> contents(has_portable_ids ? located.findings.size() : 0);
  locator.locate_all(distinct.findings, [&](std::size_t i, Finding finding) {
    assign_id_and_key(finding, distinct.identities[i]);
    if (has_portable_ids) contents[i] = content_digest(finding, state.root());
    apply_config(finding, config);
    located.findings[i] = std::move(finding);
  });
  locator.baselines().save();
  report.uncommitted_texts = locator.baselines().uncommitted_texts();

  located.identities.reserve(distinct.identities.size());
  for (const auto& identity : distinct.identities) located.identities.push_back(identity.digest);
  if (has_portable_ids) assign_portable_ids(located.findings, contents);
  apply_inherited_ids(located, ids);
  located.duplicates = report.findings.size() - distinct.findings.size();
  located.hidden = report.hidden;
  located.info = std::move(static_cast<ReportInfo&>(report));
  return located;
}

}  // namespace fixwright
