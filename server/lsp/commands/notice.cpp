#include "server/lsp/commands/notice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/tracking/place_follower.hpp"
#include "server/lsp/findings/editor_model.hpp"
#include "server/lsp/hints.hpp"

namespace fixwright::lsp {
namespace {

/// Returns null for a finding that no scan lists any more, as after an undo.
const Finding* finding_of(const EditorModel& model, const Outcome& outcome) {
  const auto* snapshot = model.snapshot_with(outcome.id);
  const auto index = snapshot != nullptr ? snapshot->catalog()->find(outcome.id) : std::nullopt;
  return index ? &snapshot->catalog()->findings[*index] : nullptr;
}

const std::string& label_in(const EditorModel& model, const Outcome& outcome) {
  const auto* finding = finding_of(model, outcome);
  return finding != nullptr ? label_of(*finding) : outcome.id;
}

/// Returns text such as " (src/a.c:12)", with the line that the finding has on disk, or nothing if it names no file.
std::string place_note(const EditorModel& model, const Outcome& outcome) {
  const auto* finding = finding_of(model, outcome);
  if (finding == nullptr || finding->place.path.empty()) return {};
  const auto& place = finding->place;
  const auto disk = place.resolved ? model.snapshot->disk_text(place.path) : std::nullopt;
  return fmt::format(" ({})", place.where(PlaceFollower(disk.value_or(place.text)).line_of(place)));
}

/// Returns why a finding was not fixed. A failed command's output is left out, because the notice has a button for it.
std::string short_reason(const Outcome& outcome) {
  const auto& refusal = *outcome.refusal;
  const auto text = refusal.log.empty() ? refusal.message(render) : render(refusal.cause, refusal.next);
  // A reason may list one item on each line, and a notice has only one line.
  const auto reason = shortened(one_line(replace_all(replace_all(trim(text), ":\n", ": "), "\n", "; ")), 300);
  return reason.ends_with('.') || reason.ends_with("…") ? reason : reason + '.';
}

/// Describes the most common reason for skipping a finding. Expected reasons, such as "already fixed", are described
/// only with `include_expected`.
std::string describe_skipped(const Summary& summary, const EditorModel& model, bool include_expected) {
  const auto is_unexpected = [](const Outcome& outcome) {
    const auto code = outcome.refusal->code;
    return code != Code::already_fixed && code != Code::dismissed && code != Code::not_selected;
  };
  const auto groups = summary.by_reason(&Outcome::skipped);
  const auto commonest = std::ranges::max_element(
      groups, {}, [&](const auto& group) { return std::pair(is_unexpected(*group[0]), group.size()); });
  if (commonest == groups.end() || (!include_expected && !is_unexpected(*commonest->front()))) return {};
  const auto& first = *commonest->front();
  return fmt::format(
      "{} skipped: {}",
      commonest->size() == 1 ? label_in(model, first) + " was" : fmt::format("{} were", commonest->size()),
      short_reason(first));
}

std::string describe_fixed(const Summary& summary, const EditorModel& model) {
  const auto& first = *std::ranges::find_if(summary.outcomes, &Outcome::fixed);
  const auto count = summary.count(&Outcome::fixed);
  const auto* verb = summary.undoes ? "Undid" : "Fixed";
  const auto in_place = summary.count(&Outcome::fixed_in_place);
  const auto reason = fmt::format(": only your uncommitted work has {}", in_place == 1 ? "it" : "them");
  const auto why = in_place == 0 || summary.undoes ? "" : reason;
  if (summary.commits.empty()) {
    return fmt::format("{} {}, with no commit{}.", verb,
                       count == 1 ? label_in(model, first) : counted(count, "finding"), why);
  }
  if (in_place > 0) {
    return fmt::format("{} {} in {}, and {} with no commit{}.", verb, counted(count - in_place, "finding"),
                       counted(summary.commits.size(), "commit"), in_place, why);
  }
  if (count == 1) return fmt::format("{} {} in commit {:.7}.", verb, label_in(model, first), first.commit);
  return fmt::format("{} {} in {}.", verb, counted(count, "finding"), counted(summary.commits.size(), "commit"));
}

/// A failure is only a warning if the run also achieved something, or if the editor declined the edit.
protocol::MessageType failure_type(Code code, bool partly_succeeded) {
  if (code == Code::cancelled) return protocol::MessageType::info;
  if (partly_succeeded || code == Code::edit_declined) return protocol::MessageType::warning;
  return protocol::MessageType::error;
}

}  // namespace

Notice notice_for(const Summary& summary, const EditorModel& model, const std::set<std::string>& unsaved) {
  Notice notice;
  Strings parts;
  if (summary.count(&Outcome::fixed) > 0) parts.push_back(describe_fixed(summary, model));
  const auto proved = static_cast<std::size_t>(std::ranges::count(summary.outcomes, Proof::rescan, &Outcome::proof));
  if (proved > 0) {
    const bool all_proved = proved == summary.count(&Outcome::fixed);
    parts.push_back(all_proved ? "Proved by a rescan." : fmt::format("A rescan proved {}.", proved));
  }
  std::string note;
  for (const auto& outcome : summary.outcomes) {
    if (!outcome.fixed()) continue;
    if (!summary.undoes) notice.undoable.push_back(outcome.id);
    if (note.empty() && !outcome.warnings.empty()) note = outcome.warnings[0];
    if (note.empty() && outcome.validation == Validation::skipped) note = outcome.validation_note;
  }
  if (!note.empty()) parts.push_back(fmt::format("Note: {}.", note));
  if (std::ranges::any_of(summary.outcomes, [](const Outcome& each) { return each.fixed() && each.rewritten_by_hook; }))
    parts.emplace_back("A commit hook made further changes, and they are committed too.");
  // A fix in place is an edit like any other, so users know that it waits for a save.
  if (!unsaved.empty() && summary.count(&Outcome::fixed_in_place) < summary.count(&Outcome::fixed)) {
    parts.push_back(fmt::format("Save {} to write the change to disk.",
                                unsaved.size() == 1 ? *unsaved.begin() : counted(unsaved.size(), "file")));
  }

  const auto failed = std::ranges::find_if(summary.outcomes, &Outcome::failed);
  if (failed != summary.outcomes.end()) {
    const auto others = summary.count(&Outcome::failed) - 1;
    const auto code = failed->refusal->code;
    notice.type = failure_type(code, !parts.empty());
    notice.log = failed->refusal->log;
    parts.push_back(fmt::format(
        "{}{} not {}{}: {}", label_in(model, *failed), others > 0 ? fmt::format(" and {} more were", others) : " was",
        summary.undoes ? "undone" : "fixed", place_note(model, *failed), short_reason(*failed)));
  } else if (const auto skipped = describe_skipped(summary, model, parts.empty()); !skipped.empty()) {
    parts.push_back(parts.empty() ? "Nothing was fixed. " + skipped : skipped);
  }
  notice.message = parts.empty() ? "There is nothing to fix." : join(parts, " ");
  return notice;
}

}  // namespace fixwright::lsp
