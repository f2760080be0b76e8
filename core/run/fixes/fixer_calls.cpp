#include "core/run/fixes/fixer_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "core/base/digest.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

FindingIndexes key_of(const Targets& targets) {
  FindingIndexes key;
  for (const auto& target : targets) key.push_back(target.index);
  std::ranges::sort(key);
  return key;
}

/// Identifies a call across runs. It uses the findings' ids, which survive a new scan, and not their keys.
std::uint64_t preview_key(const Task& task, const Targets& targets) {
  Digest digest;
  digest.add(task.fixer()->command);
  for (const auto& target : targets) {
    digest.add(target.finding->id).add(target.finding->title).add(target.finding->description);
    if (target.choice != nullptr) digest.add(target.option->heading()).add(target.choice->instructions);
  }
  return digest.value();
}

/// Returns a name for the reply that no file in `cwd` has. The reply is not in `.git` with the brief, because a coding
/// agent's sandbox may allow writes only to the files of the project.
std::string unused_reply_file(const std::string& cwd, Stack& stack) {
  std::string name = ".fixwright-reply.json";
  while (stack.base_text(join_path(cwd, name))) name.insert(1, "_");
  return name;
}

Refusal disputed_because(std::string reason) {
  if (reason.ends_with('.')) reason.pop_back();
  return {Code::disputed, "the fixer calls it a false positive: " + reason, {Hint::Kind::dismiss}};
}

}  // namespace

FixerCalls::FixerCalls(const Schedule& schedule, const RunOptions& options, Stack& stack, Checkouts& checkouts,
                       Host& host, ShowActivity show)
    : options_(options), stack_(stack), checkouts_(checkouts), host_(host), show_(std::move(show)) {
  for (const auto& task : schedule.tasks) {
    if (task.fixer() != nullptr && !task.targets[0].finding->path_rules_out_fixer())
      by_phase_[task.phase].push_back(&task);
  }
}

void FixerCalls::announce() const {
  CallForecast forecast;
  for (const auto& phase : by_phase_) {
    for (const auto* task : phase.second) forecast.findings += task->targets.size();
    forecast.calls += phase.second.size();
  }
  forecast.at_most = std::min(forecast.calls * (1 + static_cast<std::size_t>(options_.retries)), calls_left());
  forecast.calls = std::min(forecast.calls, calls_left());
  host_.announce(forecast);
}

std::vector<FixerCalls::PendingCall> FixerCalls::calls_to_start_with(PendingCall first) {
  constexpr std::size_t max_at_once = 32;
  const auto has_standing = [&](Stack::FindingState standing) {
    return [&, standing](FindingIndex index) { return stack_.state_of(index) == standing; };
  };
  const auto* task = first.task;
  const bool runs_alone = task->phase == 0 || retries_of(first.targets) > 0;
  std::vector<PendingCall> ready{std::move(first)};
  if (runs_alone) return ready;
  for (const auto* other : by_phase_.at(task->phase)) {
    if (ready.size() == std::min(max_at_once, calls_left())) break;
    auto targets = undisputed(stack_.open_targets(*other));
    if (other == task || targets.empty() || calls_.contains(key_of(targets))) continue;
    if (options_.previews != nullptr && options_.previews->contains(preview_key(*other, targets))) continue;
    const auto& must_come_first = std::get<Task::FixerCall>(other->source).after;
    if (std::ranges::any_of(other->dependencies, has_standing(Stack::FindingState::failed))) continue;
    if (std::ranges::any_of(must_come_first, has_standing(Stack::FindingState::pending))) continue;
    ready.push_back({other, std::move(targets)});
  }
  return ready;
}

void FixerCalls::call(const std::vector<PendingCall>& pending) {
  if (count_ == 0) announce();
  count_ += pending.size();
  show_(pending.size() == 1 ? "running the fixer for " + pending[0].targets[0].finding->id
                            : fmt::format("running {} fixers", pending.size()));
  const auto tree = stack_.snapshot();
  std::vector<std::future<FixerRun>> running;
  for (const auto& [task, targets] : pending) {
    const auto& call = calls_[key_of(targets)];
    const auto read = [&](const std::string& path) { return stack_.base_text(path); };
    const auto& cwd = task->fixer()->cwd;
    const BriefContext context{.config = stack_.state().workspace().config,
                               .read = read,
                               .attempt = call.retries + 1,
                               .last_failure = call.last_failure,
                               .cwd = cwd,
                               .reply_file = unused_reply_file(cwd, stack_)};
    FixerInvocation invocation{task->fixer(), targets, context.attempt, make_brief(targets, context),
                               context.reply_file};
    running.push_back(std::async(std::launch::async, run_fixer, std::move(invocation), std::cref(tree),
                                 std::ref(**checkouts_.for_fixer(running.size()))));
  }
  for (std::size_t slot = 0; slot < pending.size(); ++slot)
    record(pending[slot], running[slot].get(), **checkouts_.for_fixer(slot));
  checkouts_.restore_shared();
}

void FixerCalls::record(const PendingCall& ended, const FixerRun& run, const Checkout& checkout) {
  const auto& state_directory = stack_.state().workspace().state;
  const auto log = run.output.empty() ? "" : state_directory.keep_log(ended.targets[0].finding->id, run.output);
  const auto notes = std::make_shared<const FixerNotes>(FixerNotes{log, run.reply.summary});
  const auto patch = run.changes ? patch_of(*run.changes, checkout, stack_) : run.changes.refusal();
  CallResult result{nullptr, notes};
  if (patch) {
    result.fix = &fixes_.emplace_back(fix_of(*patch));
    if (!run.reply.problem.empty())
      result.warnings = {"the fixer's reply was ignored, because it " + run.reply.problem};
  } else {
    auto refusal = patch.refusal();
    refusal.log = log;
    result.fix = std::move(refusal);
  }
  auto& state = calls_[key_of(ended.targets)];
  state.result = std::move(result);

  for (const auto& target : ended.targets) {
    const auto reason = run.reply.disputes.find(target.finding->id);
    if (reason != run.reply.disputes.end())
      disputes_[target.index] = {std::make_shared<Refusal>(disputed_because(reason->second)), notes};
  }
  const auto rest = undisputed(ended.targets);
  if (rest.size() < ended.targets.size()) {
    calls_[key_of(rest)] = state;
    leave_out_disputed();
  }
  if (patch && options_.purpose == Purpose::propose) keep_for_later(*ended.task, rest, {*patch, notes});
}

void FixerCalls::keep_for_later(const Task& task, const Targets& targets, PreviewedChange change) const {
  if (options_.previews != nullptr) (*options_.previews)[preview_key(task, targets)] = std::move(change);
}

void FixerCalls::leave_out_disputed() {
  std::map<FindingIndexes, CallState> shortened_calls;
  for (const auto& [key, state] : calls_) {
    auto rest = key;
    const auto removed = std::erase_if(rest, [&](FindingIndex index) { return disputes_.contains(index); });
    if (removed > 0) shortened_calls.try_emplace(std::move(rest), state);
  }
  calls_.merge(shortened_calls);
}

const FixerCalls::Dispute* FixerCalls::dispute_of(FindingIndex finding) const {
  const auto dispute = disputes_.find(finding);
  return dispute == disputes_.end() ? nullptr : &dispute->second;
}

Targets FixerCalls::undisputed(Targets targets) const {
  std::erase_if(targets, [&](const Target& target) { return disputes_.contains(target.index); });
  return targets;
}

std::optional<FixerCalls::CallResult> FixerCalls::take_preview(const Task& task, const Targets& targets) {
  if (options_.previews == nullptr || retries_of(targets) > 0) return std::nullopt;
  const auto preview = options_.previews->find(preview_key(task, targets));
  if (preview == options_.previews->end()) return std::nullopt;
  const auto& [patch, notes] = preview->second;
  const auto is_unchanged = [&](const auto& file) { return file.second.before == stack_.base_text(file.first); };
  std::optional<CallResult> result;
  if (std::ranges::all_of(patch, is_unchanged)) result = CallResult{&fixes_.emplace_back(fix_of(patch)), notes};
  if (options_.purpose == Purpose::land) options_.previews->erase(preview);
  return result;
}

FixerCalls::CallResult FixerCalls::result_for(const Task& task, const Targets& targets) {
  auto& state = calls_[key_of(targets)];
  if (!state.result) state.result = take_preview(task, targets);
  if (state.result) return *state.result;
  if (calls_left() == 0)
    return {Refusal{Code::budget, "this run has reached its limit of fixer calls", {Hint::Kind::raise_budget}}};
  if (const auto checkout = checkouts_.for_fixer(0); !checkout) return {checkout.refusal()};
  call(calls_to_start_with({&task, targets}));
  return state.result.value();
}

bool FixerCalls::has_result(const Targets& targets) const {
  const auto rest = undisputed(targets);
  const auto call = calls_.find(key_of(rest));
  return rest.empty() || (call != calls_.end() && call->second.result);
}

bool FixerCalls::try_again(const Task& task, const Targets& tried, const Targets& rest, std::string failure) {
  if (task.fixer() == nullptr) return false;
  // The retry is already arranged if this candidate was dropped from the stack and is being prepared again.
  if (rest.size() < tried.size() && calls_.contains(key_of(rest))) return true;
  const auto retries = retries_of(tried);
  if (retries >= options_.retries || calls_left() == 0) return false;
  calls_[key_of(rest)] = {.retries = retries + 1, .last_failure = std::move(failure)};
  return true;
}

int FixerCalls::retries_of(const Targets& targets) const {
  const auto call = calls_.empty() ? calls_.end() : calls_.find(key_of(targets));
  return call == calls_.end() ? 0 : call->second.retries;
}

}  // namespace fixwright
