#include "core/uncommitted/origins.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/gate/base_scans.hpp"
#include "core/run/schedule/schedule.hpp"
#include "core/uncommitted/seen_changes.hpp"
#include "core/uncommitted/source_inputs.hpp"

namespace fixwright {
namespace {

/// One finding with one of its options, while its origin is being worked out.
struct Case {
  FindingIndex finding;
  const Option* option;
  bool is_in_doubt = false;  ///< The report saw something that differs from HEAD.
  Origin origin = Origin::head;
};

class OriginFinder {
public:
  OriginFinder(const RepoState& state, const Catalog& catalog, BaseCheckout& checkout, WithoutScan without_scan)
      : state_(state), catalog_(catalog), checkout_(checkout), without_scan_(without_scan) {}

  std::vector<Origin> find(std::span<const Choice> choices) {
    cases_.reserve(choices.size());
    for (const auto& choice : choices) add_case(choice.finding, choice.option);
    std::vector<Origin> origins(choices.size(), Origin::head);
    if (std::ranges::none_of(cases_, &Case::is_in_doubt)) return origins;

    add_findings_that_share_fixes();
    for (const auto& [source, positions] : questions_) ask(*source, positions);
    while (pass_on_origins(choices.size())) {
    }
    for (std::size_t i = 0; i < origins.size(); ++i) origins[i] = cases_[i].origin;
    return origins;
  }

private:
  using Positions = std::vector<std::size_t>;

  const Finding& finding_of(const Case& each) const { return catalog_.findings[each.finding]; }

  bool has_changed_inputs(const Source& source) {
    const auto [known, is_new] = has_changed_inputs_.try_emplace(&source);
    if (is_new) {
      known->second = std::ranges::any_of(state_.uncommitted_files(),
                                          [&](const std::string& path) { return affects_other_files(source, path); });
    }
    return known->second;
  }

  /// The uncommitted changes that a stored scan saw may have been taken back since.
  bool saw_changed_inputs(const Source& source, std::size_t report) {
    const auto [known, is_new] = saw_changed_inputs_.try_emplace(report);
    if (is_new) {
      known->second = std::ranges::any_of(catalog_.reports[report].uncommitted_files,
                                          [&](const std::string& path) { return affects_other_files(source, path); });
    }
    return known->second;
  }

  /// Applies the rules that need no tool, and notes what to ask a source.
  void add_case(FindingIndex index, const Option* option) {
    auto& added = cases_.emplace_back(Case{index, option});
    if (option == nullptr) return;
    const auto& finding = catalog_.findings[index];
    const auto* source = finding.place.resolved ? source_to_ask(state_.workspace().config, catalog_, finding) : nullptr;
    const bool depends_on_changes =
        source != nullptr && (has_changed_inputs(*source) || saw_changed_inputs(*source, finding.report));
    added.is_in_doubt = seen_changes_.exist_for(finding, *option) || depends_on_changes;
    if (!added.is_in_doubt) return;
    if (seen_changes_.needs_uncommitted_lines(finding, *option)) {
      added.origin = Origin::uncommitted;
    } else if (source != nullptr && !state_.head().commit.empty()) {
      questions_[source].push_back(cases_.size() - 1);
    } else {
      guess(added);
    }
  }

  /// A fix may resolve a finding that was not chosen, and HEAD may lack just that one.
  void add_findings_that_share_fixes() {
    std::set<std::uint64_t> fixes;
    std::vector<bool> is_chosen(catalog_.findings.size());
    for (const auto& each : cases_) {
      is_chosen[each.finding] = true;
      if (each.is_in_doubt && !each.option->fix.empty()) fixes.insert(digest_of(each.option->fix));
    }
    for (FindingIndex index = 0; index < is_chosen.size(); ++index) {
      if (is_chosen[index]) continue;
      for (const auto& option : catalog_.findings[index].options) {
        if (!option.fix.empty() && fixes.contains(digest_of(option.fix))) add_case(index, &option);
      }
    }
  }

  void guess(Case& each) {
    const auto& finding = finding_of(each);
    if (!seen_changes_.touch_quoted_name(finding)) return;
    each.origin = seen_changes_.remain_for(finding) ? Origin::uncommitted : Origin::gone;
  }

  /// Returns nothing if there is no usable scan.
  std::optional<FindingAnchors> findings_at_head(const Source& source, const std::set<std::string>& files) {
    try {
      if (!head_scans_) head_scans_.emplace(state_, state_.head().commit, checkout_);
      if (without_scan_ == WithoutScan::scan) return head_scans_->of(source, files).findings;
      if (auto scan = head_scans_->cached(source, files)) return std::move(scan->findings);
    } catch (const Error& error) {
      if (checkout_.stop().stop_requested()) throw;
      const std::string_view message = error.what();
      state_.workspace().warn(
          fmt::format("`{}` could not scan HEAD, so findings are matched with the committed code by their messages: {}",
                      source.name, message.substr(0, message.find('\n'))));
    }
    return std::nullopt;
  }

  /// Returns, for each finding in `files` that HEAD has too, its anchor among `at_head`.
  std::unordered_map<FindingIndex, const FindingAnchor*> pair_with(const FindingAnchors& at_head,
                                                                   const std::set<std::string>& files,
                                                                   std::size_t report) const {
    // All of the report's findings take part, or one could be paired with the anchor of an identical one.
    FindingIndexes indexes;
    FindingAnchors current;
    for (FindingIndex index = 0; index < catalog_.findings.size(); ++index) {
      const auto& finding = catalog_.findings[index];
      if (finding.report != report || !files.contains(finding.place.path)) continue;
      indexes.push_back(index);
      current.push_back(comparable_anchor(finding, state_.root()));
    }
    std::unordered_map<FindingIndex, const FindingAnchor*> partners;
    for (const auto& pair : match(at_head, current).kept) partners[indexes[pair.after]] = &at_head[pair.before];
    return partners;
  }

  bool has_same_fix(const Case& each, const FindingAnchor& at_head) {
    // A saved report may be in a format with fixes while its source prints one without.
    const bool is_saved = catalog_.reports[finding_of(each).report].source.empty();
    if (each.option->fix.empty() || (is_saved && at_head.fixes.empty())) return true;
    std::map<std::string, Change> edits;
    for (const auto& fix : each.option->fix) {
      const auto placed = applied_fixes_.tracker().place(fix, state_.head_text(fix.path()), Layer::head);
      if (!placed.fits()) return true;  // The run will refuse it, and say why.
      if (fix.action() == Action::edit) edits[fix.path()] = placed.change;
    }
    return std::ranges::count(at_head.fixes, digest_of_edits(edits)) > 0;
  }

  /// A source that prints a saved report says nothing about HEAD, whether or not its lines happen to fit there. Testing
  /// for that takes scans, so it is done only on a `sign`: an anchor that makes the source's answer doubtful.
  bool repeats_saved_report(const Source& source, const FindingAnchor* sign) {
    if (sign == nullptr || without_scan_ != WithoutScan::scan) return false;
    const auto [known, is_new] = ignores_checkout_.try_emplace(&source);
    if (is_new) known->second = head_scans_.value().ignores_checkout(source, *sign);
    return known->second;
  }

  /// `partner` is the finding's anchor at HEAD. `namesake` is any anchor there with the same message.
  void decide(Case& each, const Source& source, const FindingAnchor* partner, const FindingAnchor* namesake) {
    const auto& finding = finding_of(each);
    const bool is_at_head = partner != nullptr && has_same_fix(each, *partner);
    if (is_at_head && !seen_changes_.touch_quoted_name(finding)) return;
    if (repeats_saved_report(source, namesake)) {
      guess(each);
      return;
    }
    if (is_at_head) return;
    each.origin = seen_changes_.remain_for(finding) || has_changed_inputs(source) ? Origin::uncommitted : Origin::gone;
  }

  void ask(const Source& source, const Positions& positions) {
    std::set<std::string> files;
    for (const auto position : positions) files.insert(finding_of(cases_[position]).place.path);
    const auto at_head = findings_at_head(source, files);
    if (!at_head) {
      if (without_scan_ == WithoutScan::assume_head) return;
      for (const auto position : positions) guess(cases_[position]);
      return;
    }
    std::map<std::size_t, std::unordered_map<FindingIndex, const FindingAnchor*>> partners_by_report;
    std::unordered_map<std::string, const FindingAnchor*> by_words;
    for (const auto& anchor : *at_head) by_words.try_emplace(anchor.words(), &anchor);
    for (const auto position : positions) {
      auto& each = cases_[position];
      const auto& finding = finding_of(each);
      const auto [partners, is_new] = partners_by_report.try_emplace(finding.report);
      if (is_new) partners->second = pair_with(*at_head, files, finding.report);
      decide(each, source, partners->second[each.finding], by_words[FindingAnchor::of(finding).words()]);
    }
  }

  /// Passes each origin other than HEAD on to the cases with the same fix, and to the dependent choices. The first
  /// `chosen` cases are the choices. Returns whether any origin has changed.
  bool pass_on_origins(std::size_t chosen) {
    std::unordered_map<std::uint64_t, Origin> by_fix;
    std::vector<bool> is_fixed_in_place(catalog_.findings.size());
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      const auto& each = cases_[i];
      if (each.origin == Origin::head) continue;
      if (!each.option->fix.empty()) by_fix.try_emplace(digest_of(each.option->fix), each.origin);
      if (i < chosen && each.origin == Origin::uncommitted) is_fixed_in_place[each.finding] = true;
    }
    bool has_changed = false;
    for (auto& each : cases_) {
      if (each.origin != Origin::head || each.option == nullptr) continue;
      if (const auto shared = by_fix.find(digest_of(each.option->fix)); shared != by_fix.end())
        each.origin = shared->second;
      if (std::ranges::any_of(catalog_.plan.slots[each.finding].dependencies,
                              [&](FindingIndex needed) -> bool { return is_fixed_in_place[needed]; })) {
        each.origin = Origin::uncommitted;
      }
      has_changed = has_changed || each.origin != Origin::head;
    }
    return has_changed;
  }

  const RepoState& state_;
  const Catalog& catalog_;
  BaseCheckout& checkout_;
  WithoutScan without_scan_;
  AppliedFixes applied_fixes_{state_, catalog_.findings};
  SeenChanges seen_changes_{state_, catalog_, applied_fixes_};
  std::optional<BaseScans> head_scans_;
  std::vector<Case> cases_;
  std::map<const Source*, Positions> questions_;  ///< The cases that each source is to be asked about.
  std::map<const Source*, bool> has_changed_inputs_;
  std::map<std::size_t, bool> saw_changed_inputs_;  ///< The key is the report.
  std::map<const Source*, bool> ignores_checkout_;
};

}  // namespace

std::vector<Origin> origins_of(const RepoState& state, const Catalog& catalog, std::span<const Choice> choices,
                               BaseCheckout& checkout, WithoutScan without_scan) {
  return OriginFinder(state, catalog, checkout, without_scan).find(choices);
}

}  // namespace fixwright
