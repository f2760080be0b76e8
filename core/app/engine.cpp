#include "core/app/engine.hpp"

#include <algorithm>

#include "core/app/fixing.hpp"
#include "core/app/hosting.hpp"
#include "core/base/clock.hpp"
#include "core/forge/forge.hpp"
#include "core/gate/filtering.hpp"
#include "core/publish/deferred_writes.hpp"
#include "core/run/schedule/undo.hpp"
#include "core/setup/agent_presets.hpp"
#include "core/setup/starter_config.hpp"
#include "core/sources/scanning.hpp"
#include "core/status/dismissing.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

std::string Engine::root_of(const std::string& directory) {
  try {
    if (const auto repository = Repository::find(directory)) return repository->root();
  } catch (const Error&) {
    return real_path(directory);  // The first look will meet the same fault, and tell of it.
  }
  return real_path(directory);
}

std::shared_ptr<const Workspace> Engine::open(const Request& request) const {
  auto workspace = Workspace::open(directory_, request.warn, request.overrides);
  workspace->repository();
  return workspace;
}

RepoState Engine::quiet_state() const {
  return RepoState(Workspace::open(directory_, [](const std::string&) {}));
}

std::shared_ptr<const FindingsSnapshot> Engine::load(const Request& request) {
  const auto workspace = open(request);
  WriteLock::recover_if_idle(workspace);
  return view_of(RepoState(workspace), request);
}

FindingIndexes Engine::filter(const FindingsSnapshot& view, const Filter& filter, const std::string& directory,
                              Host& host, const std::stop_token& stop) {
  const Busy busy(host);
  return filter_findings(view.state_, *view.catalog(), filter, directory, consent_from(host, view.state_.workspace()),
                         activity_to(host), stop);
}

void Engine::scan(const Request& request, Host& host, const std::stop_token& stop) {
  const auto workspace = open(request);
  WriteLock::recover_if_idle(workspace);
  const Busy busy(host);
  const auto consent = consent_from(host, *workspace);
  if (!workspace->config.sources.empty()) consent();  // A question must not hold the watched sources up.
  const std::scoped_lock lock(scanning_);
  fixwright::scan(workspace, consent, activity_to(host), stop);
}

SourceWatch::Round Engine::follow_sources(const FindingsSnapshot& view, Strings saved, Host& host,
                                          const std::stop_token& stop) {
  const auto& state = view.state_;
  const std::shared_ptr<const Workspace> workspace(std::make_shared<RepoState>(state), &state.workspace());
  const std::scoped_lock lock(scanning_);
  return source_watch_.catch_up({workspace, *view.catalog(), state.head().commit, std::move(saved)},
                                consent_from(host, state.workspace()), activity_to(host), stop);
}

FixResult Engine::fix(const FixRequest& request, Host& host, const std::stop_token& stop) {
  return fix_findings(open(request), request, previews_, host, stop);
}

RunResult Engine::preview(const Request& request, const FindingsSnapshot& view, std::vector<Choice> choices, Host& host,
                          const std::stop_token& stop) {
  if (!view.state_.workspace().git) {
    RunResult result;
    for (const auto& choice : choices) {
      for (const auto& part : choice.option->fix) result.preview.try_emplace(part.path(), part.on_baseline());
    }
    return result;
  }
  const auto workspace = open(request);
  const Busy busy(host);
  std::optional<WriteLock> lock;
  if (choices.size() == 1 && choices[0].option->is_prose_only()) lock.emplace(workspace, stop);
  return run_selection(*view.catalog(), {std::move(choices)}, CommitStrategy::per_fix,
                       {.purpose = lock ? Purpose::propose : Purpose::preview, .previews = &previews_},
                       {RepoState(workspace), lock ? &*lock : nullptr, consent_from(host, *workspace), host, stop});
}

Summary Engine::undo(const Request& request, const Strings& ids, Purpose purpose, Host& host,
                     const std::stop_token& stop) {
  const auto workspace = open(request);
  const Busy busy(host);
  std::optional<WriteLock> lock;
  if (purpose == Purpose::land) lock.emplace(workspace, stop);
  const RepoState state(workspace);
  auto summary = run(schedule_undo(state, ids), {.purpose = purpose},
                     {state, lock ? &*lock : nullptr, consent_from(host, *workspace), host, stop})
                     .summary;
  summary.undoes = true;
  return summary;
}

std::shared_ptr<const FindingsSnapshot> Engine::dismiss(const FindingsSnapshot& view, const FindingIndexes& findings,
                                                        const std::optional<std::string>& reason, Audience audience) {
  view.state_.workspace().repository();
  reason ? fixwright::dismiss(view.state_, *view.catalog(), findings, *reason, audience)
         : undismiss(view.state_, *view.catalog(), findings);
  return std::make_shared<FindingsSnapshot>(view.state_, view.catalog());
}

void Engine::name_base(const Request& request, const ReportInfo& report, const std::string& base) {
  auto load = request.load;
  load.base = base;
  load.tolerant = false;
  // Locating stores the baselines, and the next look finds them.
  load_report(RepoState(open(request)),
              {.name = report.name, .path = report.path, .written_ns = report.written_ns, .source = report.source},
              load);
}

std::shared_ptr<const PullRequest> Engine::fetch_pull_request(const Request& request, int number,
                                                              const std::stop_token& stop) const {
  return std::make_shared<PullRequest>(Forge(open(request)->root, stop).pull_request(number));
}

Replies Engine::reply(const Request& request, bool dry_run, Host& host, const std::stop_token& stop) {
  const RepoState state(open(request));
  const Busy busy(host);
  return reply_to_threads(state, request.load.pull_request, dry_run, activity_to(host), stop);
}

std::optional<Strings> Engine::init(const Request& request, const std::string& agent) {
  const auto workspace = open(request);
  const auto path = join_path(workspace->root, config_files[0]);
  if (!exists(path)) {
    auto starter = starter_config(RepoState(workspace), agent);
    write_file(path, starter.text);
    return std::move(starter.notes);
  }
  if (agent.empty()) fail("{} exists already. Edit it, or remove it and run this again.", config_files[0]);
  if (std::ranges::count(workspace->config.fixers, agent, &Fixer::name) > 0)
    fail("{} has a fixer named {} already.", config_files[0], agent);
  append_file(path, agent_config(agent));
  return std::nullopt;
}

void Engine::doctor(const Request& request, const std::function<void(Diagnosis)>& tell, Host& host,
                    const std::stop_token& stop) {
  const auto workspace = open(request);
  const Busy busy(host);
  examine(WriteLock(workspace, stop), consent_from(host, *workspace), request.load, tell, activity_to(host), stop);
}

Strings Engine::commands(const Request& request) const {
  return repository_commands(*open(request));
}

Patch Engine::changes_in(const FindingsSnapshot& view, const ObjectId& commit) {
  const auto& state = view.state_;
  const auto& git = state.workspace().repository().git();
  const ObjectId parent(trim(git.output({"rev-parse", "--verify", commit + '^'})));
  Patch patch;
  for (const auto& path : nul_separated(git.output({"diff-tree", "-r", "--name-only", "-z", parent, commit})))
    patch[path] = FileChange::between(state.text_at(parent, path), state.text_at(commit, path));
  return patch;
}

Strings Engine::recent_commits(const FindingsSnapshot& view, int count) {
  const auto& git = view.state_.workspace().repository().git();
  return split_copies(git.attempt({"log", fmt::format("-{}", count), "--no-show-signature", "--format=%h %s"}).out,
                      '\n');
}

std::string Engine::keep_preview(const std::string& diff) {
  const auto workspace = Workspace::open(directory_, [](const std::string&) {});
  const auto& directory = workspace->state;
  if (!directory.writable()) return {};
  const auto name = fmt::format("previews/{}.diff", now_ms());
  directory.remove("previews");
  directory.write(name, diff);
  return directory.path(name);
}

void Engine::attach_editor() {
  const std::scoped_lock lock(attaching_);
  if (editor_lock_) return;
  const auto state = quiet_state();
  if (!state.workspace().state.writable()) return;
  DeferredWrites(state).flush_abandoned();
  editor_lock_ = DeferredWrites::editor_lock(state.workspace().state);
}

Strings Engine::adopt_debts() {
  const std::scoped_lock lock(attaching_);
  const auto directory = watch_.state_directory();
  if (editor_lock_ || (directory && !has_deferred_writes(*directory))) return {};
  const auto state = quiet_state();
  auto paths = state.workspace().state.writable() ? DeferredWrites(state).abandoned() : Strings();
  if (!paths.empty()) editor_lock_ = DeferredWrites::editor_lock(state.workspace().state);
  return paths;
}

std::optional<FileChange> Engine::debt(const std::string& path) const {
  const auto state = quiet_state();
  return DeferredWrites(state).owed(path, state.disk_text(path));
}

void Engine::pay_debt(const std::string& path) {
  DeferredWrites(quiet_state()).flush(path);
}
void Engine::cancel_debt(const std::string& path) {
  DeferredWrites(quiet_state()).cancel(path);
}
void Engine::cancel_void_debts() {
  DeferredWrites(quiet_state()).drop_obsolete();
}

}  // namespace fixwright
