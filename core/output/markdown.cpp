#include "core/output/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/base/unicode.hpp"

namespace fixwright {

std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (contains("\\`*_[]<>|#!&~$", {&c, 1})) escaped += '\\';
    escaped += c;
    // A zero-width space keeps a report from making the pull request mention people.
    if (c == '@') escaped += "\u200B";
  }
  return escaped;
}

std::string summary_markdown(const Summary& summary, HintRenderer render_hint) {
  constexpr std::size_t max_rows = 200;  // Forges limit a pull request's text.
  const auto cell = [](std::string_view text) { return markdown_escaped(shortened(one_line(text), 160)); };
  const auto fixed = summary.count(&Outcome::fixed);
  const bool undoing = summary.undoes;
  const auto title = undoing ? "Undo " + counted(fixed, "fix", "fixes") : "Fix " + counted(fixed, "finding");
  auto how = summary.dry_run ? "in a dry run" : "in " + counted(summary.commits.size(), "commit");
  if (const auto in_place = summary.count(&Outcome::fixed_in_place); in_place > 0 && !summary.dry_run)
    how += fmt::format(" ({} in uncommitted work, with no commit)", in_place);
  auto text = fmt::format("## {}\n\n{} {} {}, {} failed, {} skipped.\n", title, fixed, undoing ? "undone" : "fixed",
                          how, summary.count(&Outcome::failed), summary.count(&Outcome::skipped));
  if (fixed > 0) {
    text +=
        "\n### Fixed\n\n| Finding | Problem | Option | Files | Commit | Proof | Checks "
        "|\n|---|---|---|---|---|---|---|\n";
  }
  std::size_t rows = 0;
  for (const auto& outcome : summary.outcomes) {
    if (!outcome.fixed()) continue;
    ++rows;
    if (rows > max_rows) continue;
    text += fmt::format("| {} | {} | {} | {} | {:.12} | {} | {}{} |\n", cell(outcome.id), cell(outcome.title),
                        outcome.option, cell(join(outcome.files, ", ")), outcome.commit, name(outcome.proof),
                        name(outcome.validation),
                        outcome.warnings.empty() ? "" : "; " + cell(join(outcome.warnings, "; ")));
  }
  if (rows > max_rows) text += fmt::format("\nAnd {} more.\n", rows - max_rows);
  for (const auto& [heading, kind] : {std::pair("Failed", &Outcome::failed), std::pair("Skipped", &Outcome::skipped)}) {
    const auto groups = summary.by_reason(kind);
    if (!groups.empty()) text += fmt::format("\n### {}\n\n| Findings | Code | Reason |\n|---|---|---|\n", heading);
    for (const auto& group : std::span(groups).first(std::min(groups.size(), max_rows / 4))) {
      const auto& refusal = *group[0]->refusal;
      text += fmt::format("| {}{} | {} | {} |\n", cell(group[0]->id),
                          group.size() > 1 ? fmt::format(" and {} more", group.size() - 1) : "", name(refusal.code),
                          cell(refusal.message(render_hint)));
    }
    if (groups.size() > max_rows / 4)
      text += fmt::format("\nAnd {}.\n", counted(groups.size() - max_rows / 4, "other reason"));
  }
  return text;
}

}  // namespace fixwright
