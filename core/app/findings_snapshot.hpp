#pragma once

#include <memory>
#include <mutex>

#include "core/output/exports.hpp"
#include "core/status/dismissing.hpp"
#include "core/status/statuses.hpp"

namespace fixwright {

/// A catalog, and how its findings stand at one moment. It never changes, and any thread may read it.
class FindingsSnapshot {
public:
  FindingsSnapshot(RepoState state, std::shared_ptr<const Catalog> catalog)
      : state_(std::move(state)), catalog_(std::move(catalog)) {}

  const std::string& root() const { return state_.root(); }
  const Config& config() const { return state_.workspace().config; }
  const std::shared_ptr<const Catalog>& catalog() const { return catalog_; }
  const Statuses& statuses() const {
    std::call_once(derived_, [&] { statuses_ = statuses_of(state_, *catalog_); });
    return statuses_;
  }
  const FileText& disk_text(const std::string& path) const { return state_.disk_text(path); }

  /// Empty unless a commit of ours has fixed it.
  ObjectId commit_of(FindingIndex index) const {
    if (statuses()[index] != Status::fixed) return {};
    const auto entries = state_.ledger().for_finding(catalog_->findings[index].key);
    return entries.empty() ? ObjectId() : entries.back()->commit;
  }
  DismissalReasons dismissal_reasons() const { return dismissed_among(state_, catalog_->findings); }

  FindingList list(const FindingIndexes& findings) const {
    return list_findings(state_, *catalog_, statuses(), findings);
  }
  std::string exported(const FindingIndexes& findings, Exporter exporter) const {
    return exporter(state_, list(findings));
  }

private:
  friend class Engine;

  RepoState state_;
  std::shared_ptr<const Catalog> catalog_;
  mutable std::once_flag derived_;
  mutable Statuses statuses_;
};

}  // namespace fixwright
