#include "core/reports/markdown/markdown_fixes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/reports/diff_report.hpp"
#include "core/reports/logs/named_places.hpp"

namespace fixwright::markdown {
namespace {

using Fence = MarkdownBlock::Fence;

bool is_diff(const Fence& fence) {
  return fence.language == "diff" || fence.language == "patch";
}

/// Adds the `@@` line if it is missing. People often leave it out, and the file names too.
std::string with_hunk_header(std::string diff) {
  static const RE2 hunk("(?m)^@@");
  static const RE2 names(R"((?m)^(--- .*\n\+\+\+ .*\n))");
  if (matches(diff, hunk) || RE2::GlobalReplace(&diff, names, "\\1@@\n") > 0) return diff;
  return "@@\n" + diff;
}

/// Returns the place in the fence's own title, or in a line such as "In `b.py`:" that leads up to it.
Location introduced_place(const std::string& lead_in, const Fence& fence, FileIndex& files) {
  if (const auto titled = find_named_place(fence.info, files).file; !titled.empty())
    return WrittenLocation{std::string(titled)};
  if (!lead_in.ends_with(':')) return std::nullopt;
  const auto place = place_in(lead_in, false);
  return place ? place : file_in_line(lead_in, files);
}

/// Whether the words that introduce a fix contradict the place that it would be applied to.
bool contradicts(const WrittenLocation& introduced, const WrittenLocation& place, const Fence& fence) {
  if (is_diff(fence) && contains(fence.text, "\n+++ ")) return false;
  const auto line = is_diff(fence) ? 0 : introduced.region.line;
  const bool is_outside = place.region.line > 0 && (line < place.region.line || line > place.region.end_line);
  return !may_be_same_file(introduced.path, place.path) || (line > 0 && is_outside);
}

std::vector<ReportedEdit> edits_of(const Fence& fence, const WrittenLocation& place, const Location& introduced,
                                   ReportBuilder& builder) {
  if (!fence.closed) fail("its fence is not closed");
  if (introduced && contradicts(*introduced, place, fence))
    fail("the words above it name another place than its finding does. Give that change a finding of its own");
  const auto file = builder.file(place.path);
  if (is_diff(fence)) {
    auto edits = read_unified_diff(with_hunk_header(fence.text), place.path, builder);
    for (auto& edit : edits) {
      if (edit.kind == ReportedEdit::Kind::hunk && edit.file == file && edit.region.line == 0)
        edit.region = place.region;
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
    disjoint &= option.unsupported_reason.empty() && std::ranges::none_of(option.edits, [&](const ReportedEdit& edit) {
                  return touched.contains(edit.file);
                });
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
bool has_unclear_lines(Blocks blocks, const Region& region) {
  static const RE2 lines(
      R"((?i)(?:\blines?:? `?|\bL|\w:)(\d+)(?:-(\d+))?`?((?:,| ?&|,? and| to| through| ?[-–—~]) ?(?:lines? |L)?\d|\+|ff\b| onward| to the end| and (?:below|following|the next))?)");
  for (const auto& block : blocks) {
    for (const auto& line : block.lines) {
      re2::StringPiece rest(line);
      for (std::string first, last, more; RE2::FindAndConsume(&rest, lines, &first, &last, &more);) {
        if (parse_integer(first) == region.line && (!more.empty() || parse_integer(last).value_or(0) > region.end_line))
          return true;
      }
    }
  }
  return false;
}

}  // namespace

bool is_fix(const Fence& fence) {
  return is_diff(fence) || fence.language.starts_with("suggestion");
}

bool has_fix(const MarkdownBlock& block) {
  return std::ranges::any_of(block.fences, is_fix);
}

void read_fixes(Blocks blocks, const WrittenLocation& finding_place, ReportedFinding& finding, ReportBuilder& builder) {
  // The first fix applies to the finding's location. A later fix applies to the location that the prose mentioned last.
  auto place = finding_place;
  const auto is_suggestion = [](const MarkdownBlock& block) {
    return has_fix(block) && std::ranges::none_of(block.fences, is_diff);
  };
  if (std::ranges::any_of(blocks, is_suggestion) && has_unclear_lines(blocks, place.region)) place.region = {};
  std::string lead_in;
  for (const auto& block : blocks) {
    std::size_t seen = 0;
    const auto scan_prose_until = [&](std::size_t end) {
      for (; seen < end; ++seen) {
        if (!finding.options.empty()) place = place_in(block.lines[seen], false).value_or(place);
        lead_in = block.lines[seen];
      }
    };
    for (const auto& fence : block.fences) {
      scan_prose_until(fence.after);
      const auto introduced = introduced_place(std::exchange(lead_in, {}), fence, builder.repository());
      if (!is_fix(fence)) continue;
      finding.options.push_back({{.safety = Safety::unknown}});
      builder.try_edits(finding.options.back(), fmt::format("the block at line {}", fence.line),
                        [&] { return edits_of(fence, place, introduced, builder); });
    }
    scan_prose_until(block.lines.size());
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
