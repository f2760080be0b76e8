#include "core/uncommitted/seen_changes.hpp"

#include <algorithm>

#include "core/gate/changed_lines.hpp"
#include "core/identity/quoted_names.hpp"

namespace fixwright {

std::optional<SeenChanges::Difference> SeenChanges::compare_with_head(const ReportInfo& report, const std::string& path,
                                                                      const Text& seen) {
  const auto& head = state_.head_text(path);
  if (head == seen) return std::nullopt;
  // Otherwise the report saw another commit, and its fixes are simply rebased onto HEAD.
  const bool saw_working_file = state_.disk_text(path) == seen || report.uncommitted_texts.contains(seen.id());
  if (!saw_working_file) return std::nullopt;
  Difference difference{applied_fixes_.committed_change(path, seen)};
  if (!head) return difference;
  difference.to_head = cautious_diff(difference.our_commits.apply(), *head, Granularity::lines);
  if (difference.to_head->empty()) return std::nullopt;
  return difference;
}

SeenChanges::Difference* SeenChanges::find(const Finding& finding, const std::string& path, const Text& seen) {
  const auto [entry, is_new] = differences_.try_emplace({seen.view().data(), finding.report, path});
  if (is_new) entry->second = compare_with_head(catalog_.reports[finding.report], path, seen);
  return entry->second ? &*entry->second : nullptr;
}

bool SeenChanges::exist_for(const Finding& finding, const Option& option) {
  if (finding.place.resolved && find(finding, finding.place.path, finding.place.text) != nullptr) return true;
  return std::ranges::any_of(option.fix, [&](const FileFix& fix) {
    return fix.action() != Action::create && find(finding, fix.path(), fix.baseline()) != nullptr;
  });
}

bool SeenChanges::remain_for(const Finding& finding) const {
  return std::ranges::any_of(finding.files(), [&](const std::string& path) { return has_changes_now(path); });
}

bool SeenChanges::is_on_uncommitted_line(const Finding& finding) {
  const auto& place = finding.place;
  const auto* difference = place.resolved ? find(finding, place.path, place.text) : nullptr;
  if (difference == nullptr || !has_changes_now(place.path)) return false;
  if (!difference->to_head) return true;
  const auto begin = difference->our_commits.follow(place.range).begin;
  return place.line > 0 && replaces_text_in(*difference->to_head, {begin, begin});
}

bool SeenChanges::edits_uncommitted_lines(const Finding& finding, const FileFix& fix) {
  const auto& path = fix.path();
  auto* difference = fix.action() == Action::create ? nullptr : find(finding, path, fix.baseline());
  if (difference == nullptr || !has_changes_now(path)) return false;
  const auto& head = state_.head_text(path);
  const auto at_head = applied_fixes_.tracker().place(fix, head, Layer::head);
  // A conflict is with one of our own commits, and the run explains that.
  if (!head || !at_head.fits()) return at_head.kind != Placement::Kind::conflict;

  // The edit fits HEAD, but it may be too close to the changes that the report saw to be made in both texts.
  if (state_.disk_text(path) != fix.baseline()) return false;
  if (!difference->from_head) difference->from_head = cautious_diff(*head, fix.baseline(), Granularity::lines);
  return !at_head.change.rebase(*difference->from_head, fix.baseline());
}

bool SeenChanges::needs_uncommitted_lines(const Finding& finding, const Option& option) {
  return is_on_uncommitted_line(finding) ||
         std::ranges::any_of(option.fix, [&](const FileFix& fix) { return edits_uncommitted_lines(finding, fix); });
}

bool SeenChanges::touch_quoted_name(const Finding& finding) {
  auto* difference = finding.place.resolved ? find(finding, finding.place.path, finding.place.text) : nullptr;
  if (difference == nullptr || !difference->to_head) return false;
  if (!difference->changed_names) {
    auto& names = difference->changed_names.emplace();
    for (const auto& part : difference->to_head->parts()) {
      add_names(difference->to_head->base().view(part.range), names);
      add_names(part.text, names);
    }
  }
  const auto message = finding.title + '\n' + finding.description;
  const auto& changed = *difference->changed_names;
  return std::ranges::any_of(quoted_names(message), [&](const std::string& name) { return changed.contains(name); });
}

}  // namespace fixwright
