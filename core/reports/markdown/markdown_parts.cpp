#include "core/reports/markdown/markdown_parts.hpp"

#include <algorithm>

namespace fixwright::markdown {
namespace {

/// Returns the place of the finding that starts at line `index`, if one does. `file` is that of the finding above.
Location opening_place(const Strings& lines, std::size_t index, const std::string& file, bool is_group) {
  static const RE2 numbered(R"((?i)^(?:issue|finding|bug|problem) *#?\d+\W+)");
  static const RE2 line_alone(R"((?i)^ *lines? (\d+(?:-\d+)?))");
  static const RE2 place_first(R"(^\W*?`?[^\s`]+:\d[-\d]*`?(:| [-–—])? +\S)");
  auto line = lines[index];
  if (is_place_label(line)) {
    // Labels in a row are the places of one finding.
    if (is_place_label(lines[index - 1])) return std::nullopt;
    const MarkdownBlock label{.lines = {line, index + 1 < lines.size() ? lines[index + 1] : ""}};
    return labelled_place({&label, 1});
  }
  if (auto place = opening_severity(line) ? place_in(line, true) : std::nullopt) return place;
  const bool is_marked = RE2::Replace(&line, numbered, "") || take_severity_tag(line);
  if (const Search alone(line, line_alone); alone && is_group)
    line = fmt::format("`{}:{}`{}", file, alone[1], alone.after);
  const Search start(line, place_first);
  return start && (is_marked || (is_group && !start[1].empty())) ? place_in(line, true) : std::nullopt;
}

}  // namespace

std::vector<FindingText> findings_in(Blocks blocks, const WrittenLocation& place) {
  FindingText whole{{.kind = blocks[0].kind}, place};
  auto& lines = whole.block.lines;
  for (const auto& block : blocks) {
    for (const auto& fence : block.fences) whole.block.fences.emplace_back(fence).after += lines.size();
    lines.insert(lines.end(), block.lines.begin(), block.lines.end());
    whole.description += block.source;
  }
  auto title = first_line(whole.block);
  const bool is_group = blocks[0].kind == MarkdownBlock::Kind::item && !place_in(title, true);
  const auto group_severity = is_group ? take_severity_tag(title) : std::nullopt;
  std::vector<FindingText> parts{{{}, place}};
  auto fence = whole.block.fences.begin();
  for (std::size_t i = 0; i <= lines.size(); ++i) {
    for (; fence != whole.block.fences.end() && fence->after == i; ++fence)
      parts.back().block.fences.emplace_back(*fence).after = parts.back().block.lines.size();
    if (i == lines.size()) break;
    const auto opened = i == 0 ? std::nullopt : opening_place(lines, i, parts.back().place.path, is_group);
    // The line that groups the findings is not part of the first.
    if (opened && is_group && i == 1 && !is_place_label(lines[i]) && parts[0].block.fences.empty()) parts.clear();
    if (opened && (parts.empty() || !(covers(parts.back().place, *opened) || covers(*opened, parts.back().place))))
      parts.push_back({{}, *opened, {}, group_severity});
    parts.back().block.lines.push_back(lines[i]);
    parts.back().description += lines[i] + '\n';
  }
  if (parts.size() == 1 && parts[0].place.region.line == place.region.line) return {whole};
  return parts;
}

}  // namespace fixwright::markdown
