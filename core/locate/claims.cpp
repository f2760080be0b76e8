#include "core/locate/claims.hpp"

#include <algorithm>

namespace fixwright {

Precedent::Fate Claims::fate_of(const LedgerEntry& entry) {
  using enum Precedent::Fate;
  if (!state_.ledger().undos_of(entry).empty()) return undone;
  if (entry.commit.empty()) return uncommitted;
  if (!history_) {
    Strings commits;
    for (const auto& each : state_.ledger().entries()) {
      if (!each.commit.empty() && (commits.empty() || commits.back() != each.commit)) commits.push_back(each.commit);
    }
    const auto& git = state_.workspace().repository().git();
    const auto& tip = state_.head().commit;
    history_ = in_history(git, commits, tip);
    const auto oldest = std::ranges::find_if(commits, [&](const auto& commit) { return history_->contains(commit); });
    for (const auto& commit : oldest == commits.end() ? Strings() : reverted_commits(git, *oldest, tip))
      history_->erase(commit);
  }
  return history_->contains(entry.commit) ? committed : unknown;
}

std::vector<Precedent> Claims::recorded(const FileFix& fix) {
  std::vector<Precedent> precedents;
  const auto& entries = state_.ledger().for_file(fix.path());
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    for (const auto& part : (*entry)->parts) {
      auto bound = part.path == fix.path() && part.action == Action::edit ? part.bind(fix.baseline()) : std::nullopt;
      if (bound) precedents.push_back({std::move(*bound), fate_of(**entry)});
    }
  }
  return precedents;
}

FileFixes Claims::offered(const FileFix& fix) {
  if (!offered_) {
    offered_.emplace();
    for (const auto& finding : findings_) {
      for (const auto& option : finding.options) {
        for (const auto& part : option.fix) (*offered_)[part.path()].push_back(&part);
      }
    }
  }
  auto fixes = (*offered_)[fix.path()];
  std::erase_if(fixes, [&](const FileFix* other) {
    return other->action() != Action::edit || other->baseline().id() != fix.baseline().id();
  });
  return fixes;
}

bool Claims::stands(const LedgerEntry& entry) {
  const bool all_as_before = std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    const auto& text = state_.head_text(part.path);
    return part.action == Action::create ? !text : text && text->id() == part.baseline && !part.parts.empty();
  });
  if (!all_as_before && fate_of(entry) == Precedent::Fate::committed) return true;
  return std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    const auto fix = fix_of(part);
    return fix && tracker_.place(*fix, state_.head_text(part.path), Layer::head).kind == Placement::Kind::present;
  });
}

bool Claims::has_fixed(const Finding& finding) {
  return std::ranges::any_of(state_.ledger().for_finding(finding.key),
                             [&](const LedgerEntry* entry) { return stands(*entry); });
}

}  // namespace fixwright
