#include "core/run/fixes/fixer_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "core/base/digest.hpp"
#include "core/run/fixes/fixers.hpp"

namespace fixwright {
namespace {

FindingIndexes key_of(const Targets& targets) {
  FindingIndexes key;
  for (const auto& target : targets) key.push_back(target.index);
  std::ranges::sort(key);
  return key;
}

/// By id and not by key, so that a scan in between does not lose the preview.
std::uint64_t preview_name(const Task& task, const Targets& targets) {
  Digest digest;
  digest.add(task.fixer()->command);
  for (const auto& target : targets) {
    digest.add(target.finding->id).add(target.finding->title).add(target.finding->description);
    if (target.choice != nullptr) digest.add(target.option->heading()).add(target.choice->instructions);
  }
  return digest.value();
}

}  // namespace

FixerCalls::FixerCalls(const Schedule& schedule, const RunOptions& options, Stack& stack, Checkouts& checkouts,
                       Host& host, ShowActivity show)
    : options_(options), stack_(stack), checkouts_(checkouts), host_(host), show_(std::move(show)) {
  for (const auto& task : schedule.tasks) {
    if (task.fixer() != nullptr) by_phase_[task.phase].push_back(&task);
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

std::vector<FixerCalls::PendingCall> FixerCalls::ready_with(PendingCall order) {
  constexpr std::size_t max_at_once = 32;
  const auto is = [&](Stack::Standing standing) {
    return [&, standing](FindingIndex index) { return stack_.standing(index) == standing; };
  };
  const auto* task = order.task;
  const bool alone = task->phase == 0 || retries_of(order.targets) > 0;
  std::vector<PendingCall> ready{std::move(order)};
  for (const auto* other : alone ? std::span<const Task*>() : by_phase_.at(task->phase)) {
    if (ready.size() == std::min(max_at_once, calls_left())) break;
    auto targets = stack_.open_targets(*other);
    if (other != task && !targets.empty() && !calls_.contains(key_of(targets)) &&
        std::ranges::none_of(other->dependencies, is(Stack::Standing::failed)) &&
        std::ranges::none_of(std::get<Task::FixerCall>(other->source).after, is(Stack::Standing::waiting)))
      ready.push_back({other, std::move(targets)});
  }
  return ready;
}

void FixerCalls::call(const std::vector<PendingCall>& orders) {
  if (count_ == 0) announce();
  count_ += orders.size();
  show_(orders.size() == 1 ? "running the fixer for " + orders[0].targets[0].finding->id
                           : fmt::format("running {} fixers", orders.size()));
  const auto tree = stack_.tree();
  std::vector<std::future<Result<EntryChanges>>> running;
  for (const auto& [task, targets] : orders) {
    const auto& call = calls_[key_of(targets)];
    const auto read = [&](const std::string& path) { return stack_.head(path); };
    FixerInvocation order{task->fixer(), targets, call.retries + 1,
                          make_brief(targets, read, call.retries + 1, call.last_failure, task->fixer()->cwd)};
    running.push_back(std::async(std::launch::async, run_fixer, std::move(order), std::cref(tree),
                                 std::ref(**checkouts_.for_fixer(running.size()))));
  }
  for (std::size_t slot = 0; slot < orders.size(); ++slot) {
    const auto changes = running[slot].get();
    const auto patch = changes ? patch_of(*changes, **checkouts_.for_fixer(slot), stack_) : changes.refusal();
    if (patch && options_.previews != nullptr && options_.purpose == Purpose::propose)
      (*options_.previews)[preview_name(*orders[slot].task, orders[slot].targets)] = *patch;
    calls_[key_of(orders[slot].targets)].result =
        patch ? Result<const Fix*>(&fixes_.emplace_back(fix_of(*patch))) : patch.refusal();
  }
}

const Fix* FixerCalls::take_preview(const Task& task, const Targets& targets) {
  if (options_.previews == nullptr || retries_of(targets) > 0) return nullptr;
  const auto preview = options_.previews->find(preview_name(task, targets));
  if (preview == options_.previews->end()) return nullptr;
  const auto is_as_then = [&](const auto& file) { return file.second.before == stack_.head(file.first); };
  const auto* fix =
      std::ranges::all_of(preview->second, is_as_then) ? &fixes_.emplace_back(fix_of(preview->second)) : nullptr;
  if (options_.purpose == Purpose::land) options_.previews->erase(preview);
  return fix;
}

Result<const Fix*> FixerCalls::result_for(const Task& task, const Targets& targets) {
  auto& own = calls_[key_of(targets)];
  if (const auto* preview = own.result ? nullptr : take_preview(task, targets)) own.result = preview;
  if (own.result) return *own.result;
  if (calls_left() == 0)
    return Refusal{Code::budget, "the fixer calls that this run may make are used up", {Hint::Kind::raise_budget}};
  if (const auto checkout = checkouts_.for_fixer(0); !checkout) return checkout.refusal();
  call(ready_with({&task, targets}));
  return own.result.value();
}

bool FixerCalls::has_result(const Targets& targets) const {
  const auto call = calls_.find(key_of(targets));
  return call != calls_.end() && call->second.result;
}

bool FixerCalls::try_again(const Task& task, const Targets& tried, const Targets& rest, std::string failure) {
  if (task.fixer() == nullptr) return false;
  // Its candidate was dropped, and the next try is ordered already.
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
