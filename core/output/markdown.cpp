#include "core/output/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

// GitHub refuses a description of more than 65,536 characters. The three tables together stay well below that, which
// leaves room for a text of the user's own.
constexpr std::size_t max_fixed_table_size = 40000;
constexpr std::size_t max_reasons_table_size = 10000;

std::string table_cell(std::string_view text) {
  return markdown_escaped(shortened(one_line(text), 160));
}

std::string fixed_table(const Summary& summary) {
  constexpr std::size_t max_rows = 200;
  const auto fixed = summary.count(&Outcome::fixed);
  if (fixed == 0) return {};
  std::string text =
      "\n### Fixed\n\n| Finding | Problem | Option | Files | Commit | Proof | Checks "
      "|\n|---|---|---|---|---|---|---|\n";
  std::size_t rows = 0;
  for (const auto& outcome : summary.outcomes) {
    if (!outcome.fixed()) continue;
    const auto row = fmt::format("| {} | {} | {} | {} | {:.12} | {} | {}{} |\n", table_cell(outcome.id),
                                 table_cell(outcome.title), outcome.option, table_cell(join(outcome.files, ", ")),
                                 outcome.commit, name(outcome.proof), name(outcome.validation),
                                 outcome.warnings.empty() ? "" : "; " + table_cell(join(outcome.warnings, "; ")));
    if (rows == max_rows || text.size() + row.size() > max_fixed_table_size)
      return text + fmt::format("\nAnd {} more.\n", fixed - rows);
    text += row;
    ++rows;
  }
  return text;
}

std::string reasons_table(std::string_view heading, const std::vector<std::vector<const Outcome*>>& groups,
                          HintRenderer render_hint) {
  constexpr std::size_t max_rows = 50;
  if (groups.empty()) return {};
  auto text = fmt::format("\n### {}\n\n| Findings | Code | Reason |\n|---|---|---|\n", heading);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const auto& group = groups[i];
    const auto& refusal = *group[0]->refusal;
    const auto row = fmt::format("| {}{} | {} | {} |\n", table_cell(group[0]->id),
                                 group.size() > 1 ? fmt::format(" and {} more", group.size() - 1) : "",
                                 name(refusal.code), table_cell(refusal.message(render_hint)));
    if (i == max_rows || text.size() + row.size() > max_reasons_table_size)
      return text + fmt::format("\nAnd {}.\n", counted(groups.size() - i, "other reason"));
    text += row;
  }
  return text;
}

}  // namespace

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
  const auto fixed = summary.count(&Outcome::fixed);
  const bool undoing = summary.undoes;
  const auto title = undoing ? "Undo " + counted(fixed, "fix", "fixes") : "Fix " + counted(fixed, "finding");
  auto how = summary.dry_run ? "in a dry run" : "in " + counted(summary.commits.size(), "commit");
  if (const auto in_place = summary.count(&Outcome::fixed_in_place); in_place > 0 && !summary.dry_run)
    how += fmt::format(" ({} in uncommitted work, with no commit)", in_place);
  return fmt::format("## {}\n\n{} {} {}, {} failed, {} skipped.\n", title, fixed, undoing ? "undone" : "fixed", how,
                     summary.count(&Outcome::failed), summary.count(&Outcome::skipped)) +
         fixed_table(summary) + reasons_table("Failed", summary.by_reason(&Outcome::failed), render_hint) +
         reasons_table("Skipped", summary.by_reason(&Outcome::skipped), render_hint);
}

}  // namespace fixwright
