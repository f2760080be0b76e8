#include "core/output/summary_output.hpp"

#include <set>

#include "core/data/json_writer.hpp"

namespace fixwright {
namespace {

void write_fixed(JsonWriter& out, const Outcome& outcome) {
  out.field("selected_option", outcome.option)
      .field("destination", name(outcome.destination))
      .field_or_null("commit_hash", outcome.commit)
      .field("files_changed", outcome.files);
  out.field("validation", name(outcome.validation)).field_if_any("validation_reason", outcome.validation_note);
  out.field("proof", name(outcome.proof));
  if (!outcome.commit.empty()) out.field("revert_command", "git revert " + outcome.commit);
  if (outcome.rewritten_by_hook) out.field("rewritten_by_hook", true);
}

void write_outcome(JsonWriter& out, const Outcome& outcome, HintRenderer render_hint) {
  out.field("finding_id", outcome.id);
  if (!outcome.refusal) {
    write_fixed(out, outcome);
  } else {
    out.field_if_any("selected_option", outcome.option).field("code", name(outcome.refusal->code));
    out.field(outcome.failed() ? "error" : "reason", outcome.refusal->message(render_hint));
  }
  // The output of a command that has failed explains the outcome, so it takes the key `log` from the fixer's.
  const auto fixer_log = outcome.fixer_log();
  const auto& log = outcome.refusal && !outcome.refusal->log.empty() ? outcome.refusal->log : fixer_log;
  out.field_if_any("log", log);
  if (log != fixer_log) out.field_if_any("fixer_log", fixer_log);
  if (outcome.retries > 0) out.field("retry_count", outcome.retries);
  if (!outcome.warnings.empty()) out.field("warnings", outcome.warnings);
  out.field_if_any("diff", outcome.diff);
}

}  // namespace

std::string summary_json(const Summary& summary, HintRenderer render_hint, const std::string& signal) {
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
      if ((outcome.*kind)()) out.object([&] { write_outcome(out, outcome, render_hint); });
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
          .field("fixer_calls", summary.fixer_calls)
          .field("dry_run", summary.dry_run);
    });
    out.field_if_any("signal", signal);
  });
  return out.finish();
}

}  // namespace fixwright
