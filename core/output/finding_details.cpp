#include "core/output/finding_details.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {
namespace {

std::string numbered_lines(const Text& text, std::size_t line) {
  constexpr std::size_t context = 5;
  constexpr std::size_t max_width = 200;
  const auto lines = lines_of(without_bom(text.view()));
  std::string code;
  for (auto at = line - std::min(line, context); at < std::min(lines.size(), line + context + 1); ++at) {
    const auto content = lines[at].substr(0, lines[at].find_first_of("\r\n"));
    code += fmt::format("{}{:>5} | {}\n", at == line ? '>' : ' ', at + 1, shortened(content, max_width));
  }
  return code;
}

}  // namespace

FindingDetails details_of(const RepoState& state, const Finding& finding) {
  FindingDetails details;
  if (finding.rule_info) details.url = finding.rule_info->url;
  for (const auto& option : finding.options) {
    Patch patch;
    for (const auto& fix : option.fix) patch[fix.path()] = fix.on_baseline();
    details.diffs.push_back(unified_diff(patch));
  }
  const auto& place = finding.place;
  if (!place.resolved || place.line == 0) return details;
  const auto text = state.disk_text(place.path).value_or(place.text);
  PlaceFollower follower(text);
  const auto position = follower.lines().position(follower.range_of(place).begin);
  details.column = position.column + 1;
  details.code = numbered_lines(text, position.line);
  return details;
}

std::string to_json(const FindingList::Row& row, const FindingDetails& details, HintRenderer render_hint) {
  JsonWriter out;
  out.object([&] {
    write_row(out, row, render_hint, details.diffs);
    if (details.column > 0) {
      out.field("column", details.column);
    } else {
      out.key("column").null();
    }
    out.field_or_null("code", details.code).field_or_null("url", details.url);
  });
  return out.finish();
}

}  // namespace fixwright
