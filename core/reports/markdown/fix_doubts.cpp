#include "core/reports/markdown/fix_doubts.hpp"

#include <algorithm>

#include "core/reports/logs/named_places.hpp"
#include "core/reports/markdown/markdown_fixes.hpp"

namespace fixwright::markdown {
namespace {

/// Returns the place that the line points to: one at its start or end, or in a line that ends with a colon. A place in
/// the middle of a sentence or in brackets is only mentioned.
Location place_pointed_to(std::string_view line, FileIndex& files) {
  static const RE2 start(R"(^\PL*$)");
  static const RE2 end(R"(^[^\pL)]*$)");
  const auto named = find_named_place(line, files);
  if (named.file.empty()) return std::nullopt;
  const auto before = line.substr(0, static_cast<std::size_t>(named.file.data() - line.data()));
  const auto after = line.substr(before.size() + named.file.size());
  if (!line.ends_with(':') && !matches(before, start) && !matches(after, end)) return std::nullopt;
  return WrittenLocation{std::string(named.file), {.line = named.line}};
}

/// Whether the line gives line numbers that are not exactly those of `region`.
bool names_other_lines(std::string_view line, const Region& region) {
  static const RE2 lines(R"((?i)(?:\blines?:? `?|\.\w+:)(\d+)(?:-(\d+))?)");
  const Search found(line, lines);
  return found && (parse_integer(found[1]) != region.line || parse_integer(found.either({2, 1})) != region.end_line);
}

/// Whether the line mentions `place` and another one within a sentence, so that either may be the finding's.
bool has_two_places(const std::string& line, const WrittenLocation& place) {
  static const RE2 set_apart(R"(^(?:\PL*(?:(?i:in|at|on) )?|.*[:\]–—-] *)$)");
  std::string written;
  const auto first = place_in(line, true, &written);
  if (!first || !covers(place, *first) || matches(line.substr(0, line.find(written)), set_apart)) return false;
  const auto second = place_in(line.substr(line.find(written) + written.size()), true);
  return second && !covers(place, *second);
}

/// Whether a block that quotes the old code has more or fewer lines than `region`.
bool quotes_other_lines(const MarkdownBlock& block, const Region& region) {
  static const RE2 old_version(R"((?i)^\W*(?:before|current|original)(?: code)?\W*$)");
  return std::ranges::any_of(block.fences, [&](const MarkdownBlock::Fence& fence) {
    return fence.after > 0 && matches(block.lines[fence.after - 1], old_version) &&
           std::ranges::count(fence.text, '\n') != region.end_line - region.line + 1;
  });
}

}  // namespace

bool is_in_doubt(const MarkdownBlock& block, const MarkdownBlock::Fence& fix, const WrittenLocation& place,
                 FileIndex& files) {
  static const RE2 other_purpose(
      R"((?i)^\W*(?:option \w\b|alternative)|\bfor (?:#\d|(?:item|finding|issue) #?\d|the (?:first|second)\b))");
  static const RE2 insertion(R"((?i)\b(?:add|insert)\b.*\b(?:(?:after|before|above|below) (?:line|this|`[^`]+:\d)|)"
                             R"((?:at|to) the (?:top|start|beginning|end|bottom)).*:$)");
  static const RE2 line_field(R"((?i)^\PL*(?:(?:start|end) )?lines? *:)");
  const auto above = std::span(block.lines).first(fix.after);
  const auto lead_in = above.empty() ? "" : above.back();
  if (matches(lead_in, other_purpose)) return true;
  if (is_diff(fix) && contains(fix.text, "\n+++ ")) return false;
  const auto title_file = find_named_place(fix.info, files).file;
  if (!title_file.empty() && !may_be_same_file(title_file, place.path)) return true;
  auto pointed = place_pointed_to(lead_in, files);
  // A diff is found by its text, but nothing except the words says which lines a suggestion replaces.
  if (is_diff(fix)) return pointed && !lead_in.ends_with('.') && !covers(place, *pointed);
  for (auto line = above.rbegin(); line != above.rend() && !pointed; ++line) {
    pointed = place_pointed_to(*line, files);
    if (pointed && pointed->region.line == 0) pointed.reset();
  }
  const auto is_other_field = [&](const auto& line) {
    return matches(line, line_field) && names_other_lines(line, place.region);
  };
  return (pointed && !covers(place, *pointed)) || matches(lead_in, insertion) ||
         has_two_places(first_line(block), place) ||
         (!lead_in.ends_with('.') && names_other_lines(lead_in, place.region)) ||
         std::ranges::any_of(above, is_other_field) || quotes_other_lines(block, place.region);
}

}  // namespace fixwright::markdown
