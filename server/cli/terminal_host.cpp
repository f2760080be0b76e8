#include "server/cli/terminal_host.hpp"

#include <fmt/core.h>

#include "core/base/unicode.hpp"
#include "server/cli/dialogue.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/text_output.hpp"

namespace fixwright::cli {
namespace {

std::string duration_text(double seconds) {
  const auto whole = static_cast<long>(seconds) + 1;
  if (whole < 90) return fmt::format("{} s", whole);
  return whole < 5400 ? fmt::format("{} min", (whole + 30) / 60)
                      : fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

}  // namespace

std::vector<Answer> TerminalHost::choose(const FindingQuestions& questions) {
  auto answers = run_dialogue(questions, *this);
  print("\n");
  return answers;
}

void TerminalHost::warn(const std::string& text) {
  print_warning(text);
}

void TerminalHost::diagnosed(const Diagnosis& diagnosis) {
  if (options_.prints_diagnoses) print(diagnosis_text(diagnosis));
}

void TerminalHost::announce(const CallForecast& forecast) {
  constexpr std::size_t many = 10;
  const bool could_group = forecast.calls == forecast.findings && forecast.calls >= many;
  print_note(fmt::format(
      "{} for {}{}.{}", counted(forecast.calls, "fixer call"), counted(forecast.findings, "finding"),
      forecast.at_most > forecast.calls ? fmt::format(", and at most {} with retries", forecast.at_most) : "",
      could_group ? " --group file needs fewer calls, and --max-calls sets a limit." : ""));
}

bool TerminalHost::approves(const Approval& approval) {
  if (!options_.asks_for_approval) return true;
  const double asked = steady_seconds();
  const auto& finding = approval.finding;
  print(fmt::format("\n{}  {}{}\n{}", paint(Colour::bold, finding.id), finding.title,
                    approval.others > 0 ? fmt::format("  (and {} more)", approval.others) : "",
                    painted_diff(unified_diff(approval.patch))));
  for (const auto& what : approval.suppressions)
    print(paint(Colour::yellow, fmt::format("Careful: this change {}.", one_line(what))) + '\n');
  print(approval.proof == Proof::rescan ? "Proved: a rescan no longer reports it.\n" : "Not proved by a rescan.\n");
  const auto* question =
      approval.destination == Destination::commit ? "Commit this? [y/n] " : "Apply this, with no commit? [y/n] ";
  std::string answer;
  while (answer != "y" && answer != "yes" && answer != "n" && answer != "no")
    answer = lower(ask(question, Interruptible::token()).value_or("n"));
  // The time that the user took must not count towards the estimate of the remaining time.
  started_ += steady_seconds() - asked;
  return answer.starts_with('y');
}

void TerminalHost::set_busy(bool busy) {
  if (busy) {
    busy_.emplace_back();
  } else {
    busy_.pop_back();
  }
  show_status({});
  started_ = steady_seconds();
}

void TerminalHost::suggest_quicker_way(const Progress& progress, double seconds_left) {
  constexpr double slow_seconds = 60;
  constexpr std::size_t several = 4;
  constexpr std::size_t many = 20;
  const auto left = progress.total - progress.done;
  if (seconds_left <= slow_seconds || progress.done <= 2) return;
  Strings ways;
  if (progress.could_use_jobs && left >= several) ways.emplace_back("`--jobs 4` would check four fixes at once");
  if (options_.suggests_batching && progress.commits_each_fix && left >= many)
    ways.emplace_back("`--commit per-rule --check-mode batch` would be much quicker");
  has_suggested_ = !ways.empty();
  if (!has_suggested_) return;
  print_note(fmt::format("About {} left. {}; Ctrl-C keeps what is finished.", duration_text(seconds_left),
                         join(ways, ", and ")));
}

void TerminalHost::show(const Progress& progress) {
  constexpr std::size_t width = 20;
  const double now = steady_seconds();
  if (progress.total == 0) return show_status(progress.activity + "…");
  if (busy_.empty() || (progress.activity.empty() && now - last_shown_ < 0.1)) return;
  last_shown_ = now;
  const auto left = progress.total - progress.done;
  const bool can_estimate = progress.done > 0 && now - started_ > 1;
  const double seconds_left =
      can_estimate ? (now - started_) / static_cast<double>(progress.done) * static_cast<double>(left) : 0;
  if (!has_suggested_) suggest_quicker_way(progress, seconds_left);
  std::string bar;
  for (std::size_t i = 0; i < width; ++i) bar += i * progress.total < progress.done * width ? "█" : "░";
  show_status(fmt::format("{} {}/{}{}  {}", bar, progress.done, progress.total,
                          can_estimate && progress.is_steady ? ", " + duration_text(seconds_left) + " left" : "",
                          progress.activity));
}

}  // namespace fixwright::cli
