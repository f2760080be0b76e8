#include "core/run/checker.hpp"

#include <algorithm>
#include <set>

#include "core/base/glob.hpp"
#include "core/exec/shell.hpp"
#include "core/reports/formats.hpp"

namespace fixwright {
namespace {

constexpr std::string_view fails_anyway =
    "also fails without the fix. Mend that first (a linter may use `compare = true`)";

Refusal failure(const Check& check, const Exit& exit, std::string_view what = {}) {
  if (exit.how == Exit::How::cancelled) return {Code::cancelled, "cancelled"};
  auto how = what.empty() ? exit.describe() : std::string(what);
  if (exit.how == Exit::How::timed_out) how += fmt::format(" after {} s", check.timeout);
  if (exit.could_not_start()) how += ". It runs in a checkout of HEAD, with no untracked file but those in `share`";

  return {.code = Code::check_failed,
          .cause = fmt::format("the check `{}` {}", check.name, how),
          .excerpt = exit.tail(),
          .output = fmt::format("$ {}\n{}{}", check.command, exit.out, exit.err),
          .could_not_start = exit.could_not_start()};
}

const std::string& gate_of(const Job* job) {
  return job->finding->review_or_empty().gate;
}

/// The jobs' files that the check covers and that `overlay` does not delete.
Strings files_for(const Check& check, const Jobs& jobs, const Patch& overlay) {
  std::set<std::string> files;
  for (const auto* job : jobs) {
    for (const auto& path : job->outcome.files) {
      if (const auto file = overlay.find(path); file != overlay.end() && !file->second.after) continue;
      if (check.files.empty() || matches_path(check.files, path)) files.insert(path);
    }
  }
  return {files.begin(), files.end()};
}

void record(const Jobs& jobs, Validation validation, const std::string& note) {
  for (auto* job : jobs) {
    job->outcome.validation = std::max(job->outcome.validation, validation);
    if (!note.empty()) job->outcome.validation_note = note;
  }
}

}  // namespace

Checkout& Checker::checkout_with(const Patch& overlay) {
  auto& checkout = checkouts_.for_checks();
  checkout.reset(project_.files().head());
  checkout.stage(overlay);
  return checkout;
}

Strings Checker::existing(const Strings& files) {
  Strings found;
  std::ranges::copy_if(files, std::back_inserter(found),
                       [&](const auto& path) { return exists(join_path(checkouts_.for_checks().folder(), path)); });
  return found;
}

std::optional<Refusal> Checker::run_plain(const Trial& trial) {
  const auto& check = trial.check;
  const auto key = check.name + '\0' + (takes_files(check) ? nul_terminated(trial.files) : "");
  const auto run_on = [&](const Patch& overlay) {
    const auto& checkout = checkout_with(overlay);
    const auto files = existing(trial.files);
    // With no file left to name, the command would wait for input or check everything.
    return takes_files(check) && files.empty() ? Exit() : execute(checkout.shell(check, files));
  };
  const auto exit = run_on(trial.with_fixes);
  if (exit.ok()) {
    without_fix_[key].reset();
    return {};
  }
  if (exit.how != Exit::How::exited || trial.is_gate || (exit.could_not_start() && check.optional))
    return failure(check, exit);

  if (!without_fix_.contains(key)) {
    auto& refusal = without_fix_[key];
    if (const auto plain = run_on(trial.below); plain.how == Exit::How::exited && !plain.ok()) {
      refusal = failure(check, plain, fails_anyway);
      refusal->regardless = !takes_files(check);
    }
  }
  const auto& without_fix = without_fix_[key];
  if (exit.could_not_start() || (without_fix && without_fix->could_not_start)) {
    auto own = failure(check, exit);
    own.regardless = own.could_not_start && without_fix && without_fix->could_not_start;
    return own;
  }
  auto refusal = without_fix.value_or(failure(check, exit));
  // The message is shared, so the log is the only place for what the check said of this fix.
  if (without_fix)
    refusal.output =
        fmt::format("Without the fix:\n{}\nWith the fix:\n{}", refusal.output, failure(check, exit).output);
  // A fixer may be meant to mend this very check, and its next try needs to know how far it got.
  if (without_fix && trial.from_fixer) refusal.excerpt = exit.tail();
  return refusal;
}

Result<Checker::Tally> Checker::tally(const Trial& trial, const Patch& overlay) {
  constexpr std::size_t max_kept = 4;
  const auto& check = trial.check;
  const auto& checkout = checkout_with(overlay);
  const auto files = takes_files(check) ? existing(trial.files) : Strings();
  if (takes_files(check) && files.empty()) return Tally();
  auto& kept = tallies_[check.name];
  const auto key = checkout.staged_tree() + nul_terminated(files);
  if (kept.contains(key)) return kept[key];

  auto command = checkout.shell(check, files);
  command.merge_errors = false;
  command.keep_bytes = UINT64_MAX;
  const auto exit = execute(command);
  if (exit.how != Exit::How::exited || exit.could_not_start()) return failure(check, exit);
  Tally counts;
  try {
    if (!exit.ok() || !trim(exit.out).empty()) {
      const auto report = read_report(exit.out, {.name = "its output"}, checkout.folder(), [](const std::string&) {});
      for (const auto& finding : report.findings) {
        auto title = finding.title;  // A message may name a line, and lines move.
        for (auto at = title.find("line "); at != std::string::npos; at = title.find("line ", at + 1)) {
          title.erase(at + 5, title.find_first_not_of("0123456789", at + 5) - (at + 5));
        }
        const auto path = finding.places.empty() ? "" : path_of_uri(report.files[finding.places[0].file].path);
        ++counts[fmt::format("{}: {} {}", path_below(checkout.folder(), path).value_or(path), finding.rule, title)];
      }
    }
  } catch (const Error& error) {
    return failure(check, exit, fmt::format("printed no report to compare ({})", error.what()));
  }
  if (kept.size() >= max_kept) kept.clear();
  return kept[key] = counts;
}

std::optional<Refusal> Checker::run_comparing(const Trial& trial) {
  constexpr std::size_t max_shown = 20;
  const auto before = tally(trial, trial.below);
  const auto after = before ? tally(trial, trial.with_fixes) : before;
  if (!after) {
    auto refusal = after.refusal();
    refusal.regardless = !before;
    return refusal;
  }
  Strings fresh;
  for (const auto& [finding, count] : *after) {
    if (!before->contains(finding) || before->at(finding) < count) fresh.push_back(finding);
  }
  if (fresh.empty()) return std::nullopt;
  const auto all = join(fresh, "\n");
  const auto heading = fmt::format("the check `{}` has {}", trial.check.name, counted(fresh.size(), "new finding"));
  fresh.resize(std::min(fresh.size(), max_shown));
  return Refusal{Code::check_failed, heading, {}, join(fresh, "\n"), all};
}

std::optional<Refusal> Checker::run(const Trial& trial) {
  return trial.check.compare ? run_comparing(trial) : run_plain(trial);
}

std::optional<Refusal> Checker::check_alone(const Check& check, const Strings& files, const Patch& overlay) {
  const Patch nothing;
  return run({check, files, nothing, overlay, true});
}

std::optional<Refusal> Checker::check(const Jobs& jobs, const Patch& below, const Patch& with_fixes,
                                      std::optional<CheckMode> mode) {
  for (const auto& check : project_.config().checks) {
    Jobs covered;
    std::ranges::copy_if(jobs, std::back_inserter(covered),
                         [&](const Job* job) { return check.applies(gate_of(job), job->outcome.files); });
    if (covered.empty() || (mode && check.mode != mode)) continue;
    const bool is_gate = std::ranges::none_of(covered, &std::string::empty, gate_of);
    const Trial trial{check,   files_for(check, covered, with_fixes), below, with_fixes,
                      is_gate, covered[0]->fixer != nullptr};
    // A check that is given nothing to look at has not passed.
    if (takes_files(check) && trial.files.empty()) {
      if (is_gate)
        record(covered, Validation::skipped, fmt::format("the check `{}` covers no changed file", check.name));
      continue;
    }
    auto refusal = run(trial);
    const bool skipped = refusal && refusal->could_not_start && (check.optional || trial.is_gate);
    if (refusal && !skipped) return refusal;
    skipped ? record(covered, Validation::skipped, fmt::format("the check `{}` could not start", check.name))
            : record(covered, Validation::success, {});
  }
  for (auto* job : jobs) {
    const auto applies = [&](const Check& check) { return check.applies(gate_of(job), job->outcome.files); };
    if (gate_of(job).empty() || std::ranges::any_of(project_.config().checks, applies)) continue;
    record({job}, Validation::skipped, fmt::format("no check is named `{}`", gate_of(job)));
  }
  return std::nullopt;
}

}  // namespace fixwright
