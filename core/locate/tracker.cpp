#include "core/locate/tracker.hpp"

#include <algorithm>
#include <ranges>

#include "core/git/history.hpp"

namespace fixwright {
namespace {

using Kind = Placement::Kind;

/// By id, which is computed once, where comparing bytes would cost a pass for each of a file's many fixes.
bool same_text(const Text& left, const Text& right) {
  return left.size() == right.size() && left.id() == right.id();
}

}  // namespace

Tracker::Tracker(Project& project, const Catalog& catalog) : project_(project), catalog_(catalog) {}

bool Tracker::is_in_history(const LedgerEntry& entry) {
  if (entry.commit.empty()) return false;
  if (!history_) {
    Strings commits;
    for (const auto& each : project_.ledger().entries()) {
      if (!each.commit.empty() && (commits.empty() || commits.back() != each.commit)) commits.push_back(each.commit);
    }
    const auto& git = project_.repository().git();
    const auto& tip = project_.files().head().commit;
    history_ = in_history(git, commits, tip);
    const auto oldest = std::ranges::find_if(commits, [&](const auto& commit) { return history_->contains(commit); });
    for (const auto& commit : oldest == commits.end() ? Strings() : reverted_commits(git, *oldest, tip))
      history_->erase(commit);
  }
  return history_->contains(entry.commit);
}

bool Tracker::is_undone(const LedgerEntry& entry) {
  return undone_.contains(entry.name) || !project_.ledger().undos_of(entry).empty();
}

Tracker::Lineage& Tracker::lineage_of(const FileFix& fix) {
  const auto [found, fresh] = lineages_[fix.path()].try_emplace(fix.baseline().id());
  auto& lineage = found->second;
  if (!fresh) return lineage;
  const auto& entries = project_.ledger().for_file(fix.path());
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    for (const auto& part : (*entry)->parts) {
      auto bound = part.path == fix.path() && part.action == Action::edit ? part.bind(fix.baseline()) : std::nullopt;
      if (!bound) continue;
      lineage.recorded.push_back(std::move(*bound));
      lineage.entries.push_back(*entry);
    }
  }
  return lineage;
}

FileFixes Tracker::offered_for(const FileFix& fix) {
  if (!offered_) {
    offered_.emplace();
    for (const auto& finding : catalog_.findings) {
      for (const auto& option : finding.options) {
        for (const auto& part : option.fix) (*offered_)[part.path()].push_back(&part);
      }
    }
  }
  auto fixes = (*offered_)[fix.path()];
  std::erase_if(fixes, [&](const FileFix* other) {
    return other->action() != Action::edit || !same_text(other->baseline(), fix.baseline());
  });
  return fixes;
}

const Alignment& Tracker::align(const FileFix& fix, const Text& target, Layer layer) {
  auto& lineage = lineage_of(fix);
  auto& [alignment, notes_seen] = lineage.layers.at(static_cast<std::size_t>(layer));
  if (alignment && same_text(alignment->target(), target)) return *alignment;
  const FileFixes news(lineage.noted.begin() + static_cast<std::ptrdiff_t>(notes_seen), lineage.noted.end());
  notes_seen = lineage.noted.size();
  if (alignment && alignment->advance(news, target)) return *alignment;

  // The likeliest fixes are tried apart, since an absent fix in a trial can hide a present one that it touches.
  std::array<FileFixes, 3> recorded{FileFixes(lineage.noted.rbegin(), lineage.noted.rend())};
  for (std::size_t i = 0; i < lineage.recorded.size(); ++i) {
    const auto& entry = *lineage.entries[i];
    const bool expected = is_in_history(entry) || (entry.commit.empty() && layer == Layer::working);
    const auto likelihood = expected ? 0 : 1;
    recorded.at(is_undone(entry) ? 2 : likelihood).push_back(&lineage.recorded[i]);
  }
  return alignment.emplace(fix.baseline(), target, recorded, offered_for(fix));
}

Placement Tracker::place(const FileFix& fix, const FileText& target, Layer layer) {
  if (fix.action() == Action::create) {
    if (!target) return {Kind::fits, fix.change()};
    return {fix.change().produces(*target) ? Kind::present : Kind::changed, Change()};
  }
  if (!target) return {fix.action() == Action::remove ? Kind::present : Kind::changed, Change()};
  if (same_text(fix.baseline(), *target)) {
    const bool untouched = project_.ledger().for_file(fix.path()).empty() && !lineages_.contains(fix.path());
    // Fixes may have cancelled each other out, and must not be made again for that.
    const bool made = !untouched && fix.action() == Action::edit && !fix.change().empty() &&
                      align(fix, *target, layer).place(fix).kind == Kind::present;
    return made ? Placement{Kind::present, Change()} : Placement{Kind::fits, fix.change()};
  }
  if (fix.action() == Action::edit) return align(fix, *target, layer).place(fix);
  return {lineage_of(fix).noted.empty() ? Kind::changed : Kind::conflict, Change()};
}

std::optional<FileChange> Tracker::withdraw(const StoredFix& part, const FileText& target) {
  const auto fix = part.bind(project_.texts().find(part.baseline));
  if (!fix) return std::nullopt;
  std::optional<FileChange> back;
  if (fix->action() != Action::edit || fix->change().empty()) {
    const auto made = fix->on_baseline();
    if (made.after == target) back = FileChange::between(made.after, made.before);
  } else if (auto change = target ? align(*fix, *target, Layer::head).withdraw(*fix) : std::nullopt) {
    back = FileChange::of(std::move(*change));
  }
  if (back && part.executable && back->after)
    back->executable = part.action == Action::remove ? *part.executable : !*part.executable;
  return back;
}

void Tracker::note(const FileFix& fix) {
  if (fix.action() == Action::edit) lineage_of(fix).noted.push_back(&fix);
}

void Tracker::note_undone(const LedgerEntry& entry) {
  undone_.insert(entry.name);
}

bool Tracker::stands(const LedgerEntry& entry) {
  auto& files = project_.files();
  const bool all_as_before = std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    const auto& text = files.head_text(part.path);
    return part.action == Action::create ? !text : text && text->id() == part.baseline && !part.parts.empty();
  });
  if (!all_as_before && !is_undone(entry) && is_in_history(entry)) return true;
  return std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    const auto fix = part.bind(project_.texts().find(part.baseline));
    return fix && place(*fix, files.head_text(part.path), Layer::head).kind == Kind::present;
  });
}

bool Tracker::is_recorded_as_fixed(const Finding& finding) {
  return std::ranges::any_of(project_.ledger().for_finding(finding.key),
                             [&](const LedgerEntry* entry) { return stands(*entry); });
}

}  // namespace fixwright
