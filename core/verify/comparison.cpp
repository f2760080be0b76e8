#include "core/verify/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/system/glob.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {
namespace {

/// A source that repeats an old report seems to lose a finding and gain an equal one whenever a change moves lines.
/// Returns such a lost finding, or null.
const FindingAnchor* possibly_repeated(const Matches& matches, const FindingAnchors& before,
                                       const FindingAnchors& after) {
  std::set<std::string> added;
  for (const auto index : matches.added) added.insert(after[index].words());
  for (const auto index : matches.removed) {
    if (before[index].text && added.contains(before[index].words())) return &before[index];
  }
  return nullptr;
}

Comparison without_baseline(const Refusal& refusal) {
  if (refusal.code == Code::check_failed) return {.unusable = refusal};
  return {.failure = refusal};
}

}  // namespace

Comparison compare_trees(const Source& source, const BeforeAfter& trees, Rescans& rescans) {
  const auto& change = trees.change;
  Strings files;
  for (const auto& [path, file] : change) {
    if (source.covers(path)) files.push_back(path);
  }
  if (files.empty()) return {};
  const auto read_before = [&](const std::string& path) { return change.at(path).before; };
  const auto read_after = [&](const std::string& path) { return change.at(path).after; };

  if (rescans.is_known_to_ignore_checkout(source)) return {};
  auto before = rescans.by_file(source, files, {}, trees.before, read_before);
  if (!before) return without_baseline(before.refusal());
  const auto after = rescans.exact(source, files, trees.after, read_after);
  if (!after) return {.failure = after.refusal()};
  auto matches = match(*before, *after, change);
  if (!matches.added.empty()) {
    // Findings that were cached by file may be out of date if they depend on other files.
    before = rescans.exact(source, files, trees.before, read_before);
    if (!before) return without_baseline(before.refusal());
    matches = match(*before, *after, change);
  }
  const auto* repeated = possibly_repeated(matches, *before, *after);
  if (repeated != nullptr && rescans.ignores_checkout(source, *repeated, trees.before)) {
    return {
        .unusable = Refusal{
            Code::check_failed,
            fmt::format("the source `{}` does not look at the scratch checkout. Make its command use relative paths",
                        source.name)}};
  }
  Comparison comparison;
  for (const auto index : matches.added) comparison.added.push_back((*after)[index]);
  for (const auto index : matches.removed) comparison.removed.push_back((*before)[index]);
  for (std::size_t i = 0; i < after->size(); ++i) {
    if (!std::ranges::binary_search(matches.added, i)) comparison.kept.push_back((*after)[i]);
  }
  return comparison;
}

bool is_parse_error(const FindingAnchor& anchor) {
  static const Strings rules{
      "syntax", "*syntax-error", "invalid-syntax",         "parse",    "parse-error", "E999", "E902", "E0001",
      "SC1072", "SC1073",        "clang-diagnostic-error", "typecheck"};
  return matches_name(rules, anchor.rule);
}

bool refuses_written_change(const FindingAnchor& added) {
  return is_parse_error(added) || is_more_severe(added.severity, Severity::info);
}

Refusal new_findings(const FindingAnchors& added) {
  constexpr std::size_t max_listed = 20;
  Strings lines;
  for (const auto& anchor : std::span(added).first(std::min(added.size(), max_listed))) {
    const auto line =
        anchor.text ? fmt::format(":{}", LineIndex(*anchor.text, {}).position(anchor.range.begin).line + 1) : "";
    lines.push_back(fmt::format("{}{}: {} {}", anchor.path, line, anchor.rule, anchor.title));
  }
  return {Code::new_findings,
          fmt::format("with the change, {} reports {}", added[0].tool, counted(added.size(), "new finding")),
          {},
          join(lines, "\n")};
}

}  // namespace fixwright
