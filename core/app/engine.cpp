#include "core/app/engine.hpp"

#include <algorithm>
#include <utility>

#include "core/app/engine_call.hpp"
#include "core/app/fixed_by_hand.hpp"
#include "core/app/fixing.hpp"
#include "core/app/own_changes.hpp"
#include "core/base/clock.hpp"
#include "core/config/shared_dismissals.hpp"
#include "core/exec/shell.hpp"
#include "core/forge/forge.hpp"
#include "core/git/fix_log.hpp"
#include "core/git/hooks.hpp"
#include "core/handoff/team_review.hpp"
#include "core/own_changes/head_findings.hpp"
#include "core/plan/planning.hpp"
#include "core/setup/doctor/doctor.hpp"
#include "core/setup/init/agent_presets.hpp"
#include "core/setup/init/starter_config.hpp"
#include "core/sources/parallel_scan.hpp"
#include "core/state/trusted.hpp"
#include "core/status/dismissing.hpp"
#include "core/system/paths.hpp"
#include "core/uncommitted/origins.hpp"
#include "core/workspace/trust.hpp"

namespace fixwright {
namespace {

StarterConfig draft_config(const EngineCall& call, const std::string& agent, const AskToTrust& ask) {
  const Busy busy(call.host());
  return starter_config(RepoState(call.workspace()), {agent, ask, call.show_activity(), call.stop()});
}

/// Outside a repository nothing can be run, so the preview is each fix on the text that it was written for.
RunResult preview_without_repository(const std::vector<Choice>& choices) {
  RunResult result;
  for (const auto& choice : choices) {
    for (const auto& part : choice.option->fix) result.preview.try_emplace(part.path(), part.on_baseline());
  }
  return result;
}

/// Runs the sources if a request that only reads findings asks for that. Returns the error of those that failed.
std::optional<Error> scan_if_requested(const EngineCall& call, const Request& request, ScanTurns& turns,
                                       const ScanOptions& options) {
  WriteLock::recover_if_idle(call.workspace());
  const bool has_sources = !call.workspace()->config.sources.empty();
  if (request.scan == Request::Scan::always || (request.scan == Request::Scan::if_configured && has_sources))
    return call.scan(turns, options);
  return std::nullopt;
}

/// Returns findings of HEAD among which to look for an id that `current` lacks, or null. A request that does not scan
/// must run no command of the repository, so it gets only what earlier scans have left.
std::shared_ptr<const Catalog> findings_of_head_for(const std::string& id, const EngineCall& call,
                                                    const Request& request, const RepoState& state,
                                                    const Catalog& current) {
  if (request.scan != Request::Scan::always) return findings_fixed_by_hand_before_start(current, state, id);
  const Busy busy(call.host());
  auto checkout = call.base_checkout();
  return std::make_shared<Catalog>(
      load_findings_of_head(state, request.load, state.uncommitted_files(), {id}, checkout));
}

}  // namespace

std::string Engine::root_of(const std::string& directory) {
  try {
    if (const auto repository = Repository::find(directory)) return repository->root();
  } catch (const Error&) {
    return real_path(directory);  // The first request will meet the same error, and report it.
  }
  return real_path(directory);
}

std::shared_ptr<const FindingsSnapshot> Engine::scan_and_load(const EngineCall& call, const Request& request,
                                                              const ScanOptions& options) {
  if (const auto error = scan_if_requested(call, request, scan_turns_, options)) call.host().warn(error->what());
  auto snapshot = call.load(RepoState(call.workspace()), request);
  if (const auto& error = snapshot->staged_scan_error()) call.host().warn(error->what());
  return snapshot;
}

std::shared_ptr<const FindingsSnapshot> Engine::load(const Request& request, Host& host, const std::stop_token& stop) {
  return scan_and_load(EngineCall(directory_, request.overrides, host, stop), request, {});
}

ListResult Engine::list(const FilteredRequest& request, std::optional<Severity> fail_on, Host& host,
                        const std::stop_token& stop) {
  const EngineCall call(directory_, request.overrides, host, stop);
  auto scan_error = scan_if_requested(call, request, scan_turns_, call.scan_options_for(request));
  ListResult result{.snapshot = call.load(RepoState(call.workspace()), request), .scan_error = std::move(scan_error)};
  const auto& snapshot = *result.snapshot;
  if (!result.scan_error) result.scan_error = snapshot.staged_scan_error();
  const auto& catalog = *snapshot.catalog();
  result.findings = call.filter(snapshot, request, fail_on);
  if (!request.results_directory.empty())
    write_review_files({{snapshot.catalog(), result.findings}}, snapshot.config(), nullptr, request.results_directory);

  if (fail_on && !result.scan_error && request.scan != Request::Scan::always && request.load.discovers() &&
      !request.overrides.staged) {
    call.require_scans(catalog, request);
    result.gate_used_stored_scans =
        std::ranges::any_of(catalog.reports, [](const ReportInfo& report) { return !report.source.empty(); });
  }
  // Every caller needs the statuses. Computing them here sends their warnings to the host.
  const auto& statuses = snapshot.statuses();
  if (fail_on) {
    const GateRule rule{.fail_on = *fail_on, .compared_with_base = !request.filter.new_since.empty()};
    result.gate = judge_gate(catalog, statuses, result.findings, rule);
    if (result.scan_error) result.gate->error = std::exchange(result.scan_error, std::nullopt);
  }
  return result;
}

PlanResult Engine::plan(const FilteredRequest& request, Host& host, const std::stop_token& stop) {
  const EngineCall call(directory_, request.overrides, host, stop);
  const auto snapshot = scan_and_load(call, request, call.scan_options_for(request));
  const auto& catalog = snapshot->catalog();
  const auto findings = call.filter(*snapshot, request);
  std::shared_ptr<const Plan> shown(catalog, &catalog->plan);
  if (findings.size() != catalog->findings.size()) shown = std::make_shared<Plan>(narrow_plan(*catalog, findings));
  write_review_files({{catalog, findings}}, snapshot->config(), nullptr, request.results_directory);
  return {snapshot, shown, planned_count(*shown), is_quick_path(*shown)};
}

void Engine::scan(const Request& request, Host& host, const std::stop_token& stop) {
  const EngineCall call(directory_, request.overrides, host, stop);
  WriteLock::recover_if_idle(call.workspace());
  if (const auto error = call.scan(scan_turns_, {.max_output_bytes = max_output_bytes_in_editor})) throw Error(*error);
}

void Engine::set_report_base(const Request& request, const ReportInfo& report, const std::string& base, Host& host) {
  const EngineCall call(directory_, request.overrides, host, {});
  auto with_base = request.load;
  with_base.base = base;
  with_base.tolerant = false;
  // Loading the report stores its baselines, and later loads find them.
  load_report(RepoState(call.workspace()),
              {.name = report.name, .path = report.path, .written_ns = report.written_ns, .source = report.source},
              with_base);
}

FixLog Engine::fix_log() const {
  const auto repository = Repository::find(directory_);
  return repository ? read_fix_log(repository->git()) : FixLog();
}

Strings Engine::due_sources(const FindingsSnapshot& latest, const Strings& saved) {
  const auto& state = latest.state_;
  return source_watch_.due_sources({shared_workspace_of(state), *latest.catalog(), state.head().commit}, saved);
}

SourceWatch::Result Engine::scan_watched_source(const FindingsSnapshot& latest, const std::string& name, Host& host,
                                                const std::stop_token& stop) {
  const EngineCall call(latest, host, stop);
  return source_watch_.scan(name, {call.workspace(), *latest.catalog(), latest.state_.head().commit}, call.consent(),
                            call.show_activity(), stop);
}

std::set<std::string> Engine::findings_older_than(const FindingsSnapshot& snapshot, const std::string& revision,
                                                  Host& host, const std::stop_token& stop) {
  const EngineCall call(snapshot, host, stop);
  FilteredRequest request;
  request.load.directory = snapshot.root();
  request.filter.new_since = revision;
  const auto& findings = snapshot.catalog()->findings;
  std::set<std::string> ids;
  for (const auto& finding : findings) ids.insert(finding.id);
  for (const auto index : call.filter(snapshot, request)) ids.erase(findings[index].id);
  return ids;
}

FixResult Engine::fix(const FixRequest& request, Host& host, const std::stop_token& stop) {
  auto inputs = read_selection_inputs(request);
  auto overrides = request.overrides;
  if (!request.policy_file.empty()) overrides.protected_files.push_back(real_path(request.policy_file));
  const EngineCall call(directory_, overrides, host, stop);
  return fix_findings(call, request, std::move(inputs), previews_, scan_turns_);
}

RunResult Engine::preview(const Request& request, const FindingsSnapshot& snapshot, std::vector<Choice> choices,
                          Host& host, const std::stop_token& stop) {
  if (!snapshot.state_.workspace().git) return preview_without_repository(choices);
  const EngineCall call(directory_, request.overrides, host, stop);
  const Busy busy(host);
  const bool runs_fixer = choices.size() == 1 && choices[0].needs_fixer();
  const bool has_formatters = !call.workspace()->config.formatters.empty();
  std::optional<WriteLock> lock;
  if (runs_fixer || has_formatters) lock.emplace(call.workspace(), stop);
  return run_selection(*snapshot.catalog(), {std::move(choices)}, {},
                       {.purpose = runs_fixer ? Purpose::propose : Purpose::preview, .formats_preview = has_formatters},
                       call.run_environment(RepoState(call.workspace()), lock), &previews_);
}

Outcome Engine::preview_option(const FindingQuestions& questions, FindingIndex finding, const Option& option,
                               Host& host) {
  const auto& snapshot = questions.snapshot;
  const EngineCall call(snapshot, host, {});
  return run_selection(*snapshot.catalog(), {.choices = {{finding, &option}}}, {}, {.purpose = Purpose::preview},
                       call.run_environment(snapshot.state_, std::nullopt), nullptr)
      .summary.outcomes[0];
}

Summary Engine::undo(const Request& request, const Strings& ids, Purpose purpose, Host& host,
                     const std::stop_token& stop) {
  const EngineCall call(directory_, request.overrides, host, stop);
  const Busy busy(host);
  std::optional<WriteLock> lock;
  if (purpose == Purpose::land) lock.emplace(call.workspace(), stop);
  return run_undo(ids, {.purpose = purpose, .skips_hooks = request.skips_hooks},
                  call.run_environment(RepoState(call.workspace()), lock));
}

DismissResult Engine::dismiss(const FindingsSnapshot& snapshot, const FindingIndexes& findings,
                              const std::optional<std::string>& reason, Audience audience, Host& host) {
  const EngineCall call(snapshot, host, {});
  call.workspace()->repository();  // This throws outside a repository.
  // The result shows what was asked for, although a dismissal for the team is not staged yet.
  const auto state = snapshot.state_.viewing(Layer::working);
  DismissResult result{std::make_shared<FindingsSnapshot>(state, snapshot.catalog(), snapshot.warnings_)};
  if (reason) {
    fixwright::dismiss(snapshot.state_, *snapshot.catalog(), findings, *reason, audience);
    if (audience == Audience::team) result.file_to_commit = shared_dismissals_file;
  } else {
    undismiss(snapshot.state_, *snapshot.catalog(), findings);
  }
  return result;
}

VerifyResult Engine::verify(const VerifyRequest& request, Host& host, const std::stop_token& stop) const {
  return verify_request(directory_, request, host, stop);
}

Summary Engine::commit(const OwnFixRequest& request, Host& host, const std::stop_token& stop) const {
  return commit_own_fix(EngineCall(directory_, request.overrides, host, stop), request);
}

ShowResult Engine::show(const Request& request, const std::string& id, Host& host, const std::stop_token& stop) {
  const EngineCall call(directory_, request.overrides, host, stop);
  auto snapshot = scan_and_load(call, request, {});
  if (!snapshot->catalog()->find(id) && request.load.discovers() && !request.overrides.staged) {
    const auto state = snapshot->state_;
    if (auto at_head = findings_of_head_for(id, call, request, state, *snapshot->catalog());
        at_head && at_head->find(id)) {
      host.warn(fmt::format("your uncommitted changes remove {}, so it is shown as HEAD has it.", id));
      snapshot =
          std::make_shared<FindingsSnapshot>(state.viewing(Layer::head), std::move(at_head), snapshot->warnings_);
    }
  }
  const auto index = finding_with_id(*snapshot->catalog(), id);
  return {std::move(snapshot), index};
}

std::string Engine::show_json(const Request& request, const std::string& id, Host& host, const std::stop_token& stop,
                              HintRenderer render_hint) {
  const auto [snapshot, index] = show(request, id, host, stop);
  return to_json(snapshot->list({index}).rows[0], snapshot->details(index), render_hint);
}

std::shared_ptr<const PullRequest> Engine::fetch_pull_request(const Request& request, int number, Host& host,
                                                              const std::stop_token& stop) const {
  const EngineCall call(directory_, request.overrides, host, stop);
  return std::make_shared<PullRequest>(Forge(call.workspace()->root, stop).pull_request(number));
}

Replies Engine::reply(const Request& request, bool dry_run, Host& host, const std::stop_token& stop) {
  const EngineCall call(directory_, request.overrides, host, stop);
  const RepoState state(call.workspace());
  const Busy busy(host);
  return reply_to_threads(state, request.load.pull_request, dry_run, call.show_activity(), stop);
}

std::optional<Strings> Engine::init(const Request& request, const std::string& agent, Host& host,
                                    const std::stop_token& stop) {
  const std::scoped_lock lock(config_mutex_);
  const EngineCall call(directory_, request.overrides, host, stop);
  const auto& workspace = call.workspace();
  const auto path = join_path(workspace->root, config_files[0]);
  if (!exists(path)) {
    auto starter = draft_config(call, agent, [&](const Strings& commands) { return host.trusts(commands); });
    write_file(path, starter.text);
    return std::move(starter.notes);
  }
  if (agent.empty()) fail("{} already exists. Edit it, or remove it and run this again.", config_files[0]);
  if (std::ranges::count(workspace->config.fixers, agent, &Fixer::name) > 0)
    fail("{} already has a fixer named {}. Edit that entry to change it.", config_files[0], agent);
  append_file(path, agent_config(agent));
  return std::nullopt;
}

void Engine::init_and_scan(const Request& request, Host& host, const std::stop_token& stop) {
  // A copy of a starter config without sources is kept, so that it can be written anew unless the user has edited it.
  constexpr std::string_view starter_copy = "starter.toml";
  const EngineCall call(directory_, request.overrides, host, stop);
  const auto& workspace = *call.workspace();
  const auto path = join_path(workspace.root, config_files[0]);
  const bool writes_config = !exists(path) || read_file(path) == workspace.state.read(starter_copy);
  if (writes_config) {
    const std::scoped_lock lock(config_mutex_);
    bool is_allowed = true;
    const auto starter = draft_config(call, "", [&](const Strings& commands) {
      is_allowed = host.trusts(commands);
      return is_allowed;
    });
    replace_file(path, starter.text);
    host.config_written(starter.notes);
    // The scan would ask the user the same question again.
    if (!is_allowed)
      fail(
          "untrusted: this repository's commands were not allowed to run. Run `fixwright trust` to review and allow "
          "them.");
  }
  if (load_config(workspace.root).sources.empty()) {
    if (writes_config) workspace.state.write(starter_copy, read_file(path).value_or(""));
    fail("{} names no linter that is ready to run. {}, or add a [[source]] to it.", config_files[0],
         writes_config ? "Install a linter and set up again" : "Install a linter and remove that file");
  }
  workspace.state.remove(starter_copy);
  scan(request, host, stop);
}

std::vector<Diagnosis> Engine::doctor(const Request& request, bool quick, Host& host, const std::stop_token& stop) {
  const EngineCall call(directory_, request.overrides, host, stop);
  std::vector<Diagnosis> diagnoses;
  const auto report = [&](Diagnosis diagnosis) {
    host.diagnosed(diagnosis);
    diagnoses.push_back(std::move(diagnosis));
  };
  const Busy busy(host);
  run_doctor(call.workspace(), {request.load, quick, call.consent(), scan_turns_, report, call.show_activity(), stop});
  return diagnoses;
}

Strings Engine::commands(const Request& request, Host& host) const {
  const EngineCall call(directory_, request.overrides, host, {});
  return repository_commands(*call.workspace());
}

bool Engine::is_trusted(const std::string& root, const Strings& commands) {
  return fixwright::is_trusted(root, commands);
}

void Engine::trust(const std::string& root, const Strings& commands) {
  remember_trust(root, commands);
}

void Engine::revoke_trust(const std::string& root) {
  forget_trust(root);
}

bool Engine::runs_inside_own_commit() {
  return is_inside_our_commit();
}

void Engine::scan_head(const FindingsSnapshot& snapshot, FindingIndexes findings, Host& host,
                       const std::stop_token& stop) {
  const EngineCall call(snapshot, host, stop);
  auto checkout = call.base_checkout();
  const auto& catalog = *snapshot.catalog();
  // A scan of a whole project takes too long to be started just in case.
  std::erase_if(findings, [&](FindingIndex index) {
    const auto* source = source_to_ask(snapshot.config(), catalog, catalog.findings[index]);
    return source == nullptr || !takes_files(*source);
  });
  origins_of(snapshot.state_, catalog, best_choices(catalog, snapshot.statuses(), findings), checkout,
             WithoutScan::scan);
}

Patch Engine::changes_in(const FindingsSnapshot& snapshot, const ObjectId& commit) {
  const auto& state = snapshot.state_;
  const auto& git = state.workspace().repository().git();
  const ObjectId parent(trim(git.output({"rev-parse", "--verify", commit + '^'})));
  Patch patch;
  for (const auto& path : nul_separated(git.output({"diff-tree", "-r", "--name-only", "-z", parent, commit})))
    patch[path] = FileChange::between(state.text_at(parent, path), state.text_at(commit, path));
  return patch;
}

Strings Engine::recent_commits(const FindingsSnapshot& snapshot, int count) {
  const auto& git = snapshot.state_.workspace().repository().git();
  const auto log = git.attempt({"log", fmt::format("-{}", count), "--no-show-signature", "--format=%h %s"});
  return split_copies(log.out, '\n');
}

std::string Engine::save_preview(const std::string& diff) {
  const std::scoped_lock lock(preview_file_mutex_);
  const auto workspace = Workspace::open(directory_, [](const std::string&) {});
  const auto& state_directory = workspace->state;
  if (!state_directory.writable()) return {};
  const auto name = fmt::format("previews/{}.diff", now_ms());
  state_directory.remove("previews");
  state_directory.write(name, diff);
  return state_directory.path(name);
}

}  // namespace fixwright
