#include "core/reports/markdown/markdown_fixes.hpp"

#include <algorithm>
#include <set>

#include "core/reports/diff_report.hpp"
#include "core/reports/markdown/fix_doubts.hpp"

namespace fixwright::markdown {
namespace {

using Fence = MarkdownBlock::Fence;

/// Adds the `@@` line if it is missing. People often leave it out, and the file names too.
std::string with_hunk_header(std::string diff) {
  static const RE2 hunk("(?m)^@@");
  static const RE2 names(R"((?m)^(--- .*\n\+\+\+ .*\n))");
  if (matches(diff, hunk) || RE2::GlobalReplace(&diff, names, "\\1@@\n") > 0) return diff;
  return "@@\n" + diff;
}

std::vector<ReportedEdit> edits_of(const Fence& fence, const WrittenLocation& place, ReportBuilder& builder) {
  static const RE2 inner_fence(R"((?m)^ *```\w)");
  static const RE2 named_hunk(R"((?m)^@@ [^-@.\n])");
  if (!fence.closed || (!is_diff(fence) && matches(fence.text, inner_fence) && !contains(fence.text, "```\n")))
    fail("its fence is not closed, or ends with a fence inside it");
  const auto file = builder.file(place.path);
  if (is_diff(fence)) {
    auto edits = read_unified_diff(with_hunk_header(fence.text), place.path, builder);
    for (auto& edit : edits) {
      // The finding's line picks among equal texts, unless the hunk names a function that it may not be in.
      if (edit.kind == ReportedEdit::Kind::hunk && edit.file == file && edit.region.line == 0)
        edit.region = matches(fence.text, named_hunk) ? Region() : place.region;
    }
    return edits;
  }
  if (fence.language != "suggestion" && fence.language != "suggestion:-0+0")
    fail("it counts its lines from a comment. Name them in the finding's location, as in a.c:3-5");
  if (place.region.line == 0)
    fail("it is not clear which lines it replaces. Name them in the finding's location, as in a.c:3-5");
  ReportedEdit edit{.file = file, .region = place.region, .text = fence.text, .own_line_ends = true};
  if (edit.text.empty()) {
    ++edit.region.end_line;
    edit.region.end_column = 1;
  } else {
    edit.text.pop_back();
  }
  return {edit};
}

/// Merges the options into one if no two of them edit the same file. Otherwise they may be alternatives, so each
/// becomes manual.
void merge_if_disjoint(std::vector<ReportedOption>& options) {
  if (options.size() < 2) return;
  std::set<FileNumber> touched;
  bool disjoint = true;
  for (const auto& option : options) {
    disjoint &=
        option.unsupported_reason.empty() && option.safety != Safety::manual &&
        std::ranges::none_of(option.edits, [&](const ReportedEdit& edit) { return touched.contains(edit.file); });
    for (const auto& edit : option.edits) touched.insert(edit.file);
  }
  ReportedOption merged{{.safety = Safety::unknown}};
  for (auto& option : options) {
    option.safety = Safety::manual;
    option.label = fmt::format("Apply block {} of {}", &option - options.data() + 1, options.size());
    merged.edits.insert(merged.edits.end(), option.edits.begin(), option.edits.end());
  }
  if (disjoint) options.assign(1, merged);
}

/// Whether the prose gives the place more lines than `region` has, or a list of lines that is not one range.
bool has_unclear_lines(const Strings& prose, const Region& region) {
  static const RE2 lines(
      R"((?i)(?:\blines?:? `?|\bL|\w:)(\d+)(?:-(\d+))?`?((?:,| ?&|,? and| to| through| ?[-–—~]) ?(?:lines? |L)?\d|\+|ff\b| onward| to the end| and (?:below|following|the next))?)");
  for (const auto& line : prose) {
    for (Search found(line, lines); found; found = Search(found.after, lines)) {
      const bool has_more = !found[3].empty() || parse_integer(found[2]).value_or(0) > region.end_line;
      if (parse_integer(found[1]) == region.line && has_more) return true;
    }
  }
  return false;
}

}  // namespace

bool is_diff(const Fence& fence) {
  return fence.language == "diff" || fence.language == "patch";
}

bool is_fix(const Fence& fence) {
  return is_diff(fence) || fence.language.starts_with("suggestion");
}

bool has_fix(const MarkdownBlock& block) {
  return std::ranges::any_of(block.fences, is_fix);
}

void read_fixes(const MarkdownBlock& block, WrittenLocation place, ReportedFinding& finding, ReportBuilder& builder) {
  // Each fix takes a look at all the prose, so the fixes past this number are not examined, and count as in doubt.
  constexpr std::size_t max_options = 26;
  const bool has_suggestion = has_fix(block) && std::ranges::none_of(block.fences, is_diff);
  if (has_suggestion && has_unclear_lines(block.lines, place.region)) place.region = {};
  std::size_t seen = 0;
  for (const auto& fence : block.fences) {
    // The first fix applies to the finding's location. A later fix applies to the one that the prose mentioned last.
    for (; seen < fence.after; ++seen) {
      if (!finding.options.empty()) place = place_in(block.lines[seen], false).value_or(place);
    }
    if (!is_fix(fence)) continue;
    auto& option = finding.options.emplace_back(ReportedOption{{.safety = Safety::unknown}});
    builder.try_edits(option, fmt::format("the block at line {}", fence.line),
                      [&] { return edits_of(fence, place, builder); });
    if (option.edits.empty()) continue;
    if (finding.options.size() > max_options || is_in_doubt(block, fence, place, builder.repository())) {
      option.safety = Safety::manual;
      option.label = "Apply the block here, though its text may mean another place";
    }
  }
  merge_if_disjoint(finding.options);
}

bool read_standalone_diff(const Fence& fence, ReportBuilder& builder) {
  static const RE2 names(R"((?m)^(--- .+)\n(\+\+\+ .+))");
  const Search headers(fence.text, names);
  if (!is_diff(fence) || !fence.closed || !headers) return false;
  const auto path = names_in_headers(headers[1], headers[2]).second;
  const auto read_edits = [&] { return read_unified_diff(with_hunk_header(fence.text), path, builder); };
  add_diff_finding(path, read_edits, builder);
  return true;
}

}  // namespace fixwright::markdown
