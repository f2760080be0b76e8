#include "core/run/run.hpp"

#include <algorithm>
#include <span>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/publish/recovery.hpp"
#include "core/run/pipeline.hpp"

namespace fixwright {
namespace {

/// A proposal is a patch in our own format: UTF-8 text, in which a newline stands for the file's own line ending.
void warn_of_lossy_proposal(const Candidate& candidate) {
  for (const auto& [path, file] : candidate.head) {
    const auto before = file.before.value_or(Text());
    const auto after = file.after.value_or(Text());
    const bool edited = file.before && file.after;
    if (is_utf8(before.view()) && is_utf8(after.view()) &&
        (!edited || (before != after && uses_crlf(before.view()) == uses_crlf(after.view()))))
      continue;
    candidate.jobs[0]->outcome.warnings.push_back(fmt::format(
        "a saved patch cannot hold this change to {} whole: it is one of mode alone or of line ends, or not UTF-8",
        path));
  }
}

/// Prepares each unit and records its diff. A proposal stands alone on HEAD; a preview builds on those before it.
Patch rehearse(RunContext& run) {
  const bool proposing = run.options.purpose == Purpose::propose;
  Preparer preparer(run, std::nullopt);
  Candidate whole;
  for (const auto& unit : run.schedule.units()) {
    for (auto* job : unit) {
      if (job->fixer == nullptr || proposing) continue;
      job->landed = true;
      job->outcome.warnings.push_back(fmt::format("the fixer `{}` would run", job->fixer->name));
    }
    auto candidate = run.stop.stop_requested() ? std::nullopt : preparer.prepare(unit, std::nullopt);
    run.done += unit.size();
    if (!candidate) continue;
    candidate->jobs[0]->outcome.diff = unified_diff(candidate->head);
    for (auto* job : candidate->jobs) job->landed = true;
    if (proposing) {
      warn_of_lossy_proposal(*candidate);
      run.refuse(candidate->jobs, {Code::proposed, "it is saved as a proposal"});
      whole = std::move(*candidate);
    } else {
      auto& so_far = run.bench.candidates();
      (so_far.empty() ? so_far.emplace_back() : so_far.back()).absorb(std::move(*candidate));
    }
  }
  for (auto& job : run.schedule.jobs()) {
    if (!job.is_settled()) run.refuse(job, {Code::cancelled, "cancelled"});
  }
  if (!proposing) whole = run.bench.take_from(0);
  whole.working.merge(whole.head);
  return std::move(whole.working);
}

/// clang-tidy and gcc put an `#include` only into the first fix of a file that needs it.
void warn_of_missing_includes(RunContext& run) {
  std::unordered_map<std::string, const Job*> landed;
  std::unordered_set<const Finding*> fixed;
  for (const auto& job : run.schedule.jobs()) {
    if (!job.landed || (job.finding->tool != "clang-tidy" && job.finding->tool != "gcc")) continue;
    landed.try_emplace(job.finding->place.path + '\n' + job.finding->rule, &job);
    fixed.insert(job.finding);
  }
  for (const auto& finding : landed.empty() ? std::span<const Finding>() : run.catalog.findings) {
    const auto other = landed.find(finding.place.path + '\n' + finding.rule);
    if (other == landed.end() || fixed.contains(&finding) || finding.options.empty()) continue;
    for (const auto& part : finding.options[0].fix) {
      const auto& text = run.project.files().disk_text(part.path());
      for (const auto& edit : part.change().parts()) {
        if (!trim(edit.text).starts_with("#include") || !text || contains(text->view(), trim(edit.text))) continue;
        run.project.warn()(fmt::format("{} may need `{}`, which only the fix for {} adds.", other->second->finding->id,
                                       trim(edit.text), finding.id));
      }
    }
  }
}

}  // namespace

std::string new_run_name() {
  return fmt::format("{:x}", now_ns());
}

Identity require_committable(Project& project) {
  const auto& repository = project.repository();
  if (const auto operation = repository.operation_in_progress(); !operation.empty()) {
    fail("{} is in progress. Finish or abort it, and run this again.", operation);
  }
  if (const auto& path = project.files().index().unmerged_path(); !path.empty())
    fail("{} has an unresolved merge conflict. Resolve it first.", path);
  if (project.files().head().commit.empty()) fail("this branch has no commit yet. Commit your files first.");
  return repository.identity();
}

RunResult run(Project& project, const Catalog& catalog, const Selection& selection, const RunOptions& options,
              Host& host, const std::stop_token& stop) {
  const bool idle = selection.choices.empty();
  const bool landing = options.purpose == Purpose::land;
  const bool committing = landing && options.strategy != CommitStrategy::none;
  const auto& repository = project.repository();
  if (!idle && options.purpose != Purpose::preview) take_turn(project, stop);
  auto identity = committing && !idle ? std::optional(require_committable(project)) : std::nullopt;

  const auto& checks = project.config().checks;
  const bool has_fixers = std::ranges::any_of(
      selection.choices, [](const Choice& choice) { return choice.option != nullptr && choice.option->worded(); });
  const bool one_unit = landing && !committing && checks.empty() && !has_fixers;
  const auto strategy = options.purpose == Purpose::propose ? CommitStrategy::per_fix : options.strategy;
  RunContext context{
      project, catalog, selection, options, host, stop, {catalog, selection, project.config(), strategy, one_unit}};
  context.publishes_each_commit = has_fixers || (!checks.empty() && !project.config().has_batch_checks()) ||
                                  (committing && repository.has_hook("post-commit"));

  RunResult result;
  const auto commands = idle || options.purpose == Purpose::preview ? Strings() : repository_commands(project);
  // A filtered file sends its commit through a scratch checkout too, and `setup` runs there.
  const bool runs_commands = has_fixers || !checks.empty() || needs_real_git(repository) ||
                             !project.config().setup.empty() ||
                             std::ranges::any_of(commands, [](const auto& line) { return line.starts_with("hook "); });
  if (runs_commands && !commands.empty() && !host.trusts(commands)) {
    for (auto& job : context.schedule.jobs())
      context.refuse(job, {Code::untrusted, "this repository's commands were not allowed to run"});
  } else if (!landing) {
    result.preview = rehearse(context);
  } else if (!idle) {
    Pipeline pipeline(context, std::move(identity));
    pipeline.land();
    result.summary.commits = pipeline.commits();
    warn_of_missing_includes(context);
  }
  result.summary.outcomes = context.schedule.outcomes();
  result.summary.dry_run = options.purpose == Purpose::preview;
  return result;
}

}  // namespace fixwright
