#include "core/reports/reported_fixes.hpp"

#include <algorithm>
#include <tuple>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

bool is_empty_region(const Region& region) {
  if (region.kind == Region::Kind::offsets) return region.begin == region.end;
  return region.end_line <= region.line && region.end_column == std::max(region.column, 1U);
}

bool are_alternatives(const std::vector<ReportedEdit>& edits) {
  const auto range_of = [](const ReportedEdit& edit) {
    const auto& at = edit.region;
    return std::tuple(edit.file, at.line, at.column, at.end_line, at.end_column, at.begin, at.end);
  };
  // Several insertions at the same position belong to one fix, so an empty range does not count.
  const auto replaces_same_range = [&](const ReportedEdit& edit) {
    return !is_empty_region(edit.region) && range_of(edit) == range_of(edits[0]);
  };
  const auto has_other_text = [&](const ReportedEdit& edit) { return edit.text != edits[0].text; };
  return std::ranges::all_of(edits, replaces_same_range) && std::ranges::any_of(edits, has_other_text);
}

}  // namespace

std::string replacement_text(Node value, std::string_view key) {
  auto text = value.text();
  // An integer is acceptable, but parsing has changed a decimal number's spelling: 1.10 was read as 1.1.
  if (!value.is_string() && (text.empty() || contains(text, ".")))
    fail("an edit's `{}` is missing, or is not text. Put it in quotes, or write \"\" for none", key);
  return text;
}

void add_option_or_alternatives(ReportedOption option, ReportedFinding& finding) {
  if (!are_alternatives(option.edits)) {
    finding.options.push_back(std::move(option));
    return;
  }
  for (auto& edit : option.edits) {
    auto& alternative = finding.options.emplace_back();
    alternative.safety = Safety::manual;
    alternative.label = fmt::format("Replace with `{}`", shortened(one_line(edit.text), 60));
    alternative.unsupported_reason = option.unsupported_reason;
    alternative.edits.push_back(std::move(edit));
  }
}

}  // namespace fixwright
