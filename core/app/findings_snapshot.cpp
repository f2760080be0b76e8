#include "core/app/findings_snapshot.hpp"

#include <algorithm>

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
  AppliedFixes applied_fixes(state_, {});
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

FindingIndexes FindingsSnapshot::taken_back_in(const Text& buffer, FindingIndexes fixed) const {
  const auto is_not_in_place = [&](FindingIndex index) {
    const auto entries = state_.ledger().for_finding(catalog_->findings[index].key);
    return entries.empty() || entries.back()->base != Layer::working;
  };
  std::erase_if(fixed, is_not_in_place);
  return fixed.empty() ? fixed : without_fixed_in(buffer, std::move(fixed));
}

}  // namespace fixwright
