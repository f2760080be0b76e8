#include "server/lsp/commands/commands.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/base/unicode.hpp"
#include "core/config/shared_dismissals.hpp"
#include "core/output/summary_output.hpp"
#include "server/lsp/commands/choosing.hpp"
#include "server/lsp/hints.hpp"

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
  return finding_in(*context.model.catalog, context);
}

CommandResult result_of(Summary summary) {
  auto json = summary_json(summary, render);
  return {std::move(json), std::move(summary)};
}

/// Those that a scan has dropped since are left out.
std::set<FindingIndex> findings_named(const Catalog& catalog, const CommandContext& context) {
  std::set<FindingIndex> findings;
  for (const auto& id : context.argument.at("ids")) {
    if (const auto index = catalog.find(id.get<std::string>())) findings.insert(*index);
  }
  if (findings.empty()) fail("there is no such finding. Its report may have changed.");
  return findings;
}

CommandResult diff_result(CommandContext& context, const std::string& title, const Patch& patch) {
  const Json result{{"diff", show_patch(context, title, patch)}};
  return {result.dump(-1, ' ', false, Json::error_handler_t::replace), {}, Refresh::if_changed};
}

/// Takes the safe fixes of the findings in `request`'s scope, unless it has another rule, and asks about the rest.
CommandResult fix(CommandContext& context, FixRequest request) {
  static_cast<Request&>(request) = context.request;
  if (request.selecting == FixRequest::Selecting::none) request.selecting = FixRequest::Selecting::all;
  request.always_commits = context.argument.value("commit", true);
  if (!request.always_commits) request.strategy = CommitStrategy::none;
  request.ask = [&](const Questions& questions) {
    if (context.argument.value("confirm", false) && !request.answers)
      return confirm(context, questions, request.selecting == FixRequest::Selecting::by_policy);
    ask_about_rest(context, questions);
    return true;
  };
  auto result = context.engine.fix(request, context.host, context.stop);
  if (result.trouble) request.warn(render_error(*result.trouble));
  if (!result.summary) return {summary_json({}, render), {}, Refresh::if_changed};
  return result_of(std::move(*result.summary));
}

CommandResult apply_where(CommandContext& context, const std::function<bool(const Catalog&, FindingIndex)>& wanted) {
  const auto scope = [&](const FindingsSnapshot& view) {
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
  const auto with_prerequisites = [&](const FindingsSnapshot& view) {
    const auto index = finding_in(*view.catalog(), context);
    auto findings = open_prerequisites(*view.catalog(), view.statuses(), index);
    findings.push_back(index);
    std::ranges::sort(findings);
    return findings;
  };
  const Answer answer{text_of(context, "id"), context.argument.value("option", "A")};
  const auto hunks = context.argument.value("hunks", "all");
  if (hunks != "all" && hunks != "near") fail("`hunks` is `all` or `near`, not `{}`.", hunks);
  return fix(context, {.scope = with_prerequisites,
                       .answers = std::vector{answer},
                       .hunks = hunks == "near" ? Hunks::near : Hunks::all});
}

CommandResult apply_many(CommandContext& context) {
  const auto named = findings_named(*context.model.catalog, context);
  return apply_where(context, [&](const Catalog&, FindingIndex index) { return named.contains(index); });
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
  return fix(context, {.selecting = FixRequest::Selecting::by_policy});
}

/// Each finding's first safe option with edits, else its first with edits.
CommandResult preview_many(CommandContext& context) {
  const auto& model = context.model;
  std::vector<Choice> choices;
  for (const auto index : findings_named(*model.catalog, context)) {
    const auto& options = model.catalog->findings[index].options;
    const auto best = std::ranges::min_element(options, {}, [](const Option& option) {
      return std::pair(option.is_prose_only() || option.problem, option.safety != Safety::safe);
    });
    if (model.statuses[index] == Status::open && best != options.end() && !best->is_prose_only() && !best->problem)
      choices.push_back({index, &*best});
  }
  if (choices.empty()) fail("none of these findings is open and comes with edits, so there is nothing to show.");
  const auto title = counted(choices.size(), "fix", "fixes");
  return diff_result(
      context, title,
      context.engine.preview(context.request, *model.view, std::move(choices), context.host, context.stop).preview);
}

CommandResult preview(CommandContext& context) {
  if (!context.argument.contains("id") && context.argument.contains("ids")) return preview_many(context);
  const auto index = finding_of(context);
  const auto& finding = context.model.catalog->findings[index];
  const auto letter = upper(context.argument.value("option", "A"));
  const auto* option = letter.size() == 1 ? finding.option(letter[0]) : nullptr;
  if (option == nullptr) fail("{} has no option {}.", finding.id, letter);

  auto result =
      context.engine.preview(context.request, *context.model.view,
                             {{.finding = index, .option = option, .by_id = true}}, context.host, context.stop);
  if (std::ranges::any_of(result.summary.outcomes,
                          [](const Outcome& each) { return each.refusal && each.refusal->code != Code::proposed; }))
    return result_of(std::move(result.summary));
  return diff_result(context, label_of(finding) + " · " + option->heading(), result.preview);
}

CommandResult show_commit(CommandContext& context) {
  const auto index = finding_of(context);
  const auto& view = *context.model.view;
  const auto commit = view.commit_of(index);
  if (commit.empty()) fail("no commit of fixwright's has fixed {}.", text_of(context, "id"));
  return diff_result(context, fmt::format("Commit {:.7}", commit), Engine::changes_in(view, commit));
}

CommandResult dismiss_finding(CommandContext& context) {
  const auto findings = context.argument.contains("id") || !context.argument.contains("ids")
                            ? std::set{finding_of(context)}
                            : findings_named(*context.model.catalog, context);
  const auto reason =
      context.argument.value("undo", false) ? std::nullopt : std::optional(context.argument.value("reason", ""));
  const bool is_shared = context.argument.value("shared", false);
  Engine::dismiss(*context.model.view, {findings.begin(), findings.end()}, reason,
                  is_shared ? Audience::team : Audience::user);
  if (is_shared && reason)
    context.client.show(MessageType::info, fmt::format("Dismissed. Commit {} to share that.", shared_dismissals_file));
  return {};
}

CommandResult undo_fix(CommandContext& context) {
  const auto ids =
      context.argument.contains("id") ? Strings{text_of(context, "id")} : context.argument.value("ids", Strings());
  return result_of(context.engine.undo(context.request, ids, Purpose::land, context.host, context.stop));
}

CommandResult load_pull_request(CommandContext& context) {
  const auto& number = context.argument.at("number");
  if (!number.is_number_integer() || number < 1 || number > INT32_MAX)
    fail("`number` is a pull request's number, not {}.", shortened(number.dump(), 40));
  auto pull_request = context.engine.fetch_pull_request(context.request, number.get<int>(), context.stop);
  const auto threads = pull_request->threads.size();
  context.client.show(MessageType::info, fmt::format("Pull request {} has {}.", pull_request->number,
                                                     counted(threads, "unresolved thread")));
  return {.json = Json{{"threads", threads}}.dump(), .refresh = Refresh::all, .pull_request = std::move(pull_request)};
}

CommandResult unload_pull_request(CommandContext& /*context*/) {
  return {.refresh = Refresh::all, .pull_request = std::shared_ptr<const PullRequest>()};
}

CommandResult reload(CommandContext& /*context*/) {
  return {.refresh = Refresh::all};
}

CommandResult scan_sources(CommandContext& context) {
  context.engine.scan(context.request, context.host, context.stop);
  return {};
}

CommandResult init(CommandContext& context) {
  if (!exists(join_path(context.model.scope.root, config_files[0]))) {
    const auto notes = context.engine.init(context.request, "").value_or(Strings());
    context.client.show(MessageType::info, fmt::format("Wrote {}, with: {}.", config_files[0], join(notes, "; ")));
  }
  if (load_config(context.model.scope.root).sources.empty())
    fail("{} names no linter that is ready to run. Install one and remove that file, or add a [[source]] to it.",
         config_files[0]);
  return scan_sources(context);
}

std::string ask_for_base(CommandContext& context, const ReportInfo& report) {
  Strings buttons{"The files as they are now"};
  for (const auto& line : Engine::recent_commits(*context.model.view, 3))
    buttons.push_back(shortened(one_line(line), 60));
  const auto question = fmt::format(
      "Which version of the code was {} made from? A wrong answer puts fixes in wrong places.", report.name);
  const auto pressed = context.client.ask(MessageType::info, question, buttons, context.stop);
  if (!pressed) return {};
  return *pressed == 0 ? "worktree" : buttons[*pressed].substr(0, buttons[*pressed].find(' '));
}

CommandResult set_base(CommandContext& context) {
  const auto& catalog = *context.model.catalog;
  const auto& report = catalog.reports[catalog.findings[finding_of(context)].report];
  const auto base = context.argument.contains("base") ? text_of(context, "base") : ask_for_base(context, report);
  if (!base.empty()) context.engine.name_base(context.request, report, base);
  return {.refresh = Refresh::all};
}

}  // namespace

std::string show_patch(CommandContext& context, const std::string& title, const Patch& patch) {
  auto diff = unified_diff(patch);
  if (!context.host.show_diff(title, patch)) context.client.show(MessageType::info, shortened(diff, 4000));
  return diff;
}

const std::map<std::string, CommandEntry>& command_table() {
  static const std::map<std::string, CommandEntry> table{
      {"fixwright.apply", {"Fixing", apply}},
      {"fixwright.applyPhase", {"Fixing", apply_phase}},
      {"fixwright.applyRule", {"Fixing", apply_rule}},
      {"fixwright.applyPolicy", {"Fixing", apply_policy}},
      {"fixwright.applyMany", {"Fixing", apply_many}},
      {"fixwright.init", {"Setting up", init, true}},
      {"fixwright.showCommit", {{}, show_commit}},
      {"fixwright.preview", {"Preparing a preview", preview}},
      {"fixwright.dismiss", {{}, dismiss_finding}},
      {"fixwright.undo", {"Undoing", undo_fix}},
      {"fixwright.reload", {{}, reload}},
      {"fixwright.loadPullRequest", {"Loading threads", load_pull_request}},
      {"fixwright.unloadPullRequest", {{}, unload_pull_request}},
      {"fixwright.scan", {"Scanning", scan_sources, true}},
      {"fixwright.setBase", {{}, set_base}}};
  return table;
}

}  // namespace fixwright::lsp
