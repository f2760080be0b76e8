#include "core/gate/filtering.hpp"

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/gate/base_scans.hpp"
#include "core/system/paths.hpp"
#include "core/text/diff.hpp"

namespace fixwright {
namespace {

/// From the start of the line on which `anchor` begins to that line's end.
std::string_view line_at(const FindingAnchor& anchor) {
  const auto text = anchor.text->view();
  const auto begin = text.substr(0, anchor.range.begin).rfind('\n') + 1;
  return text.substr(begin, text.find('\n', begin) - begin);
}

/// Tells the findings that a branch has brought from those of its base.
class Novelty {
public:
  Novelty(const RepoState& state, const Catalog& catalog, ObjectId base)
      : state_(state),
        catalog_(catalog),
        base_(std::move(base)),
        new_names_(renames_since(state.workspace().repository().git(), base_)) {
    for (const auto& [old, now] : new_names_) old_names_.emplace(now, old);
  }

  /// Those of the source's findings that its scan of the base lacks. `report` is its last scan.
  void add_unmatched(const Source& source, std::size_t report, BaseScans& scans, std::vector<bool>& is_new) const {
    FindingAnchors now;
    FindingIndexes indexes;
    for (FindingIndex i = 0; i < catalog_.findings.size(); ++i) {
      if (catalog_.findings[i].report != report) continue;
      auto& anchor = now.emplace_back(FindingAnchor::of(catalog_.findings[i]));
      anchor.id.clear();
      anchor.path = path_below(state_.root(), anchor.path).value_or(anchor.path);
      indexes.push_back(i);
    }
    const auto [scanned, unfinished] = scans.of(source);
    for (const auto& failure : catalog_.reports[report].failures_in(state_.root())) {
      if (std::ranges::count(unfinished, failure) == 0)
        fail("nothing can be compared, since the source `{}` no longer finishes: {}", source.name, failure);
    }
    auto old = scanned;
    for (auto& anchor : old) {
      const auto renamed = new_names_.find(anchor.path);
      if (renamed == new_names_.end()) continue;
      anchor.title = replace_all(anchor.title, anchor.path, renamed->second);
      anchor.path = renamed->second;
    }
    const auto matches = match(old, now);
    // A source that scans the work tree wherever it is run would make this finding, and all others, look old.
    const bool says_the_same = matches.added.empty() && matches.removed.empty();
    const auto doubtful = std::ranges::find_if(matches.kept, [&](Matches::Pair pair) {
      const auto& [then, anchor] = std::tie(old[pair.before], now[pair.after]);
      return then.text && anchor.text && then.text->id() != anchor.text->id() &&
             (says_the_same || line_at(then) != line_at(anchor));
    });
    if (doubtful != matches.kept.end()) scans.require_sight(source, scanned[doubtful->before]);
    for (const auto index : matches.added) is_new[indexes[index]] = true;
  }

  /// What cannot be placed counts as changed.
  bool is_on_changed_line(const Place& place) {
    if (!place.resolved) return true;
    auto known = changes_.find({place.path, place.text.id()});
    if (known == changes_.end()) {
      const auto renamed = old_names_.find(place.path);
      const auto before = state_.text_at(base_, renamed == old_names_.end() ? place.path : renamed->second);
      // Backwards, so that the ranges are in the finding's own text.
      auto change = before ? std::optional(diff(place.text, *before, Granularity::lines)) : std::nullopt;
      known = changes_.emplace(std::pair(place.path, place.text.id()), std::move(change)).first;
    }
    if (!known->second) return true;
    const auto& parts = known->second->parts();
    if (place.line == 0) return !parts.empty();
    // The end of a file belongs to its last line.
    const auto begin = std::min(place.range.begin, std::max<std::size_t>(place.text.size(), 1) - 1);
    auto part = std::ranges::partition_point(parts, [&](const Replacement& each) { return each.range.end <= begin; });
    for (; part != parts.end() && part->range.begin < std::max(place.range.end, begin + 1); ++part) {
      if (!part->range.empty()) return true;
    }
    return false;
  }

private:
  const RepoState& state_;
  const Catalog& catalog_;
  ObjectId base_;
  std::unordered_map<std::string, std::string> new_names_;
  std::unordered_map<std::string, std::string> old_names_;
  std::map<std::pair<std::string, std::string>, std::optional<Change>> changes_;  ///< By path and text.
};

}  // namespace

FindingIndexes filter_findings(const RepoState& state, const Catalog& catalog, const Filter& filter,
                               const std::string& directory, const AskConsent& ask, const ShowActivity& show,
                               const std::stop_token& stop) {
  auto findings = apply_filter(state, catalog, filter, directory);
  if (filter.new_since.empty()) return findings;
  const auto& workspace = state.workspace();
  const auto base = fork_point(workspace.repository().git(), filter.new_since, Hint::Kind::invalid_new_since);
  if (!base)
    fail({Hint::Kind::invalid_new_since, filter.new_since},
         "it shares no history with HEAD. Check the name, or run `git fetch`.");

  Novelty novelty(state, catalog, *base);
  std::vector<bool> is_new(catalog.findings.size());
  std::map<std::size_t, const Source*> sources;
  const auto is_scan = [&](std::size_t report) {
    const auto source = std::ranges::find(workspace.config.sources, catalog.reports[report].source, &Source::name);
    if (source != workspace.config.sources.end()) sources[report] = &*source;
    return source != workspace.config.sources.end();
  };
  // What a tool has not looked at may hold a finding that the filter would let through.
  for (std::size_t report = 0; report < catalog.reports.size(); ++report) {
    if (!catalog.reports[report].failures.empty()) is_scan(report);
  }
  std::size_t unplaced = 0;
  for (const auto index : findings) {
    const auto& finding = catalog.findings[index];
    if (!is_scan(finding.report)) {
      is_new[index] = novelty.is_on_changed_line(finding.place);
      unplaced += finding.place.resolved ? 0 : 1;
    }
  }
  if (unplaced > 0)
    workspace.warn(
        fmt::format("{} in no known file, and so taken as new.", counted(unplaced, "finding is", "findings are")));
  if (!sources.empty()) {
    BaseScans scans(state, *base, ask, show, stop);
    for (const auto& [report, source] : sources) novelty.add_unmatched(*source, report, scans, is_new);
  }
  std::erase_if(findings, [&](FindingIndex index) { return !is_new[index]; });
  return findings;
}

}  // namespace fixwright
