#include "core/locate/statuses.hpp"

#include <algorithm>

#include "core/locate/distinct_paths.hpp"
#include "core/locate/tracker.hpp"
#include "core/state/dismissals.hpp"

namespace fixwright {
namespace {

using Kind = Placement::Kind;

/// Tells which dismissals are about a finding: the same words, at the spot to which the dismissed one has moved.
class DismissalMatcher {
public:
  DismissalMatcher(Project& project, const Dismissals& dismissals) : project_(project) {
    for (const auto& dismissal : dismissals)
      by_words_[words(dismissal.path, dismissal.rule, dismissal.title)].push_back(&dismissal);
  }

  std::vector<const Dismissal*> matching(const Finding& finding) {
    if (by_words_.empty()) return {};
    const auto found = by_words_.find(words(finding.place.path, finding.rule, finding.title));
    if (found == by_words_.end()) return {};
    auto matches = found->second;
    std::erase_if(matches, [&](const Dismissal* dismissal) {
      return dismissal->tool != finding.tool || !same_spot(*dismissal, finding);
    });
    return matches;
  }

private:
  static std::string words(const std::string& path, const std::string& rule, const std::string& title) {
    return path + '\n' + rule + '\n' + title;
  }

  bool same_spot(const Dismissal& dismissal, const Finding& finding) {
    const auto& place = finding.place;
    if (dismissal.id == finding.id && (finding.has_own_id || !place.resolved)) return true;
    if (!place.resolved) return false;
    if (dismissal.text == place.text.id()) return dismissal.range == place.range;
    const auto [since, fresh] = changes_.try_emplace({dismissal.text, place.text.id()});
    if (fresh) {
      if (const auto then = project_.texts().find(dismissal.text))
        since->second = diff(*then, place.text, Grain::words);
    }
    const auto& change = since->second;
    return change && dismissal.range.end <= change->base().size() && change->follow(dismissal.range) == place.range &&
           change->base().view(dismissal.range) == place.text.view(place.range);
  }

  Project& project_;
  std::unordered_map<std::string, std::vector<const Dismissal*>> by_words_;
  std::map<std::pair<std::string, std::string>, std::optional<Change>> changes_;
};

Status status_of(const Option& option, Tracker& tracker, FileVersions& files) {
  if (option.problem) return option.problem->code == Code::stale ? Status::stale : Status::open;
  bool present = !option.fix.empty();
  for (const auto& part : option.fix) {
    const auto kind = tracker.place(part, files.head_text(part.path()), Layer::head).kind;
    present &= kind == Kind::present;
    // A fix for the user's uncommitted lines is not stale. It waits for them to be committed.
    const auto fits_on_disk = [&] {
      return tracker.place(part, files.disk_text(part.path()), Layer::working).kind <= Kind::present;
    };
    if (kind == Kind::conflict || (kind == Kind::changed && !fits_on_disk())) return Status::stale;
  }
  return present ? Status::fixed : Status::open;
}

Status status_of(const Finding& finding, Tracker& tracker, FileVersions& files) {
  if (tracker.is_recorded_as_fixed(finding)) return Status::fixed;
  bool usable = finding.options.empty();
  for (const auto& option : finding.options) {
    const auto status = status_of(option, tracker, files);
    if (status == Status::fixed) return status;
    usable |= status == Status::open;
  }
  return usable ? Status::open : Status::stale;
}

}  // namespace

Statuses statuses_of(Project& project, const Catalog& catalog) {
  DistinctPaths distinct;
  for (const auto& finding : catalog.findings) distinct.add(finding.files);
  project.files().expect(distinct.paths());

  Tracker tracker(project, catalog);
  const auto dismissals = load_dismissals(project.state());
  DismissalMatcher matcher(project, dismissals);
  Statuses statuses;
  statuses.reserve(catalog.findings.size());
  for (const auto& finding : catalog.findings) {
    const auto status = status_of(finding, tracker, project.files());
    statuses.push_back(status == Status::fixed || matcher.matching(finding).empty() ? status : Status::dismissed);
  }
  return statuses;
}

void dismiss(Project& project, const Catalog& catalog, const FindingIndexes& findings, const std::string& reason) {
  project.require_repository();
  undismiss(project, catalog, findings);
  Dismissals added;
  for (const auto index : findings) {
    const auto& finding = catalog.findings[index];
    const auto& place = finding.place;
    if (place.resolved) project.keep(place.path, place.text);
    added.push_back(
        {finding.id, finding.tool, finding.rule, finding.title, place.path, place.text.id(), place.range, reason});
  }
  update_dismissals(project.state(), [&](Dismissals& all) { std::ranges::move(added, std::back_inserter(all)); });
}

void undismiss(Project& project, const Catalog& catalog, const FindingIndexes& findings) {
  update_dismissals(project.state(), [&](Dismissals& all) {
    DismissalMatcher matcher(project, all);
    std::unordered_set<const Dismissal*> lifted;
    for (const auto index : findings)
      std::ranges::copy(matcher.matching(catalog.findings[index]), std::inserter(lifted, lifted.end()));
    Dismissals kept;
    std::ranges::copy_if(all, std::back_inserter(kept), [&](const Dismissal& each) { return !lifted.contains(&each); });
    all = std::move(kept);
  });
}

}  // namespace fixwright
