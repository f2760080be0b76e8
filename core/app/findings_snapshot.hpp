#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/app/warning_relay.hpp"
#include "core/base/error.hpp"
#include "core/output/exports.hpp"
#include "core/output/finding_details.hpp"
#include "core/plan/selection.hpp"
#include "core/status/dismissing.hpp"
#include "core/status/statuses.hpp"

namespace fixwright {

/// A catalog, and the statuses of its findings at one moment. A snapshot never changes, and any thread may read it.
class FindingsSnapshot {
public:
  /// `warnings` is the relay through which the workspace of `state` warns.
  FindingsSnapshot(RepoState state, std::shared_ptr<const Catalog> catalog, std::shared_ptr<WarningRelay> warnings)
      : state_(std::move(state)), catalog_(std::move(catalog)), warnings_(std::move(warnings)) {}

  const std::string& root() const { return state_.root(); }
  const Config& config() const { return state_.workspace().config; }
  const std::shared_ptr<const Catalog>& catalog() const { return catalog_; }
  /// Returns why some sources could not scan the staged files, if those are what this snapshot is about.
  const std::optional<Error>& staged_scan_error() const { return staged_scan_error_; }
  /// The statuses are computed at the first call.
  const Statuses& statuses() const {
    std::call_once(statuses_computed_, [&] { statuses_ = statuses_of(state_, *catalog_); });
    return statuses_;
  }
  const FileText& disk_text(const std::string& path) const { return state_.disk_text(path); }
  const FileText& head_text(const std::string& path) const { return state_.head_text(path); }

  /// Returns the commit in which fixwright fixed the finding, or an empty id if there is none.
  ObjectId commit_of(FindingIndex index) const {
    if (statuses()[index] != Status::fixed) return {};
    const auto entries = state_.ledger().for_finding(catalog_->findings[index].key);
    return entries.empty() ? ObjectId() : entries.back()->commit;
  }
  /// Returns for each choice whether its fix is certain to be made in place, with no commit. It runs no source.
  std::vector<bool> are_in_place(std::span<const Choice> choices) const;
  /// Returns `findings` without those that were fixed in place in `buffer`, the unsaved text of their file.
  FindingIndexes without_fixed_in(const Text& buffer, FindingIndexes findings) const;
  /// Returns those of one file's `fixed` findings whose fixed lines are, in `text`, as they were before the fix. Each
  /// has the change of `text` that makes its fix again. This starts no git, since an editor calls it while the user
  /// types.
  std::map<FindingIndex, Change> missing_fixes(const Text& text, const FindingIndexes& fixed) const;
  /// Returns the findings that the team has dismissed.
  std::set<FindingIndex> dismissed_by_team() const { return dismissed_by_team_among(state_, *catalog_); }
  DismissalReasons dismissal_reasons() const { return dismissed_among(state_, *catalog_); }

  FindingList list(const FindingIndexes& findings) const {
    return list_findings(state_, *catalog_, statuses(), findings);
  }
  FindingDetails details(FindingIndex index) const { return details_of(state_, catalog_->findings[index]); }
  std::string exported(const FindingIndexes& findings, Exporter exporter) const {
    return exporter(state_, list(findings));
  }

  /// Returns the warnings that reading this snapshot has raised outside any request, and forgets them.
  Strings take_warnings() const { return warnings_->take_stored(); }

private:
  friend class Engine;
  friend class EngineCall;

  RepoState state_;
  std::shared_ptr<const Catalog> catalog_;
  std::shared_ptr<WarningRelay> warnings_;
  std::optional<Error> staged_scan_error_;
  mutable std::once_flag statuses_computed_;
  mutable Statuses statuses_;
};

}  // namespace fixwright
