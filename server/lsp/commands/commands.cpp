#include "server/lsp/commands/commands.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/output/summary_output.hpp"
#include "server/lsp/commands/buffer_editor.hpp"
#include "server/lsp/commands/bulk_questions.hpp"
#include "server/lsp/hints.hpp"

namespace fixwright::lsp {
namespace {

std::string string_argument(const CommandContext& context, const char* key) {
  return context.argument.at(key).get<std::string>();
}

/// Returns the finding that the argument's `id` names, among those that the editor shows.
FindingIndex shown_finding(const CommandContext& context) {
  return finding_with_id(*context.model.catalog, string_argument(context, "id"));
}

const FindingsSnapshot& loaded_snapshot(const CommandContext& context) {
  if (!context.model.snapshot) fail("the findings could not be loaded: {}", context.model.problem);
  return *context.model.snapshot;
}

CommandResult result_of(Summary summary) {
  auto json = summary_json(summary, render);
  return {std::move(json), std::move(summary)};
}

Strings ids_of(const CommandContext& context) {
  Strings ids;
  for (const auto& id : context.argument.at("ids")) ids.push_back(id.get<std::string>());
  return ids;
}

CommandResult diff_result(CommandContext& context, const std::string& title, const Patch& patch) {
  const Json result{{"diff", show_patch(context, title, patch)}};
  return {result.dump(-1, ' ', false, Json::error_handler_t::replace), {}, Refresh::if_changed};
}

/// Limits a bulk command to the findings that the editor shows.
void keep_to_shown_findings(const EditorModel& model, FixRequest& request) {
  const auto shown = model.shown_findings();
  if (request.has_answers() || shown.size() == model.catalog->findings.size()) return;
  auto scope = request.scope.value_or(FindingScope());
  const auto named = scope.ids.value_or(Strings());
  const std::set<std::string> wanted(named.begin(), named.end());
  Strings ids;
  for (const auto index : shown) {
    const auto& id = model.catalog->findings[index].id;
    if (!scope.ids || wanted.contains(id)) ids.push_back(id);
  }
  scope.ids = std::move(ids);
  request.scope = std::move(scope);
}

/// Applies the safe fixes in the request's scope, unless the request selects in another way, and asks about the rest.
CommandResult fix(CommandContext& context, FixRequest request) {
  static_cast<Request&>(request) = context.request;
  keep_to_shown_findings(context.model, request);
  if (request.selecting == FixRequest::Selecting::none) request.selecting = FixRequest::Selecting::all;
  request.always_commits = context.argument.value("commit", true);
  if (!request.always_commits) request.strategy = CommitStrategy::none;
  const bool confirms = context.argument.value("confirm", false) && !request.has_answers();
  request.asking = confirms ? FixRequest::Asking::confirm_all : FixRequest::Asking::each_finding;
  auto result = context.engine.fix(request, context.host, context.stop);
  if (result.scan_error) context.host.warn(render_error(*result.scan_error));
  if (result.handoff_error) context.host.warn(render_error(*result.handoff_error));
  if (!result.summary) return {summary_json({}, render), {}, Refresh::if_changed};
  return result_of(std::move(*result.summary));
}

CommandResult apply(CommandContext& context) {
  const Answer answer{string_argument(context, "id"), context.argument.value("option", "A")};
  if (const auto* snapshot = context.model.snapshot_with(answer.id); snapshot != nullptr && answer.option == "manual")
    context.request.catalog = snapshot->catalog();
  const auto hunks = context.argument.value("hunks", "all");
  if (hunks != "all" && hunks != "near") fail("`hunks` is `all` or `near`, not `{}`.", hunks);
  return fix(context, {.scope = FindingScope{.ids = Strings{answer.id}, .with_prerequisites = true},
                       .answers = {answer},
                       .hunks = hunks == "near" ? Hunks::near : Hunks::all});
}

CommandResult apply_many(CommandContext& context) {
  return fix(context, {.scope = FindingScope{.ids = ids_of(context), .ignores_unknown_ids = true}});
}

CommandResult apply_phase(CommandContext& context) {
  return fix(context, {.scope = FindingScope{.phase = context.argument.at("phase").get<std::size_t>()}});
}

CommandResult apply_rule(CommandContext& context) {
  return fix(context, {.scope = FindingScope{.rule = string_argument(context, "rule")}});
}

CommandResult apply_policy(CommandContext& context) {
  return fix(context, {.selecting = FixRequest::Selecting::by_policy});
}

bool is_in_preview(const Outcome& outcome) {
  return !outcome.refusal || outcome.refusal->code == Code::proposed;
}

CommandResult preview_many(CommandContext& context) {
  const auto& model = context.model;
  auto choices = best_choices(*model.catalog, model.statuses, known_findings(*model.catalog, ids_of(context)));
  if (choices.empty()) fail("none of these findings is open and comes with edits, so there is nothing to show.");
  const auto result =
      context.engine.preview(context.request, *model.snapshot, std::move(choices), context.host, context.stop);
  return diff_result(context, preview_title(result.summary), result.preview);
}

/// The working text has the user's own fix already, so this compares it with HEAD.
CommandResult preview_own_fix(CommandContext& context) {
  const auto id = string_argument(context, "id");
  const auto* with_finding = context.model.snapshot_with(id);
  const auto& snapshot = with_finding != nullptr ? *with_finding : loaded_snapshot(context);
  const auto& finding = snapshot.catalog()->findings[finding_with_id(*snapshot.catalog(), id)];
  Patch patch;
  for (const auto& path : finding.files()) {
    const auto working = context.host.working_text(path, snapshot.disk_text(path));
    if (working != snapshot.head_text(path)) patch[path] = FileChange::between(snapshot.head_text(path), working);
  }
  if (patch.empty()) fail("you have no uncommitted changes in the files of {}.", label_of(finding));
  return diff_result(context, label_of(finding) + " · Your own fix", patch);
}

CommandResult preview(CommandContext& context) {
  if (!context.argument.contains("id") && context.argument.contains("ids")) return preview_many(context);
  const auto letter = context.argument.value("option", "A");
  if (letter == "manual") return preview_own_fix(context);
  const auto index = shown_finding(context);
  const auto& finding = context.model.catalog->findings[index];
  const auto choice = choice_by_letter(*context.model.catalog, index, letter);
  auto result = context.engine.preview(context.request, *context.model.snapshot, {choice}, context.host, context.stop);
  if (!std::ranges::all_of(result.summary.outcomes, is_in_preview)) {
    return result_of(std::move(result.summary));
  }
  return diff_result(context, label_of(finding) + " · " + choice.option->heading(), result.preview);
}

/// Returns the newest commit that fixed the finding, or an empty string if there is none.
std::string commit_that_fixed(const CommandContext& context, const std::string& id) {
  // A finding that came back can have several fixes, and then `commit` says which one is meant.
  const auto wanted = context.argument.value("commit", "");
  for (const auto& fix : context.engine.fix_log()) {
    if (fix.finding_id == id && (wanted.empty() || fix.commit == wanted)) return fix.commit;
  }
  // A hook may have removed the trailer, but the ledger still knows the commit.
  const auto index = context.model.catalog->find(id);
  return index ? context.model.snapshot->commit_of(*index) : "";
}

CommandResult show_commit(CommandContext& context) {
  const auto& snapshot = loaded_snapshot(context);
  const auto id = string_argument(context, "id");
  const auto commit = commit_that_fixed(context, id);
  if (commit.empty()) fail("no commit made by fixwright fixes {}.", id);
  return diff_result(context, fmt::format("Commit {:.7}", commit), Engine::changes_in(snapshot, commit));
}

CommandResult dismiss_finding(CommandContext& context) {
  const auto findings = context.argument.contains("id") || !context.argument.contains("ids")
                            ? FindingIndexes{shown_finding(context)}
                            : known_findings(*context.model.catalog, ids_of(context));
  const auto reason =
      context.argument.value("undo", false) ? std::nullopt : std::optional(context.argument.value("reason", ""));
  const auto audience = context.argument.value("shared", false) ? Audience::team : Audience::user;
  const auto result = Engine::dismiss(*context.model.snapshot, findings, reason, audience, context.host);
  if (!result.file_to_commit.empty())
    context.client.show(
        MessageType::info,
        fmt::format("Dismissed for the team. Commit {} so that the others get the dismissal.", result.file_to_commit));
  return {};
}

CommandResult undo_fix(CommandContext& context) {
  const auto ids = context.argument.contains("id") ? Strings{string_argument(context, "id")}
                                                   : context.argument.value("ids", Strings());
  if (context.argument.value("confirm", false)) {
    const auto planned = context.engine.undo(context.request, ids, Purpose::preview, context.host, context.stop);
    if (!ask_to_undo(context, planned)) return {summary_json({}, render), {}, Refresh::if_changed};
  }
  return result_of(context.engine.undo(context.request, ids, Purpose::land, context.host, context.stop));
}

/// Makes a fix again in a buffer from which the user has taken it out.
CommandResult put_back(CommandContext& context) {
  const auto index = shown_finding(context);
  const auto& finding = context.model.catalog->findings[index];
  const auto& snapshot = loaded_snapshot(context);
  const auto& path = finding.place.path;
  if (!context.model.shows(index)) fail("{} is hidden, so its fix cannot be put back.", label_of(finding));
  BufferEditor editor(context.client, context.model.scope.root);
  const auto text = finding.place.resolved ? editor.working_text(path, snapshot.disk_text(path)) : std::nullopt;
  const auto& fixed = context.model.files.at(context.model.diagnostic_path(finding)).fixed;
  auto missing = snapshot.missing_fixes(text.value_or(Text()), fixed);
  if (!text || !missing.contains(index)) fail("there is no fix for {} that can be put back.", label_of(finding));
  const auto change = FileChange::of(std::move(missing.at(index)));
  if (!editor.takes(path, change))
    fail("the fix for {} can be put back only while {} is open.", label_of(finding), path);
  if (const auto refusal = editor.deliver({{path, change}}))
    fail("the fix for {} was not put back: {}.", label_of(finding), refusal->cause);
  return {.refresh = Refresh::if_changed};
}

CommandResult load_pull_request(CommandContext& context) {
  const auto& number = context.argument.at("number");
  if (!number.is_number_integer() || number < 1 || number > INT32_MAX)
    fail("`number` is a pull request's number, not {}.", shortened(number.dump(), 40));
  auto pull_request = context.engine.fetch_pull_request(context.request, number.get<int>(), context.host, context.stop);
  const auto threads = pull_request->threads.size();
  context.client.show(MessageType::info, fmt::format("Pull request {} has {}.", pull_request->number,
                                                     counted(threads, "unresolved thread")));
  return {.json = Json{{"threads", threads}}.dump(), .refresh = Refresh::all, .pull_request = std::move(pull_request)};
}

CommandResult unload_pull_request(CommandContext& /*context*/) {
  return {.refresh = Refresh::all, .pull_request = std::shared_ptr<const PullRequest>()};
}

CommandResult set_new_since(CommandContext& context) {
  const auto& given = protocol::at_path(context.argument, "/rev");
  const auto revision = given.is_null() ? std::string() : given.get<std::string>();
  std::shared_ptr<const NewSinceFilter> filter;
  if (!revision.empty()) {
    auto old_ids = Engine::findings_older_than(loaded_snapshot(context), revision, context.host, context.stop);
    filter = std::make_shared<NewSinceFilter>(NewSinceFilter{revision, std::move(old_ids)});
  }
  return {.refresh = Refresh::if_changed, .new_since = std::move(filter)};
}

CommandResult reload(CommandContext& /*context*/) {
  return {.refresh = Refresh::all};
}

CommandResult scan_sources(CommandContext& context) {
  context.engine.scan(context.request, context.host, context.stop);
  return {};
}

CommandResult init(CommandContext& context) {
  context.engine.init_and_scan(context.request, context.host, context.stop);
  return {};
}

std::string ask_for_base(CommandContext& context, const ReportInfo& report) {
  Strings buttons{"The files as they are now"};
  for (const auto& line : Engine::recent_commits(*context.model.snapshot, 3))
    buttons.push_back(shortened(one_line(line), 60));
  const auto question = fmt::format(
      "Which version of the code was {} made from? A wrong answer puts fixes in wrong places.", report.name);
  const auto pressed = context.client.ask(MessageType::info, question, buttons, context.stop);
  if (!pressed) return {};
  return *pressed == 0 ? "worktree" : buttons[*pressed].substr(0, buttons[*pressed].find(' '));
}

CommandResult set_base(CommandContext& context) {
  const auto& catalog = *context.model.catalog;
  const auto& report = catalog.reports[catalog.findings[shown_finding(context)].report];
  const auto base =
      context.argument.contains("base") ? string_argument(context, "base") : ask_for_base(context, report);
  if (!base.empty()) context.engine.set_report_base(context.request, report, base, context.host);
  return {.refresh = Refresh::all};
}

}  // namespace

std::string preview_title(const Summary& previewed) {
  const auto all = counted(previewed.outcomes.size(), "fix", "fixes");
  const auto shown = std::ranges::count_if(previewed.outcomes, is_in_preview);
  return shown == std::ssize(previewed.outcomes) ? all : fmt::format("{} of {}", shown, all);
}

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
      {"fixwright.init", {"Setting up", init, Lane::scans}},
      {"fixwright.showCommit", {{}, show_commit}},
      {"fixwright.preview", {"Preparing a preview", preview}},
      {"fixwright.dismiss", {{}, dismiss_finding}},
      {"fixwright.undo", {"Undoing", undo_fix}},
      {"fixwright.putBack", {"Fixing", put_back}},
      {"fixwright.reload", {{}, reload}},
      {"fixwright.loadPullRequest", {"Loading threads", load_pull_request}},
      {"fixwright.unloadPullRequest", {{}, unload_pull_request}},
      {"fixwright.scan", {"Scanning", scan_sources, Lane::scans}},
      {"fixwright.setNewSince", {"Comparing", set_new_since, Lane::comparisons}},
      {"fixwright.setBase", {{}, set_base}}};
  return table;
}

}  // namespace fixwright::lsp
