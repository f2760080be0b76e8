#include "server/lsp/commands.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/unicode.hpp"
#include "core/git/history.hpp"
#include "core/handoff/evaluator.hpp"
#include "core/handoff/summary_output.hpp"
#include "core/load/loading.hpp"
#include "core/load/scanning.hpp"
#include "core/publish/recovery.hpp"
#include "core/run/guards.hpp"
#include "core/run/undo.hpp"
#include "server/lsp/code_actions.hpp"
#include "server/lsp/wording.hpp"

namespace fixwright::lsp {
namespace {

std::string text_of(const CommandContext& context, const char* key) {
  return context.argument.at(key).get<std::string>();
}

FindingIndex finding_of(const CommandContext& context) {
  const auto index = context.view.catalog->find(text_of(context, "id"));
  if (!index) fail("no finding has the id {}. Its report may have changed.", text_of(context, "id"));
  return *index;
}

CommandResult result_of(Summary summary) {
  auto json = summary_json(summary, worded);
  return {std::move(json), std::move(summary)};
}

/// Asks about each finding that a rule could not decide.
void ask_about_rest(CommandContext& context, Selector& selector) {
  selector.reopen_unsafe();
  const auto open = selector.askable();
  std::size_t number = 0;
  for (const auto index : open) {
    const auto count = open.size() > 1 ? fmt::format("({} of {}) ", ++number, open.size()) : "";
    const auto& finding = context.view.catalog->findings[index];
    Strings buttons;
    std::string safety;
    for (const auto& option : finding.options) {
      if (!context.view.is_usable(finding, option)) continue;
      buttons.push_back(shortened(option.heading(), 60));
      if (option.safety != Safety::safe) safety = fmt::format(" (safety: {})", name(option.safety));
    }
    const auto options = buttons.size();
    if (options == 0) continue;
    buttons.emplace_back("Skip");
    if (index != open.back()) buttons.emplace_back("Skip the rest");
    const auto question = fmt::format("{}{} in {}: {}. How should it be fixed{}?", count, finding.id,
                                      finding.place.where(), finding.title, safety);
    const auto pressed = context.client.ask(MessageType::info, question, buttons, context.stop);
    if (!pressed || *pressed > options) return;
    selector.answer({finding.id, *pressed == options ? "skip" : buttons[*pressed]});
  }
}

/// `pick` gives the findings that the command is about, and `choose` decides what it can.
CommandResult apply_to(CommandContext& context, const std::function<FindingIndexes(const Statuses&)>& pick,
                       const std::function<void(Selector&)>& choose) {
  auto& project = context.project;
  const auto& catalog = *context.view.catalog;
  recover_if_idle(project);
  const auto statuses = statuses_of(project, catalog);
  auto findings = pick(statuses);
  std::ranges::sort(findings);
  Selector selector(catalog, statuses, project.config(), std::move(findings));
  choose(selector);
  ask_about_rest(context, selector);
  // An editor's fix is always a commit.
  auto strategy = project.config().commit_strategy.value_or(CommitStrategy::per_fix);
  if (strategy == CommitStrategy::none) strategy = CommitStrategy::per_fix;
  auto summary =
      run(project, catalog, std::move(selector).finish(), {.strategy = strategy}, context.host, context.stop).summary;
  record_corrections(project, catalog, summary);
  return result_of(std::move(summary));
}

CommandResult apply_where(CommandContext& context, const std::function<bool(FindingIndex)>& wanted,
                          const std::function<void(Selector&)>& choose) {
  FindingIndexes findings(context.view.catalog->findings.size());
  std::iota(findings.begin(), findings.end(), 0);
  std::erase_if(findings, std::not_fn(wanted));
  if (findings.empty()) fail("there is no such finding. Its report may have changed.");
  return apply_to(
      context, [&](const Statuses&) { return findings; }, choose);
}

void take_safe(Selector& selector) {
  selector.take_all({}, false);
}

CommandResult apply(CommandContext& context) {
  const auto index = finding_of(context);
  const auto with_prerequisites = [&](const Statuses& statuses) {
    auto findings = open_prerequisites(*context.view.catalog, statuses, index);
    findings.push_back(index);
    return findings;
  };
  return apply_to(context, with_prerequisites, [&](Selector& selector) {
    selector.answer({text_of(context, "id"), context.argument.value("option", "A")});
    take_safe(selector);
  });
}

CommandResult apply_phase(CommandContext& context) {
  const auto phase = context.argument.at("phase").get<std::size_t>();
  return apply_where(
      context, [&](FindingIndex index) { return context.view.catalog->phase_of(index) == phase; }, take_safe);
}

CommandResult apply_rule(CommandContext& context) {
  const auto rule = text_of(context, "rule");
  const auto has_rule = [&](FindingIndex index) {
    const auto& finding = context.view.catalog->findings[index];
    return finding.rule_or_id() == rule;
  };
  return apply_where(context, has_rule, take_safe);
}

CommandResult apply_policy(CommandContext& context) {
  const auto policy = policy_in_force(context.project, {});
  return apply_where(
      context, [](FindingIndex) { return true; }, [&](Selector& selector) { selector.take_by_policy(policy, {}); });
}

CommandResult preview(CommandContext& context) {
  const auto index = finding_of(context);
  const auto& finding = context.view.catalog->findings[index];
  const auto letter = upper(context.argument.value("option", "A"));
  const auto* option = letter.size() == 1 ? finding.option(letter[0]) : nullptr;
  if (option == nullptr) fail("{} has no option {}.", finding.id, letter);

  RunResult result;
  if (context.project.has_repository()) {
    result = run(context.project, *context.view.catalog, {{{index, option}}},
                 {.purpose = option->worded() ? Purpose::propose : Purpose::preview}, context.host, context.stop);
    const auto& refusal = result.summary.outcomes[0].refusal;
    if (refusal && refusal->code != Code::proposed) return result_of(std::move(result.summary));
  } else {
    for (const auto& part : option->fix) result.preview[part.path()] = part.on_baseline();
  }
  const auto diff = unified_diff(result.preview);
  if (!context.host.show_diff(finding.id + " · " + option->heading(), result.preview))
    context.client.show(MessageType::info, shortened(diff, 4000));
  return {Json{{"diff", diff}}.dump(-1, ' ', false, Json::error_handler_t::replace), {}, Refresh::if_changed};
}

CommandResult dismiss_finding(CommandContext& context) {
  if (context.argument.value("undo", false)) {
    undismiss(context.project, *context.view.catalog, {finding_of(context)});
  } else {
    dismiss(context.project, *context.view.catalog, {finding_of(context)}, context.argument.value("reason", ""));
  }
  return {};
}

CommandResult undo_fix(CommandContext& context) {
  const auto ids =
      context.argument.contains("id") ? Strings{text_of(context, "id")} : context.argument.value("ids", Strings());
  return result_of(undo(context.project, ids, Purpose::land, context.host, context.stop));
}

CommandResult reload(CommandContext& /*context*/) {
  return {.refresh = Refresh::all};
}

CommandResult scan_sources(CommandContext& context) {
  if (!context.project.config().sources.empty() && !context.host.trusts(repository_commands(context.project))) {
    fail("untrusted: this repository's commands were not allowed to run.");
  }
  Progress progress{0, context.project.config().sources.size()};
  const auto show = [&](const std::string& activity) {
    progress.activity = activity;
    context.host.show(progress);
    ++progress.done;
  };
  scan(context.project, show, context.stop);
  return {.refresh = Refresh::all};
}

std::string ask_for_base(CommandContext& context, const ReportInfo& report) {
  Strings buttons{"The files as they are now"};
  const auto log = context.project.repository().git().attempt({"log", "-3", "--no-show-signature", "--format=%h %s"});
  for (const auto line : split(log.out, '\n')) buttons.push_back(shortened(one_line(line), 60));
  const auto question = fmt::format(
      "Which version of the code was {} made from? A wrong answer puts fixes in wrong places. For an older commit, run "
      "`fixwright list --base REV`.",
      report.name);
  const auto pressed = context.client.ask(MessageType::info, question, buttons, context.stop);
  if (!pressed) return {};
  return *pressed == 0 ? "worktree" : buttons[*pressed].substr(0, buttons[*pressed].find(' '));
}

CommandResult set_base(CommandContext& context) {
  const auto& catalog = *context.view.catalog;
  const auto& report = catalog.reports[catalog.findings[finding_of(context)].report];
  LoadRequest request{.extra_reports = {report.path}, .discovers = false};
  request.base = context.argument.contains("base") ? text_of(context, "base") : ask_for_base(context, report);
  // Loading stores the baselines, and the next view finds them.
  if (!request.base.empty()) load_catalog(context.project, request);
  return {.refresh = Refresh::all};
}

}  // namespace

const std::map<std::string, CommandEntry>& command_table() {
  static const std::map<std::string, CommandEntry> table{{"fixwright.apply", {"Fixing", apply}},
                                                         {"fixwright.applyPhase", {"Fixing", apply_phase}},
                                                         {"fixwright.applyRule", {"Fixing", apply_rule}},
                                                         {"fixwright.applyPolicy", {"Fixing", apply_policy}},
                                                         {"fixwright.preview", {"Preparing a preview", preview}},
                                                         {"fixwright.dismiss", {{}, dismiss_finding}},
                                                         {"fixwright.undo", {"Undoing", undo_fix}},
                                                         {"fixwright.reload", {{}, reload}},
                                                         {"fixwright.scan", {"Scanning", scan_sources}},
                                                         {"fixwright.setBase", {{}, set_base}}};
  return table;
}

}  // namespace fixwright::lsp
