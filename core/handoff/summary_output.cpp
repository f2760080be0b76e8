#include "core/handoff/summary_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

void write_fixed(JsonWriter& out, const Outcome& outcome) {
  out.field("selected_option", outcome.option)
      .field_or_null("commit_hash", outcome.commit)
      .field("files_changed", outcome.files);
  out.field("validation", name(outcome.validation)).field_if_any("validation_reason", outcome.validation_note);
  if (!outcome.commit.empty()) out.field("revert_command", "git revert " + outcome.commit);
  if (outcome.rewritten_by_hook) out.field("rewritten_by_hook", true);
}

void write_outcome(JsonWriter& out, const Outcome& outcome) {
  out.field("finding_id", outcome.id);
  if (!outcome.refusal) {
    write_fixed(out, outcome);
  } else {
    out.field_if_any("selected_option", outcome.option).field("code", name(outcome.refusal->code));
    out.field(outcome.failed() ? "error" : "reason", outcome.refusal->reason).field_if_any("log", outcome.refusal->log);
  }
  if (outcome.retries > 0) out.field("retry_count", outcome.retries);
  if (!outcome.warnings.empty()) out.field("warnings", outcome.warnings);
  out.field_if_any("diff", outcome.diff);
}

std::string_view batch_level(Severity severity) {
  if (severity <= Severity::high) return "CRITICAL_HIGH";
  return severity == Severity::medium ? "MEDIUM" : "LOW";
}

void write_question(JsonWriter& out, const Finding& finding) {
  constexpr std::size_t max_options = 4;
  out.field("question", fmt::format("{}: {}\nSeverity: {} | How should we fix this?", finding.id, finding.title,
                                    upper(name(finding.severity))));
  out.field("header", finding.id).field("multiSelect", false).key("options").open('[');
  for (const auto& option : std::span(finding.options).first(std::min(finding.options.size(), max_options))) {
    auto description = option.description.empty() ? option.label : option.description;
    if (option.safety != Safety::safe) description += fmt::format(" (safety: {})", name(option.safety));
    out.object([&] { out.field("label", option.heading()).field("description", description); });
  }
  if (finding.options.size() == 1)
    out.object([&] { out.field("label", "Skip").field("description", "Leave it as it is."); });
  out.close(']');
}

}  // namespace

std::string summary_json(const Summary& summary, const std::string& signal) {
  std::set<std::size_t> phases;
  std::size_t selected = 0;
  std::size_t rewritten = 0;
  for (const auto& outcome : summary.outcomes) {
    selected += outcome.option.empty() ? 0 : 1;
    rewritten += outcome.fixed() && outcome.rewritten_by_hook ? 1 : 0;
    if (!outcome.skipped() && outcome.phase > 0) phases.insert(outcome.phase);
  }
  JsonWriter out;
  const auto write_list = [&](std::string_view key, bool (Outcome::*kind)() const) {
    out.key(key).array(summary.outcomes, [&](const Outcome& outcome) {
      if ((outcome.*kind)()) out.object([&] { write_outcome(out, outcome); });
    });
  };
  out.object([&] {
    out.key("execution_summary").object([&] {
      out.field("total_findings", summary.outcomes.size())
          .field("selected_for_fix", selected)
          .field("phases_executed", phases.size());
      write_list("successful_fixes", &Outcome::fixed);
      write_list("failed_fixes", &Outcome::failed);
      write_list("skipped_fixes", &Outcome::skipped);
      out.field("commits_created", summary.commits)
          .field("rewritten_by_hooks", rewritten)
          .field("dry_run", summary.dry_run);
    });
    out.field_if_any("signal", signal);
  });
  return out.finish();
}

std::vector<std::vector<const Outcome*>> by_reason(const Summary& summary, bool (Outcome::*kind)() const) {
  std::vector<std::vector<const Outcome*>> groups;
  std::unordered_map<std::string_view, std::size_t> group_of;
  for (const auto& outcome : summary.outcomes) {
    if (!(outcome.*kind)()) continue;
    const auto group = group_of.try_emplace(outcome.refusal.value().reason, groups.size()).first->second;
    groups.resize(group_of.size());
    groups[group].push_back(&outcome);
  }
  return groups;
}

std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (contains("\\`*_[]<>|#!&~$", {&c, 1})) escaped += '\\';
    escaped += c;
    if (c == '@') escaped += "\u200B";  // Or a report could make the pull request mention people.
  }
  return escaped;
}

std::string summary_markdown(const Summary& summary) {
  constexpr std::size_t max_rows = 200;  // Forges limit a pull request's text.
  const auto cell = [](std::string_view text) { return markdown_escaped(shortened(one_line(text), 160)); };
  const auto fixed = summary.count(&Outcome::fixed);
  const bool undoing = !summary.outcomes.empty() && summary.outcomes[0].option == "undo";
  const auto title = undoing ? "Undo " + counted(fixed, "fix", "fixes") : "Fix " + counted(fixed, "finding");
  const auto how = summary.dry_run ? "in a dry run" : "in " + counted(summary.commits.size(), "commit");
  auto text = fmt::format("## {}\n\n{} {} {}, {} failed, {} skipped.\n", title, fixed, undoing ? "undone" : "fixed",
                          how, summary.count(&Outcome::failed), summary.count(&Outcome::skipped));
  if (fixed > 0)
    text += "\n### Fixed\n\n| Finding | Problem | Option | Files | Commit | Checks |\n|---|---|---|---|---|---|\n";
  std::size_t rows = 0;
  for (const auto& outcome : summary.outcomes) {
    if (!outcome.fixed() || ++rows > max_rows) continue;
    text += fmt::format("| {} | {} | {} | {} | {:.12} | {}{} |\n", cell(outcome.id), cell(outcome.title),
                        outcome.option, cell(join(outcome.files, ", ")), outcome.commit, name(outcome.validation),
                        outcome.warnings.empty() ? "" : "; " + cell(join(outcome.warnings, "; ")));
  }
  if (rows > max_rows) text += fmt::format("\nAnd {} more.\n", rows - max_rows);
  for (const auto& [heading, kind] : {std::pair("Failed", &Outcome::failed), std::pair("Skipped", &Outcome::skipped)}) {
    const auto groups = by_reason(summary, kind);
    if (!groups.empty()) text += fmt::format("\n### {}\n\n| Findings | Code | Reason |\n|---|---|---|\n", heading);
    for (const auto& group : std::span(groups).first(std::min(groups.size(), max_rows / 4))) {
      const auto& refusal = group[0]->refusal.value();
      text += fmt::format("| {}{} | {} | {} |\n", cell(group[0]->id),
                          group.size() > 1 ? fmt::format(" and {} more", group.size() - 1) : "", name(refusal.code),
                          cell(refusal.reason));
    }
    if (groups.size() > max_rows / 4)
      text += fmt::format("\nAnd {}.\n", counted(groups.size() - max_rows / 4, "other reason"));
  }
  return text;
}

std::string questions_json(const Catalog& catalog, const FindingIndexes& findings) {
  constexpr std::size_t batch_size = 4;
  const auto level_of = [&](FindingIndex index) { return batch_level(catalog.findings[index].severity); };
  std::vector<FindingIndexes> batches;
  for (const auto index : findings) {
    if (batches.empty() || batches.back().size() == batch_size || level_of(batches.back()[0]) != level_of(index))
      batches.emplace_back();
    batches.back().push_back(index);
  }
  JsonWriter out;
  out.object([&] {
    out.key("question_batches").objects(batches, [&](const FindingIndexes& batch) {
      out.field("batch_number", &batch - batches.data() + 1).field("severity_level", level_of(batch[0]));
      out.key("questions").objects(batch, [&](FindingIndex index) { write_question(out, catalog.findings[index]); });
    });
  });
  return out.finish();
}

}  // namespace fixwright
