#include "core/uncommitted/base_findings.hpp"

namespace fixwright {

BaseFindings::BaseFindings(const RepoState& state, const Source& source, ChangeOutline change, BaseCheckout& checkout,
                           const std::function<std::optional<ScanWithChange>()>& scan_with_change)
    : state_(state), source_(source), change_(std::move(change)), checkout_(checkout) {
  if (!change_.renames.empty() || !may_scan_sparsely(state, source, change_.changed_files)) return;
  if (const auto scan = scan_with_change()) sparse_ = scan_sparsely(state, source, *scan, checkout);
}

BaseScans::Scan BaseFindings::in(std::set<std::string> files) const {
  if (sparse_) return {.findings = sparse_->before};
  if (change_.base.empty()) return {};
  for (const auto& [old_path, new_path] : change_.renames) {
    if (files.contains(new_path)) files.insert(old_path);
  }
  auto scan = BaseScans(state_, change_.base, checkout_).of(source_, files);
  scan.findings = with_current_paths(std::move(scan.findings), change_.renames);
  return scan;
}

}  // namespace fixwright
