#pragma once

#include <functional>

#include "core/gate/base_scans.hpp"
#include "core/uncommitted/sparse_scan.hpp"

namespace fixwright {

/// The findings that one source has at the base of a change, from a sparse checkout where that can be trusted, and
/// otherwise from a whole one.
class BaseFindings {
public:
  struct ChangeOutline {
    ObjectId base;  ///< Empty before the first commit.
    std::size_t changed_files = 0;
    RenamedFiles renames;
  };

  /// `scan_with_change` is called only if a sparse checkout is worth trying. It returns nothing to ask for a whole one.
  BaseFindings(const RepoState& state, const Source& source, ChangeOutline change, BaseCheckout& checkout,
               const std::function<std::optional<ScanWithChange>()>& scan_with_change);

  /// Returns at least the findings in `files`, under the paths that they have with the change. Throws if the source
  /// fails.
  BaseScans::Scan in(std::set<std::string> files) const;
  /// Returns the findings with the change, or null unless the sparse checkout has given those too.
  const FindingAnchors* with_change() const { return sparse_ ? &sparse_->after : nullptr; }

private:
  const RepoState& state_;
  const Source& source_;
  ChangeOutline change_;
  BaseCheckout& checkout_;
  std::optional<SparseFindings> sparse_;
};

}  // namespace fixwright
