#include "core/run/commit/commit_message.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/unicode.hpp"
#include "core/git/message_lines.hpp"
#include "core/reports/markdown/markdown_blocks.hpp"
#include "core/run/commit/sanitize_message.hpp"

namespace fixwright {
namespace {

constexpr std::size_t usual_width = 72;
constexpr std::size_t max_rows = 10;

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

/// Returns a review's description as paragraphs. The commit shows the code and names the title and the place, so code
/// blocks, headings and labels of the place are left out.
std::string prose_of(const Target& target) {
  static const RE2 repeated(R"((?i)^\PL*(?:location|file|path|lines?|severity|priority) *:)");
  constexpr std::size_t max_size = 2000;
  std::string text;
  for (const auto& block : markdown_blocks(target.description())) {
    auto lines = block.lines;
    std::erase_if(lines, [](const std::string& line) { return RE2::PartialMatch(line, repeated); });
    const auto words = join(lines, " ");
    const bool is_title = block.kind == MarkdownBlock::Kind::heading && contains(words, target.title());
    if (!is_title && text.size() < max_size) text += paragraph(words);
  }
  return text;
}

using Fixes = std::vector<const TaskResult*>;

std::string body_for_one(const TaskResult& fix) {
  const auto& target = fix.targets[0];
  const auto& finding = *target.finding;
  const auto place = finding.place.where();
  auto body = paragraph(fmt::format("Found by {}{}{}{} ({}): {}", finding.tool,
                                    finding.rule.empty() ? "" : " as " + finding.rule.str(),
                                    place.empty() ? "" : " in ", place, name(finding.severity), target.title()));
  if (target.description() != target.title())
    body += finding.review && finding.tool == "review" ? prose_of(target) : paragraph(target.description());
  const auto* option = target.option;
  if (option == nullptr) return body + paragraph("Fixed by hand.");
  // To a fixer the option is an instruction, which does not say what was changed.
  if (fix.task->fixer() != nullptr) return body;
  return body + paragraph(fmt::format("Fixed with option {}: {}{} {}", option->letter, option->label,
                                      option->label.ends_with('.') ? "" : ".", option->description));
}

/// Returns a row for each of the most frequent rules.
std::string summary_by_rule(const Targets& targets) {
  std::map<std::string, Targets> by_rule;
  for (const auto& target : targets)
    by_rule[std::string(trim(target.finding->tool.str() + ' ' + target.finding->rule.str()))].push_back(target);
  std::vector<std::pair<std::string, Targets>> rules(by_rule.begin(), by_rule.end());
  std::ranges::stable_sort(rules, std::greater(), [](const auto& rule) { return rule.second.size(); });
  std::string rows;
  auto unlisted = targets.size();
  for (const auto& [rule, group] : std::span(rules).first(std::min(rules.size(), max_rows))) {
    std::set<std::string> files;
    for (const auto& target : group) files.insert(target.finding->place.path);
    rows += wrapped(fmt::format("{}: {} in {}{}: {}", rule, counted(group.size(), "finding"),
                                files.size() == 1 ? *files.begin() : counted(files.size(), "file"),
                                group.size() == 1 ? "" : ", such as", shortened(group[0].title(), usual_width)),
                    "- ");
    unlisted -= group.size();
  }
  if (unlisted > 0) rows += fmt::format("- and {} of other rules\n", counted(unlisted, "finding"));
  return rows;
}

/// Lists a few findings one by one, and many by their rules. The trailers name each of them in any case.
std::string finding_list(const Targets& targets) {
  if (targets.size() > max_rows) return summary_by_rule(targets) + '\n';
  std::string rows;
  for (const auto& target : targets) {
    const auto& finding = *target.finding;
    rows += wrapped(
        fmt::format("{} {} ({})", finding.place.where(), shortened(target.title(), usual_width), finding.id), "- ");
  }
  return rows + '\n';
}

/// All of the undone fixes were made in one commit, if in any.
std::string undo_paragraph(const Fixes& fixes) {
  const auto& undo = *fixes[0]->task->undo();
  const auto& commit = undo.entry->commit;
  const auto what = fixes.size() == 1 ? "the fix for " + undo.finding->id : fmt::format("{} fixes", fixes.size());
  return paragraph(fmt::format("Revert {}{}.", what, commit.empty() ? "" : ", made in commit " + commit));
}

std::string findings_paragraphs(const Fixes& fixes) {
  if (fixes[0]->task->undo() != nullptr) return undo_paragraph(fixes);
  Targets settled;
  for (const auto* fix : fixes) std::ranges::copy(fix->targets, std::back_inserter(settled));
  if (described_findings(fixes).size() > 1) return finding_list(settled);
  if (settled.size() <= 1) return body_for_one(*fixes[0]);
  return body_for_one(*fixes[0]) + "The same edit also fixes these findings:\n\n" +
         finding_list({settled.begin() + 1, settled.end()});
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
    if (!contains(lower(subject), lower(words))) text += paragraph("The fixer's summary: " + summary);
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
  const auto tools = join({sources.begin(), sources.end()}, " and ");
  if (!unproved.empty()) {
    return paragraph(fmt::format("Not proved by a rescan: {}. A rescan with {} no longer reports the rest.",
                                 join(unproved, ", "), tools));
  }
  return paragraph(fmt::format("Proved by a rescan with {}, which no longer reports {}.", tools,
                               targets.size() == 1 ? "it" : "them"));
}

}  // namespace

std::string hook_rewrite_paragraph(const Strings& paths) {
  const auto files = paths.size() > max_rows ? counted(paths.size(), "file") : join(paths, ", ");
  return sanitize_message(paragraph(fmt::format("A commit hook made further changes to {}.", files)));
}

std::string commit_message(const Fixes& fixes, const SubjectStyle& style, std::string_view signer) {
  const auto targets = described_findings(fixes);
  const auto& fixup_subject = fixes[0]->task->fixup_subject;
  const auto subject = fixup_subject.empty() ? commit_subject(fixes, style) : fixup_subject;
  // The whole body is sanitized again, since cutting a word or joining two paragraphs can form a directive.
  const auto body =
      sanitize_message(findings_paragraphs(fixes) + fixer_paragraphs(fixes, subject) + proof_paragraph(fixes, targets));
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
