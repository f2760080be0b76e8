#include "core/app/engine.hpp"

#include <algorithm>

#include "core/app/fixing.hpp"
#include "core/app/hosting.hpp"
#include "core/base/clock.hpp"
#include "core/base/paths.hpp"
#include "core/load/scanning.hpp"
#include "core/locate/dismissing.hpp"
#include "core/publish/debts.hpp"
#include "core/run/undo.hpp"
#include "core/setup/agent_presets.hpp"
#include "core/setup/starter_config.hpp"

namespace fixwright {

std::string Engine::root_of(const std::string& folder) {
  try {
    if (const auto repository = Repository::find(folder)) return repository->root();
  } catch (const Error&) {
    return real_path(folder);  // The first look will meet the same fault, and tell of it.
  }
  return real_path(folder);
}

std::shared_ptr<const Workspace> Engine::open(const Request& request) const {
  auto workspace = Workspace::open(folder_, request.warn, request.overrides);
  workspace->repository();
  return workspace;
}

RepoState Engine::quiet_state() const {
  return RepoState(Workspace::open(folder_, [](const std::string&) {}));
}

std::shared_ptr<const View> Engine::look(const Request& request) {
  const auto workspace = open(request);
  WriteLock::recover_if_idle(workspace);
  return view_of(RepoState(workspace), request);
}

void Engine::scan(const Request& request, Host& host, const std::stop_token& stop) {
  const auto workspace = open(request);
  WriteLock::recover_if_idle(workspace);
  const Busy busy(host);
  fixwright::scan(workspace, consent_from(host, *workspace), activity_to(host), stop);
}

FixResult Engine::fix(const FixRequest& request, Host& host, const std::stop_token& stop) {
  return fix_findings(open(request), request, host, stop);
}

RunResult Engine::preview(const Request& request, const View& view, FindingIndex finding, const Option& option,
                          Host& host, const std::stop_token& stop) {
  if (!view.state_.workspace().git) {
    RunResult result;
    for (const auto& part : option.fix) result.preview[part.path()] = part.on_baseline();
    return result;
  }
  const auto workspace = open(request);
  const Busy busy(host);
  std::optional<WriteLock> lock;
  if (option.worded()) lock.emplace(workspace, stop);
  return run_selection(*view.catalog(), {{{finding, &option}}}, CommitStrategy::per_fix,
                       {.purpose = lock ? Purpose::propose : Purpose::preview},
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

std::shared_ptr<const View> Engine::dismiss(const View& view, const FindingIndexes& findings,
                                            const std::optional<std::string>& reason) {
  view.state_.workspace().repository();
  reason ? fixwright::dismiss(view.state_, *view.catalog(), findings, *reason)
         : undismiss(view.state_, *view.catalog(), findings);
  return std::make_shared<View>(view.state_, view.catalog());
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

Strings Engine::recent_commits(const View& view, int count) {
  const auto& git = view.state_.workspace().repository().git();
  return split_copies(git.attempt({"log", fmt::format("-{}", count), "--no-show-signature", "--format=%h %s"}).out,
                      '\n');
}

std::string Engine::keep_preview(const std::string& diff) {
  const auto workspace = Workspace::open(folder_, [](const std::string&) {});
  const auto& folder = workspace->state;
  if (!folder.writable()) return {};
  const auto name = fmt::format("previews/{}.diff", now_ms());
  folder.remove("previews");
  folder.write(name, diff);
  return folder.path(name);
}

void Engine::attach_editor() {
  if (editor_lock_) return;
  const auto state = quiet_state();
  if (!state.workspace().state.writable()) return;
  Debts(state).pay_abandoned();
  editor_lock_ = Debts::editor_lock(state.workspace().state);
}

void Engine::pay_debt(const std::string& path) {
  Debts(quiet_state()).pay(path);
}
void Engine::cancel_debt(const std::string& path) {
  Debts(quiet_state()).cancel(path);
}
void Engine::cancel_void_debts() {
  Debts(quiet_state()).cancel_void();
}

}  // namespace fixwright
