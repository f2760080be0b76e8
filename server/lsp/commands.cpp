#include "server/lsp/commands.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/unicode.hpp"
#include "core/handoff/summary_output.hpp"
#include "server/lsp/wording.hpp"

namespace fixwright::lsp {
namespace {

std::string text_of(const CommandContext& context, const char* key) {
  return context.argument.at(key).get<std::string>();
}

FindingIndex finding_in(const Catalog& catalog, const CommandContext& context) {
  const auto index = catalog.find(text_of(context, "id"));
  if (!index) fail("no finding has the id {}. Its report may have changed.", text_of(context, "id"));
  return *index;
}

/// Among the findings that the editor shows.
FindingIndex finding_of(const CommandContext& context) {
  return finding_in(*context.display.catalog, context);
}

CommandResult result_of(Summary summary) {
  auto json = summary_json(summary, worded);
  return {std::move(json), std::move(summary)};
}

/// Asks about each finding that a rule could not decide.
void ask_about_rest(CommandContext& context, const Questions& questions) {
  auto& selector = questions.selector;
  selector.reopen_unsafe();
  const auto open = selector.askable();
  std::size_t number = 0;
  for (const auto index : open) {
    const auto count = open.size() > 1 ? fmt::format("({} of {}) ", ++number, open.size()) : "";
    const auto& finding = questions.view.catalog()->findings[index];
    Strings buttons;
    std::string safety;
    for (const auto& option : finding.options) {
      if (!context.display.is_usable(finding, option)) continue;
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

/// Takes the safe fixes of the findings in `request`'s scope, unless it has another rule, and asks about the rest.
CommandResult fix(CommandContext& context, FixRequest request) {
  static_cast<Request&>(request) = context.request;
  if (request.rule == FixRequest::Rule::none) request.rule = FixRequest::Rule::all;
  request.always_commits = true;
  request.ask = [&](const Questions& questions) {
    ask_about_rest(context, questions);
    return true;
  };
  auto result = context.engine.fix(request, context.host, context.stop);
  if (result.trouble) request.warn(worded_error(*result.trouble));
  return result_of(std::move(result.summary.value()));
}

CommandResult apply_where(CommandContext& context, const std::function<bool(const Catalog&, FindingIndex)>& wanted) {
  const auto scope = [&](const View& view) {
    FindingIndexes findings;
    for (FindingIndex i = 0; i < view.catalog()->findings.size(); ++i) {
      if (wanted(*view.catalog(), i)) findings.push_back(i);
    }
    if (findings.empty()) fail("there is no such finding. Its report may have changed.");
    return findings;
  };
  return fix(context, {.scope = scope});
}

CommandResult apply(CommandContext& context) {
  const auto with_prerequisites = [&](const View& view) {
    const auto index = finding_in(*view.catalog(), context);
    auto findings = open_prerequisites(*view.catalog(), view.statuses(), index);
    findings.push_back(index);
    std::ranges::sort(findings);
    return findings;
  };
  const Answer answer{text_of(context, "id"), context.argument.value("option", "A")};
  return fix(context, {.scope = with_prerequisites, .answers = std::vector{answer}});
}

CommandResult apply_phase(CommandContext& context) {
  const auto phase = context.argument.at("phase").get<std::size_t>();
  return apply_where(context,
                     [&](const Catalog& catalog, FindingIndex index) { return catalog.phase_of(index) == phase; });
}

CommandResult apply_rule(CommandContext& context) {
  const auto rule = text_of(context, "rule");
  return apply_where(context, [&](const Catalog& catalog, FindingIndex index) {
    return catalog.findings[index].rule_or_id() == rule;
  });
}

CommandResult apply_policy(CommandContext& context) {
  return fix(context, {.rule = FixRequest::Rule::by_policy});
}

CommandResult preview(CommandContext& context) {
  const auto index = finding_of(context);
  const auto& finding = context.display.catalog->findings[index];
  const auto letter = upper(context.argument.value("option", "A"));
  const auto* option = letter.size() == 1 ? finding.option(letter[0]) : nullptr;
  if (option == nullptr) fail("{} has no option {}.", finding.id, letter);

  auto result =
      context.engine.preview(context.request, *context.display.view, index, *option, context.host, context.stop);
  if (std::ranges::any_of(result.summary.outcomes,
                          [](const Outcome& each) { return each.refusal && each.refusal->code != Code::proposed; }))
    return result_of(std::move(result.summary));
  const auto diff = unified_diff(result.preview);
  if (!context.host.show_diff(finding.id + " · " + option->heading(), result.preview))
    context.client.show(MessageType::info, shortened(diff, 4000));
  return {Json{{"diff", diff}}.dump(-1, ' ', false, Json::error_handler_t::replace), {}, Refresh::if_changed};
}

CommandResult dismiss_finding(CommandContext& context) {
  const auto index = finding_of(context);
  const auto reason =
      context.argument.value("undo", false) ? std::nullopt : std::optional(context.argument.value("reason", ""));
  Engine::dismiss(*context.display.view, {index}, reason);
  return {};
}

CommandResult undo_fix(CommandContext& context) {
  const auto ids =
      context.argument.contains("id") ? Strings{text_of(context, "id")} : context.argument.value("ids", Strings());
  return result_of(context.engine.undo(context.request, ids, Purpose::land, context.host, context.stop));
}

CommandResult reload(CommandContext& /*context*/) {
  return {.refresh = Refresh::all};
}

CommandResult scan_sources(CommandContext& context) {
  context.engine.scan(context.request, context.host, context.stop);
  return {};
}

std::string ask_for_base(CommandContext& context, const ReportInfo& report) {
  Strings buttons{"The files as they are now"};
  for (const auto& line : Engine::recent_commits(*context.display.view, 3))
    buttons.push_back(shortened(one_line(line), 60));
  const auto question = fmt::format(
      "Which version of the code was {} made from? A wrong answer puts fixes in wrong places.", report.name);
  const auto pressed = context.client.ask(MessageType::info, question, buttons, context.stop);
  if (!pressed) return {};
  return *pressed == 0 ? "worktree" : buttons[*pressed].substr(0, buttons[*pressed].find(' '));
}

CommandResult set_base(CommandContext& context) {
  const auto& catalog = *context.display.catalog;
  const auto& report = catalog.reports[catalog.findings[finding_of(context)].report];
  const auto base = context.argument.contains("base") ? text_of(context, "base") : ask_for_base(context, report);
  if (!base.empty()) context.engine.name_base(context.request, report, base);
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
