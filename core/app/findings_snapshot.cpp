#include "core/app/findings_snapshot.hpp"

#include <algorithm>
#include <array>

#include "core/tracking/alignment.hpp"
#include "core/tracking/applied_fixes.hpp"
#include "core/uncommitted/origins.hpp"

namespace fixwright {

std::vector<bool> FindingsSnapshot::are_in_place(std::span<const Choice> choices) const {
  std::vector<bool> in_place(choices.size());
  if (!state_.workspace().git) return in_place;
  // Nothing is scanned, so the checkout needs neither consent nor a way to show progress.
  BaseCheckout checkout(state_.workspace(), {}, {}, {});
  const auto origins = origins_of(state_, *catalog_, choices, checkout, WithoutScan::assume_head);
  for (std::size_t i = 0; i < origins.size(); ++i) in_place[i] = origins[i] == Origin::uncommitted;
  return in_place;
}

FindingIndexes FindingsSnapshot::without_fixed_in(const Text& buffer, FindingIndexes findings) const {
  const auto& ledger = state_.ledger();
  if (ledger.empty()) return findings;
  AppliedFixes applied_fixes(state_, no_findings());
  std::erase_if(findings, [&](FindingIndex index) {
    const auto& finding = catalog_->findings[index];
    return std::ranges::any_of(ledger.for_finding(finding.key), [&](const LedgerEntry* entry) {
      // The fix's other files may be unsaved too, so only this file tells.
      auto in_this_file = *entry;
      std::erase_if(in_this_file.parts, [&](const StoredFix& part) { return part.path != finding.place.path; });
      return entry->base == Layer::working && !in_this_file.parts.empty() &&
             applied_fixes.is_present(in_this_file, Layer::working, [&](const std::string&) { return buffer; });
    });
  });
  return findings;
}

std::map<FindingIndex, Change> FindingsSnapshot::missing_fixes(const Text& text, const FindingIndexes& fixed) const {
  std::map<std::string, std::map<FindingIndex, FileFix>> by_baseline;
  for (const auto index : fixed) {
    const auto& finding = catalog_->findings[index];
    const auto entries = state_.ledger().for_finding(finding.key);
    if (entries.empty()) continue;
    for (const auto& part : entries.back()->parts) {
      if (part.path != finding.place.path || part.action != Action::edit) continue;
      const bool is_reported_text = part.baseline == finding.place.text.id();
      auto fix = part.bind(is_reported_text ? FileText(finding.place.text) : state_.stored_text(part.baseline));
      if (fix) by_baseline[part.baseline].emplace(index, std::move(*fix));
    }
  }
  std::map<FindingIndex, Change> missing;
  for (const auto& [baseline, fixes] : by_baseline) {
    std::array<FileFixes, 1> recorded;
    for (const auto& entry : fixes) recorded[0].push_back(&entry.second);
    const Alignment alignment(recorded[0][0]->baseline(), text, recorded, {});
    for (const auto& [index, fix] : fixes) {
      auto placement = alignment.place(fix);
      if (placement.fits() && !placement.change.empty()) missing.emplace(index, std::move(placement.change));
    }
  }
  return missing;
}

}  // namespace fixwright
