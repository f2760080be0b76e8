#include "core/run/stack/ledger_records.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/base/clock.hpp"

namespace fixwright {
namespace {

LedgerEntry entry_for(const TaskResult& fix, const BaseTree& base, std::string name) {
  LedgerEntry entry{.name = std::move(name), .commit = fix.commit, .base = base.layer()};
  if (const auto* undo = fix.task->undo()) {
    entry.findings = {*undo->finding};
    entry.undoes = undo->entry->name;
    return entry;
  }
  // An undo shows the title, and only its commit message needs the scope.
  entry.title = fix.targets[0].title();
  if (!entry.commit.empty()) entry.scope = fix.targets[0].finding->scope();
  for (const auto& target : fix.targets) entry.findings.push_back({target.finding->id, target.finding->key});
  for (const auto& file_fix : *fix.final_fix) {
    auto& stored = entry.parts.emplace_back(StoredFix::of(file_fix));
    // An undo brings a removed file back with the mode that it had.
    if (stored.action == Action::remove) stored.executable = base.mode(stored.path) == Mode::executable;
  }
  return entry;
}

}  // namespace

LedgerAddition ledger_records_of(const Candidate& candidate, const BaseTree& base, const std::string& run_name) {
  const auto prefix = fmt::format("{}.{:x}-", run_name, now_ns());
  const auto fixes = candidate.fixes();
  LedgerAddition records(fixes.size());
  // The fixes of one file share their baseline's bytes, so the address tells which texts are stored already.
  std::unordered_set<const char*> stored_texts;
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    records.add(entry_for(*fixes[i], base, prefix + std::to_string(i)));
    if (fixes[i]->task->undo() != nullptr) continue;
    for (const auto& file_fix : *fixes[i]->final_fix) {
      const auto& baseline = file_fix.baseline();
      if (stored_texts.insert(baseline.view().data()).second) base.state().keep(file_fix.path(), baseline);
    }
  }
  return records;
}

}  // namespace fixwright
