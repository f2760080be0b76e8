#include "core/run/stack/ledger_records.hpp"

#include <fmt/core.h>

#include <unordered_map>
#include <unordered_set>

#include "core/base/clock.hpp"

namespace fixwright {
namespace {

using SameFinalFix = std::vector<const TaskResult*>;

/// Fixes that a formatter or a hook has merged can only be undone together, so they get one entry.
std::vector<SameFinalFix> by_final_fix(const Candidate& candidate) {
  std::vector<SameFinalFix> groups;
  std::unordered_map<const Fix*, std::size_t> positions;
  for (const auto* fix : candidate.fixes()) {
    const bool may_be_merged = fix->final_fix != fix->fix;
    const auto position =
        may_be_merged ? positions.try_emplace(fix->final_fix, groups.size()).first->second : groups.size();
    if (position == groups.size()) groups.emplace_back();
    groups[position].push_back(fix);
  }
  return groups;
}

LedgerEntry entry_for(const SameFinalFix& fixes, const BaseTree& base, std::string name) {
  const auto& fix = *fixes[0];
  LedgerEntry entry{.name = std::move(name), .commit = fix.commit, .base = base.layer()};
  if (const auto* undo = fix.task->undo()) {
    entry.findings = {{undo->finding->id, undo->finding->key}};
    entry.undoes = undo->entry->name;
    return entry;
  }
  // An undo shows the title, and only its commit message needs the scope.
  entry.title = fix.targets[0].title();
  if (!entry.commit.empty()) {
    entry.scope = fix.targets[0].finding->scope();
    entry.branch = base.state().head().branch;
  }
  for (const auto* each : fixes) {
    for (const auto& target : each->targets) {
      auto& finding = entry.findings.emplace_back(LedgerEntry::FixedFinding{target.finding->id, target.finding->key});
      if (target.title() != entry.title) finding.title = target.title();
    }
  }
  for (const auto& file_fix : *fix.final_fix) {
    auto& stored = entry.parts.emplace_back(StoredFix::of(file_fix));
    // An undo brings a removed file back with the mode that it had.
    if (stored.action == Action::remove) stored.executable = base.mode(stored.path) == Mode::executable;
  }
  return entry;
}

void store_baselines_of(const Candidate& candidate, const RepoState& state) {
  // The fixes of one file share their baseline's bytes, so the address tells which texts are stored already.
  std::unordered_set<const char*> stored_texts;
  for (const auto* fix : candidate.fixes()) {
    if (fix->task->undo() != nullptr) continue;
    for (const auto& file_fix : *fix->final_fix) {
      const auto& baseline = file_fix.baseline();
      if (stored_texts.insert(baseline.view().data()).second) state.keep(file_fix.path(), baseline);
    }
  }
}

}  // namespace

std::future<LedgerAddition> ledger_records_of(const Candidate& candidate, const BaseTree& base,
                                              const std::string& run_name) {
  constexpr std::size_t fixes_worth_a_thread = 1000;
  store_baselines_of(candidate, base.state());
  const auto policy = candidate.task_results.size() < fixes_worth_a_thread ? std::launch::deferred : std::launch::async;
  return std::async(policy, [&candidate, &base, prefix = fmt::format("{}.{:x}-", run_name, now_ns())] {
    const auto fixes = by_final_fix(candidate);
    LedgerAddition records(fixes.size());
    for (std::size_t i = 0; i < fixes.size(); ++i) records.add(entry_for(fixes[i], base, prefix + std::to_string(i)));
    records.sort_for_index();
    return records;
  });
}

}  // namespace fixwright
