#include "core/run/commit/commit_message.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/unicode.hpp"
#include "core/git/message_lines.hpp"
#include "core/run/commit/sanitize_message.hpp"

namespace fixwright {
namespace {

constexpr std::size_t usual_width = 72;

/// Returns where to break the first line of `text`. A word is cut only if it would pass 80 columns with an indent and a
/// quote mark.
std::size_t line_end(std::string_view text) {
  constexpr std::size_t longest_word = 76;
  if (text.size() <= usual_width) return text.size();
  if (const auto space = text.rfind(' ', usual_width); space != std::string_view::npos) return space;
  if (const auto word = std::min(text.find(' '), text.size()); word <= longest_word) return word;
  if (const auto slash = text.rfind('/', usual_width); slash != std::string_view::npos && slash > usual_width / 2)
    return slash + 1;
  std::size_t end = 0;
  while (end < usual_width) end += first_code_point(text.substr(end)).bytes;
  return end;
}

/// Sanitizes and wraps `words`. The first line starts with `bullet`, and the others with as many spaces.
std::string wrapped(std::string_view words, std::string bullet = {}) {
  constexpr std::size_t max_size = 1000;
  const auto flat = sanitize_message(shortened(one_line(words), max_size));
  std::string text;
  for (std::string_view rest = flat; !rest.empty();) {
    const auto line = rest.substr(0, line_end(rest));
    text += fmt::format("{}{}{}\n", bullet, is_special_line(line) ? "> " : "", line);
    rest = trim(rest.substr(line.size()));
    bullet.assign(bullet.size(), ' ');
  }
  return text;
}

std::string paragraph(std::string_view words) {
  const auto text = wrapped(words);
  return text.empty() ? text : text + '\n';
}

using Fixes = std::vector<const TaskResult*>;

std::string body_for_one(const TaskResult& fix) {
  if (const auto* undo = fix.task->undo()) {
    const auto& commit = undo->entry->commit;
    return paragraph(fmt::format("Take back the fix for {}{}.", undo->finding->id,
                                 commit.empty() ? "" : ", made in commit " + commit));
  }
  const auto& target = fix.targets[0];
  const auto& finding = *target.finding;
  const auto place = finding.place.where();
  auto body = paragraph(fmt::format("Found by {}{}{}{} ({}): {}", finding.tool,
                                    finding.rule.empty() ? "" : " as " + finding.rule, place.empty() ? "" : " in ",
                                    place, name(finding.severity), target.title()));
  if (target.description() != target.title()) body += paragraph(target.description());
  const auto* option = target.option;
  if (option == nullptr) return body + paragraph("Fixed by hand.");
  // To a fixer the option is an instruction, which does not say what was changed.
  if (fix.task->fixer() != nullptr) return body;
  return body + paragraph(fmt::format("Fixed with option {}: {}{} {}", option->letter, option->label,
                                      option->label.ends_with('.') ? "" : ".", option->description));
}

std::string body_for_many(const Targets& targets) {
  constexpr std::size_t max_listed = 100;
  std::string body;
  for (const auto& target : std::span(targets).first(std::min(targets.size(), max_listed))) {
    const auto& finding = *target.finding;
    body += wrapped(
        fmt::format("{} {} ({})", finding.place.where(), shortened(target.title(), usual_width), finding.id), "- ");
  }
  if (targets.size() > max_listed) body += fmt::format("- and {} more\n", targets.size() - max_listed);
  return body + '\n';
}

/// Returns text such as "a.py (+2 -1)", with the numbers of added and removed lines.
std::string changed_file(const FileFix& part) {
  if (part.action() == Action::remove) return part.path() + " (deleted)";
  if (part.action() == Action::create) return part.path() + " (new)";
  const auto diff = unified_diff({{part.path(), part.on_baseline()}});
  const auto first_hunk = diff.find("\n@@");
  if (first_hunk == std::string::npos) return part.path();
  const auto lines = split(std::string_view(diff).substr(first_hunk), '\n');
  const auto count = [&](char sign) {
    return std::ranges::count_if(lines, [sign](std::string_view line) { return line.starts_with(sign); });
  };
  return fmt::format("{} (+{} -{})", part.path(), count('+'), count('-'));
}

/// Says what fixers have changed. A fixer's summary is given only if `subject` does not hold all of it.
std::string fixer_paragraphs(const Fixes& fixes, const std::string& subject) {
  constexpr std::size_t max_described = 20;
  Fixes by_fixers;
  std::ranges::copy_if(fixes, std::back_inserter(by_fixers),
                       [](const TaskResult* fix) { return fix->task->fixer() != nullptr; });
  std::string text;
  for (const auto* fix : std::span(by_fixers).first(std::min(by_fixers.size(), max_described))) {
    Strings files;
    for (const auto& part : *fix->final_fix) files.push_back(changed_file(part));
    text += paragraph(
        fmt::format("A fixer changed {}{}.", join(files, ", "), fixes.size() > 1 ? " for " + fix->task->id() : ""));
    const auto summary = fix->fixer_notes ? fix->fixer_notes->summary : "";
    const auto words = summary.substr(0, summary.find_last_not_of('.') + 1);
    if (!contains(lower(subject), lower(words))) text += paragraph("In its own words: " + summary);
  }
  if (by_fixers.size() > max_described)
    text += paragraph(fmt::format("Fixers made {}.", counted(by_fixers.size() - max_described, "more change")));
  return text;
}

/// Says whether a rescan proved the fixes. The result is empty for a tool's own edits, which are never proved.
std::string proof_paragraph(const Fixes& fixes, const Targets& targets) {
  if (std::ranges::none_of(fixes, [](const TaskResult* fix) { return fix->task->needs_proof(); })) return {};
  std::set<std::string> sources;
  Strings unproved;
  for (const auto& target : targets) {
    if (target.proof == Proof::rescan) {
      sources.insert(target.source->name);
    } else {
      unproved.push_back(target.finding->id);
    }
  }
  if (sources.empty()) return paragraph("Not proved by a rescan.");
  std::string which = targets.size() == 1 ? "it" : "them";
  if (!unproved.empty()) which = "them, but for " + join(unproved, ", ") + " (not proved)";
  return paragraph(fmt::format("Proved by a rescan with {}, which no longer reports {}.",
                               join({sources.begin(), sources.end()}, " and "), which));
}

}  // namespace

std::string commit_message(const Fixes& fixes, const SubjectStyle& style, std::string_view signer) {
  const auto targets = described_findings(fixes);
  const auto& fixup_subject = fixes[0]->task->fixup_subject;
  const auto subject = fixup_subject.empty() ? commit_subject(fixes, style) : fixup_subject;
  // The whole body is sanitized again, since cutting a word or joining two paragraphs can form a directive.
  const auto body = sanitize_message((targets.size() <= 1 ? body_for_one(*fixes[0]) : body_for_many(targets)) +
                                     fixer_paragraphs(fixes, subject) + proof_paragraph(fixes, targets));
  auto message = subject + "\n\n" + body;
  // The user's own message is kept as it is written, as git would keep it.
  if (const auto* own = fixes[0]->task->own_fix(); own != nullptr && !trim(own->message).empty())
    message = fmt::format("{}\n\n{}", trim(own->message), proof_paragraph(fixes, targets));
  for (const auto* fix : fixes) {
    if (const auto* undo = fix->task->undo()) {
      for (const auto& finding : undo->entry->findings)
        message += fmt::format("{}: {}\n", undo_trailer, sanitize_message(finding.id));
    }
    for (const auto& target : fix->targets)
      message += fmt::format("{}: {}\n", finding_trailer, sanitize_message(target.finding->id));
  }
  if (!signer.empty()) message += fmt::format("Signed-off-by: {}\n", signer);
  return message;
}

}  // namespace fixwright
