#include "server/cli/text_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/base/unicode.hpp"
#include "core/data/yaml.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/terminal.hpp"

namespace fixwright::cli {
namespace {

constexpr std::size_t severity_width = 8;
constexpr std::size_t max_id_width = 32;

std::string status_or_options(const FindingList::Row& row) {
  const auto& options = row.finding.options;
  if (row.status != Status::open)
    return paint(row.status == Status::fixed ? Colour::green : Colour::yellow, name(row.status));
  if (options.empty()) return paint(Colour::dim, "no fix");
  if (std::ranges::all_of(options, [](const Option& option) { return option.problem != nullptr; }))
    return paint(Colour::yellow, name(options[0].problem->code));
  Strings letters;
  for (const auto& option : options)
    letters.push_back(option.letter + (option.safety == Safety::safe ? "" : fmt::format(" ({})", name(option.safety))));
  return paint(Colour::cyan, "fix " + join(letters, ", "));
}

bool is_cancelled(const Outcome& outcome) {
  return outcome.refusal && outcome.refusal->code == Code::cancelled;
}

/// A finding that was left out for a reason, such as a limit, is not meant here.
bool is_unselected(const Outcome& outcome) {
  return outcome.refusal && outcome.refusal->code == Code::not_selected && outcome.refusal->cause == not_selected_cause;
}

bool is_proposed(const Outcome& outcome) {
  return outcome.refusal && outcome.refusal->code == Code::proposed;
}

/// `more_in_commit` counts the other fixes of the same commit that this line stands for.
std::string fixed_entry(const Outcome& outcome, std::size_t more_in_commit, bool dry_run) {
  std::string text;
  if (!dry_run) text += paint(Colour::green, is_proposed(outcome) ? "proposed " : "✓ ");
  if (!outcome.commit.empty()) text += paint(Colour::yellow, outcome.commit.substr(0, 7)) + ' ';
  if (outcome.fixed_in_place()) text += paint(Colour::cyan, "in place") + ' ';
  text += paint(Colour::bold, outcome.id) + "  " + outcome.title;
  if (more_in_commit > 0) text += fmt::format("  (and {} more)", more_in_commit);
  if (outcome.proof == Proof::rescan) text += paint(Colour::green, "  [proved]");
  text += '\n';

  auto notes = outcome.warnings;
  if (outcome.validation == Validation::skipped) notes.push_back("not checked: " + outcome.validation_note);
  for (const auto& note : notes) text += "    " + paint(Colour::yellow, printable(note)) + '\n';
  if (dry_run && !outcome.diff.empty()) text += painted_diff(outcome.diff) + '\n';
  return text;
}

/// Lists the first fixes. A dry run lists all of them, and a fix with a warning is always listed.
std::string fixed_lines(const Summary& summary) {
  constexpr std::size_t max_listed = 30;
  constexpr std::size_t max_of_a_commit = 5;
  std::map<std::string_view, std::size_t> commit_sizes;
  for (const auto& outcome : summary.outcomes) {
    if (!outcome.commit.empty()) ++commit_sizes[outcome.commit];
  }
  std::string text;
  std::size_t count = 0;
  std::size_t lines = 0;
  std::set<std::string_view> listed_commits;
  for (const auto& outcome : summary.outcomes) {
    if (!outcome.fixed() && !is_proposed(outcome)) continue;
    ++count;
    // A large commit gets only one line, or it would crowd the others out.
    const auto size = outcome.commit.empty() ? 0 : commit_sizes[outcome.commit];
    const bool is_large = size > max_of_a_commit;
    const bool represents_commit = is_large && listed_commits.insert(outcome.commit).second;
    const bool has_own_line = !is_large || represents_commit;
    if (has_own_line) ++lines;
    if ((has_own_line && lines <= max_listed) || summary.dry_run || !outcome.warnings.empty())
      text += fixed_entry(outcome, represents_commit ? size - 1 : 0, summary.dry_run);
  }
  if (lines > max_listed && !summary.dry_run) text += fmt::format("  … {} fixes in total\n", count);
  return text;
}

std::string failed_lines(const Summary& summary) {
  constexpr std::size_t max_named = 5;
  constexpr std::size_t max_groups = 30;
  std::string text;
  auto groups = summary.by_reason(&Outcome::failed);
  std::erase_if(groups, [](const auto& group) { return is_cancelled(*group[0]); });
  for (const auto& group : std::span(groups).first(std::min(groups.size(), max_groups))) {
    for (const auto* outcome : std::span(group).first(std::min(group.size(), max_named))) {
      text += fmt::format("{} {}  {}{}\n", paint(Colour::red, "✗"), paint(Colour::bold, outcome->id), outcome->title,
                          outcome->retries > 0 ? fmt::format("  ({} tries)", outcome->retries + 1) : "");
    }
    if (group.size() > max_named) text += fmt::format("  … and {} more\n", group.size() - max_named);
    const auto& refusal = *group[0]->refusal;
    text += indented(paint(Colour::red, name(refusal.code)) + ": " + printable(refusal.message(render)), "    ");
    if (!refusal.log.empty()) text += "    " + paint(Colour::dim, "Whole output: " + printable(refusal.log)) + '\n';
    if (const auto log = group[0]->fixer_log(); !log.empty() && log != refusal.log)
      text += "    " + paint(Colour::dim, "The fixer's output: " + printable(log)) + '\n';
  }
  return groups.size() > max_groups ? text + "  … and more. Use --format json to see them all.\n" : text;
}

std::string_view totals_verb(const Summary& summary, bool has_proposals) {
  if (has_proposals) return "Proposed fixes for";
  if (summary.undoes) return summary.dry_run ? "Would undo" : "Undid";
  return summary.dry_run ? "Would fix" : "Fixed";
}

std::string where_fixed(const Summary& summary) {
  const auto in_place = summary.count(&Outcome::fixed_in_place);
  const auto commits = counted(summary.commits.size(), "commit");
  if (!summary.commits.empty() && in_place > 0)
    return fmt::format(": {} in {}, {} in place", summary.count(&Outcome::fixed) - in_place, commits, in_place);
  if (!summary.commits.empty()) return " in " + commits;
  const auto& first = *std::ranges::find_if(summary.outcomes, &Outcome::fixed);
  return first.destination == Destination::index ? " in the staged changes" : " in the working files";
}

/// Says why some fixes are not committed, if they were made in place.
std::string in_place_note(const Summary& summary) {
  const auto in_place = summary.count(&Outcome::fixed_in_place);
  if (in_place == 0 || summary.undoes) return {};
  const auto* is_not = in_place == 1 ? "is not" : "are not";
  return fmt::format("  {} {} committed: only your uncommitted work has {}.\n", counted(in_place, "fix", "fixes"),
                     summary.dry_run ? "would not be" : is_not, in_place == 1 ? "its finding" : "their findings");
}

std::string without_hint(const std::string& cause, const Hint& /*next*/) {
  return cause;
}

std::string totals(const Summary& summary) {
  const auto fixed = summary.count(&Outcome::fixed);
  const auto cancelled = static_cast<std::size_t>(std::ranges::count_if(summary.outcomes, is_cancelled));
  const auto failed = summary.count(&Outcome::failed) - cancelled;
  const auto proposed = static_cast<std::size_t>(std::ranges::count_if(summary.outcomes, is_proposed));
  if (summary.outcomes.empty()) return "There are no findings to fix.";
  const auto unselected = static_cast<std::size_t>(std::ranges::count_if(summary.outcomes, is_unselected));
  const auto total = summary.outcomes.size() - unselected;
  if (total == 0) return "No finding was selected.";
  const bool did_what_was_selected = unselected > 0 && fixed + proposed == total;
  auto text = fmt::format("{} {}{}", totals_verb(summary, proposed > 0),
                          did_what_was_selected ? "" : fmt::format("{} of ", fixed + proposed),
                          summary.undoes ? counted(total, "fix", "fixes") : counted(total, "finding"));
  if (fixed > 0 && !summary.dry_run) text += where_fixed(summary);
  if (failed > 0) text += fmt::format("; {} {}", failed, summary.dry_run ? "would fail" : "failed");
  if (cancelled > 0) text += fmt::format("; {} cancelled", cancelled);
  const auto rewritten = std::ranges::count_if(
      summary.outcomes, [](const Outcome& each) { return each.fixed() && each.rewritten_by_hook; });
  std::size_t proved = 0;
  std::size_t unproved = 0;
  for (const auto& outcome : summary.outcomes) {
    const bool needs_proof = outcome.by_fixer || outcome.option == "manual";
    if (!outcome.fixed() || summary.dry_run || !needs_proof) continue;
    if (outcome.proof == Proof::rescan) {
      ++proved;
    } else {
      ++unproved;
    }
  }
  if (proved > 0) text += fmt::format("; {} proved by a rescan", proved);
  if (unproved > 0) text += fmt::format("; {} not proved", unproved);
  if (summary.fixer_calls > 0) text += "; " + counted(summary.fixer_calls, "fixer call");
  return text + (rewritten > 0 ? fmt::format("; {} changed further by commit hooks.", rewritten) : ".");
}

std::string status_totals(const FindingList& list) {
  if (list.rows.empty()) return "No findings.";
  std::map<Status, std::size_t> counts;
  for (const auto& row : list.rows) ++counts[row.status];
  if (counts.size() == 1 && counts.contains(Status::open)) return counted(list.rows.size(), "open finding") + '.';
  Strings parts;
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, name(status)));
  return fmt::format("{}: {}.", counted(list.rows.size(), "finding"), join(parts, ", "));
}

}  // namespace

std::string painted_severity(Severity severity, std::size_t width) {
  constexpr std::array colours{Colour::magenta, Colour::red, Colour::yellow, Colour::cyan, Colour::dim};
  auto word = std::string(name(severity));
  word.resize(std::max(width, word.size()), ' ');
  return paint(colours.at(static_cast<std::size_t>(severity)), word);
}

std::string indented(std::string_view text, std::string_view indent) {
  std::string result;
  for (const auto line : split(text, '\n'))
    result.append(line.empty() && !result.empty() ? "" : indent).append(line).append("\n");
  return result;
}

void print_findings(const FindingList& list) {
  constexpr std::size_t part_size = 64U << 10U;
  std::map<std::string_view, std::vector<const FindingList::Row*>> by_file;
  for (const auto& row : list.rows) by_file[row.finding.place.path].push_back(&row);
  std::string text;
  for (auto& [path, rows] : by_file) {
    std::ranges::stable_sort(rows, {}, &FindingList::Row::line);
    const auto& problem = rows[0]->finding.path_problem();
    text += paint(Colour::bold, path.empty() ? "(no file)" : one_line(path)) +
            (problem ? paint(Colour::yellow, "  " + problem->message(render)) : "") + '\n';
    std::size_t width = 0;
    for (const auto* row : rows) width = std::min(std::max(width, row->finding.id.size()), max_id_width);
    for (const auto* row : rows) {
      text += fmt::format("{:>6}  {}  {:<{}}  {}  [{}]\n", row->line == 0 ? "" : std::to_string(row->line),
                          painted_severity(row->finding.severity, severity_width), row->finding.id, width,
                          shortened(row->finding.title, 100), status_or_options(*row));
      if (text.size() >= part_size) print_prose(std::exchange(text, {}));
    }
    text += '\n';
  }
  print_prose(text);
}

std::string list_totals(const FindingList& list) {
  auto text = status_totals(list);
  if (list.catalog.hidden > 0) {
    text += fmt::format(" Not listed: {} that the report marks as suppressed, resolved or out of scope.",
                        list.catalog.hidden);
  }
  if (list.catalog.duplicates > 0) text += fmt::format(" {} merged.", counted(list.catalog.duplicates, "duplicate"));
  constexpr std::size_t long_list = 50;
  if (list.rows.size() > long_list) text += "\nRun `fixwright list --by rule` to count them by rule.";
  return text + '\n';
}

std::string rules_text(const std::vector<RuleCount>& counts) {
  if (counts.empty()) return "No open findings.\n";
  const auto label = [](const RuleCount& count) { return count.rule.empty() ? "(none)" : one_line(count.rule); };
  std::size_t width = 4;
  RuleCount total;
  for (const auto& count : counts) {
    width = std::max(width, std::min(label(count).size(), max_id_width + 8));
    total.open += count.open;
    total.safe += count.safe;
    total.stale += count.stale;
  }
  auto text = paint(Colour::bold, fmt::format("  open   safe  files  severity  {:<{}}  example", "rule", width)) + '\n';
  for (const auto& count : counts) {
    text += fmt::format("{:>6} {:>6} {:>6}  {}  {:<{}}  {}\n", count.open, count.safe, count.files,
                        painted_severity(count.worst->severity, severity_width), label(count), width,
                        shortened(count.worst->title, 60));
  }
  text += fmt::format("\n{} of {}; {} with a safe fix{}.\n", counted(total.open, "open finding"),
                      counted(counts.size(), "rule"), total.safe,
                      total.stale > 0 ? fmt::format("; {} more are stale", total.stale) : "");
  if (total.safe > 0)
    text +=
        "Run `fixwright fix --all --commit per-rule` to commit the safe fixes. Add --rule to fix only some rules.\n";
  return text;
}

std::string_view level_name(Diagnosis::Level level) {
  constexpr std::array names{"ok", "note", "problem"};
  return names.at(static_cast<std::size_t>(level));
}

std::string diagnosis_text(const Diagnosis& diagnosis) {
  constexpr std::array colours{Colour::green, Colour::yellow, Colour::red};
  constexpr std::size_t level_width = 9;
  const auto level = fmt::format("{:<{}}", level_name(diagnosis.level), level_width);
  const auto text = indented(printable(diagnosis.subject + ": " + render(diagnosis.text, diagnosis.next)),
                             std::string(level_width, ' '));
  // The verdict replaces the indentation of the first line.
  return paint(colours.at(static_cast<std::size_t>(diagnosis.level)), level) + text.substr(level_width);
}

std::string plan_text(const PlanResult& result) {
  const auto& catalog = *result.snapshot->catalog();
  const auto& plan = *result.plan;
  std::string text;
  for (const auto& group : plan.groups) {
    text +=
        fmt::format("{} {}  {}  ({})\n", paint(Colour::bold, fmt::format("G{:<3}", &group - plan.groups.data() + 1)),
                    painted_severity(group.max_severity, severity_width),
                    shortened(one_line(join(group.files, ", ")), 200), counted(group.findings.size(), "finding"));
  }
  for (const auto& phase : plan.phases) {
    if (phase.empty()) continue;
    text += '\n' + paint(Colour::bold, fmt::format("Phase {}", catalog.phase_of(phase[0]))) + '\n';
    for (const auto index : phase) {
      const auto& finding = catalog.findings[index];
      text += fmt::format("  {}  {}  {}  {}\n", painted_severity(finding.severity, severity_width), finding.id,
                          finding.place.where(), shortened(finding.title, 100));
      for (const auto dependency : plan.slots[index].dependencies)
        text += paint(Colour::dim, "            needs " + catalog.findings[dependency].id) + '\n';
      for (const auto& conflict : plan.slots[index].conflicts) {
        if (conflict.reason.empty()) continue;
        const auto& other = catalog.findings[conflict.with];
        text += paint(Colour::dim, fmt::format("            after {}: {}", other.id, one_line(conflict.reason))) + '\n';
      }
    }
  }
  return text + fmt::format("{}Fix plan: {} groups, {} findings, path={}\n", text.empty() ? "" : "\n",
                            plan.groups.size(), result.planned_findings, result.is_quick_path ? "quick" : "standard");
}

std::string summary_text(const Summary& summary, bool staged) {
  constexpr std::size_t max_reasons = 10;
  auto text = fixed_lines(summary) + failed_lines(summary);
  if (!text.empty() && !text.ends_with("\n\n")) text += '\n';
  text += paint(Colour::bold, totals(summary)) + '\n' + in_place_note(summary);
  auto skipped = summary.by_reason(&Outcome::skipped);
  std::erase_if(skipped, [](const auto& group) { return is_proposed(*group[0]) || is_unselected(*group[0]); });
  for (const auto& group : std::span(skipped).first(std::min(skipped.size(), max_reasons))) {
    const auto& refusal = *group[0]->refusal;
    const bool omits_hint = staged && refusal.code == Code::no_fix;
    text += fmt::format("  {} skipped ({}): {}\n", group.size() == 1 ? group[0]->id : std::to_string(group.size()),
                        name(refusal.code), one_line(refusal.message(omits_hint ? without_hint : render)));
  }
  return skipped.size() > max_reasons ? text + "  … and more. Use --format json to see them all.\n" : text;
}

void print_stored_warnings(const FindingsSnapshot& snapshot) {
  for (const auto& text : snapshot.take_warnings()) print_warning(text);
}

void print_data(const std::string& json, std::string_view format) {
  print(format == "json" ? json : to_yaml(Document::parse(json).value().root()));
}

}  // namespace fixwright::cli
