#include "core/app/fixed_by_hand.hpp"

#include <algorithm>
#include <map>

#include "core/base/digest.hpp"
#include "core/plan/planning.hpp"
#include "core/sources/former_findings.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {
namespace {

class HandFixCollector {
public:
  /// `before` is null for a first snapshot.
  HandFixCollector(const FindingsSnapshot* before, const Catalog& current, const RepoState& state)
      : before_(before), current_(current), state_(state) {}

  /// Returns whether the finding, which belongs to `catalog`, has gone because of a change that is still uncommitted.
  bool has_gone_by_hand(const Finding& finding, const Catalog& catalog) {
    // A tool that fixes a whole project at once must not slow down every later load.
    constexpr std::size_t max_findings = 200;
    const auto& place = finding.place;
    if (collected_.findings.size() == max_findings || !place.resolved || place.line == 0) return false;
    if (current_.find(finding.id) || collected_.find(finding.id) || !source_report(finding, catalog)) return false;
    const auto& head = state_.head_text(place.path);
    const auto& disk = state_.disk_text(place.path);
    if (!head || !disk || head == disk || !has_line(*head, place)) return false;
    // If the line itself is untouched, the fix is elsewhere in the file, and any commit of the file may hold it.
    const auto earlier_head = before_ != nullptr ? before_->head_text(place.path) : FileText(place.text);
    if (has_line(*disk, place) && earlier_head != head) return false;
    return !is_reported_again(finding, *disk);
  }

  void add(const Finding& finding, const Catalog& catalog) {
    const auto& report = current_.reports[source_report(finding, catalog).value()];
    auto& reports = collected_.reports;
    const auto position = std::ranges::find(reports, report.source, &ReportInfo::source) - reports.begin();
    if (position == std::ssize(reports)) reports.push_back(report);
    collected_.add_id(finding.id, collected_.findings.size());
    auto& copy = collected_.findings.emplace_back(finding);
    copy.report = static_cast<std::uint32_t>(position);
    copy.set_dependencies({});
  }

  std::shared_ptr<const Catalog> finish() && {
    if (collected_.findings.empty()) return nullptr;
    collected_.plan = make_plan(collected_, 0, {}, false, [](const std::string&) {});
    return std::make_shared<Catalog>(std::move(collected_));
  }

private:
  /// Returns the position of the current scan of the finding's source, if it came from a source that still has one.
  std::optional<std::size_t> source_report(const Finding& finding, const Catalog& catalog) const {
    const auto& source = catalog.reports[finding.report].source;
    const auto report = std::ranges::find(current_.reports, source, &ReportInfo::source);
    if (source.empty() || report == current_.reports.end()) return std::nullopt;
    return static_cast<std::uint32_t>(report - current_.reports.begin());
  }

  PlaceFollower& follower_in(const Text& text) {
    return followers_.try_emplace(std::string(text.id()), text).first->second;
  }

  /// Returns whether `text` still has the place's line unchanged.
  bool has_line(const Text& text, const Place& place) {
    const auto line_in = [&](const Text& version) {
      auto& follower = follower_in(version);
      const auto& lines = follower.lines();
      return trim(version.view(lines.line(lines.position(follower.range_of(place).begin).line)));
    };
    return line_in(text) == line_in(place.text);
  }

  /// An edit that does not fix the finding may still give it a new id.
  bool is_reported_again(const Finding& finding, const Text& disk) {
    auto& follower = follower_in(disk);
    return std::ranges::any_of(current_.findings, [&](const Finding& other) {
      if (other.place.path != finding.place.path || other.rule != finding.rule || other.title != finding.title)
        return false;
      const bool is_new = before_ == nullptr || !before_->catalog()->find(other.id);
      return is_new && follower.line_of(other.place) == follower.line_of(finding.place);
    });
  }

  const FindingsSnapshot* before_;
  const Catalog& current_;
  const RepoState& state_;
  std::map<std::string, PlaceFollower> followers_;  ///< The key is the id of the follower's text.
  Catalog collected_;
};

Finding finding_of_former(const FormerFinding& former) {
  const auto& anchor = former.anchor;
  const auto& text = anchor.text.value();
  Finding finding{
      {.id = anchor.id, .tool = anchor.tool, .rule = anchor.rule, .title = anchor.title, .severity = former.severity}};
  finding.key = Digest().add(anchor.id).add(text.id());
  finding.place = {anchor.path, true, LineIndex(text, {}).position(anchor.range.begin).line + 1, text, anchor.range};
  finding.about = std::make_shared<FindingFiles>(FindingFiles{{anchor.path}});
  if (!former.url.empty()) finding.rule_info = std::make_shared<RuleInfo>(RuleInfo{.url = former.url});
  return finding;
}

}  // namespace

std::shared_ptr<const Catalog> findings_fixed_by_hand(const FindingsSnapshot& before, const FindingsSnapshot& now,
                                                      const RepoState& state, const Catalog* earlier) {
  HandFixCollector collector(&before, *now.catalog(), state);
  const auto& previous = *before.catalog();
  for (FindingIndex i = 0; now.catalog() != before.catalog() && i < previous.findings.size(); ++i) {
    const auto& finding = previous.findings[i];
    const bool was_shown = before.statuses()[i] == Status::open || before.statuses()[i] == Status::stale;
    if (was_shown && collector.has_gone_by_hand(finding, previous)) collector.add(finding, previous);
  }
  if (earlier != nullptr) {
    for (const auto& finding : earlier->findings) {
      if (collector.has_gone_by_hand(finding, *earlier)) collector.add(finding, *earlier);
    }
  }
  return std::move(collector).finish();
}

std::shared_ptr<const Catalog> findings_fixed_by_hand_before_start(const Catalog& current, const RepoState& state,
                                                                   const std::string& only_id) {
  HandFixCollector collector(nullptr, current, state);
  for (const auto& former : former_findings(state)) {
    if (!only_id.empty() && former.anchor.id != only_id) continue;
    const auto report = std::ranges::find(current.reports, former.source, &ReportInfo::source);
    if (report == current.reports.end() || current.find(former.anchor.id)) continue;
    auto finding = finding_of_former(former);
    finding.report = static_cast<std::uint32_t>(report - current.reports.begin());
    if (collector.has_gone_by_hand(finding, current)) collector.add(finding, current);
  }
  return std::move(collector).finish();
}

}  // namespace fixwright
