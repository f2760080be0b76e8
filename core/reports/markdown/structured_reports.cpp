#include "core/reports/markdown/structured_reports.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/reports/logs/tool_log.hpp"
#include "core/reports/markdown/markdown_fixes.hpp"
#include "core/reports/markdown/markdown_labels.hpp"
#include "core/reports/markdown/plain_markdown.hpp"
#include "core/reports/records.hpp"
#include "core/reports/report_format.hpp"

namespace fixwright::markdown {
namespace {

bool looks_like_report(const std::string& text) {
  static const BytePattern data(R"re((?m)\A\s*(?:\{|\[\s*[{\]])|^[{\[ ]*"(?:findings|issues|runs)" *:|)re"
                                R"(^(?:findings|issues|Diagnostics):|^ *- (?:id|title|file|path|severity):)");
  if (matches(text, data) || (has_yaml_position(text) && !contains_any(text, {"```", "~~~"}))) return true;
  try {
    const auto values = parse_saved(text);
    return std::ranges::any_of(values.roots, [](Node root) { return std::ranges::any_of(root.items(), format_of); });
  } catch (const Error&) {
    return false;
  }
}

/// Replaces the findings in `trial` with those of the data. Returns false if the data is broken.
bool try_reading(const std::string& data, ReportBuilder& trial) {
  trial.start_again();
  try {
    for (const auto root : parse_saved(data).roots) {
      for (const auto item : root.items()) {
        if (const auto* format = format_of(item)) {
          format->read(item, trial);
        } else {
          read_records({item}, trial);
        }
      }
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// A fence is a report if it has a finding about a file. An empty report could as well be quoted code, so it counts
/// only if it stands alone, before the prose's places or after a prose that gives no severities.
bool is_report(const MarkdownBlock::Fence& fence, bool stands_alone, bool is_among_findings, ReportBuilder& trial) {
  static const BytePattern list(R"re((?m)(?:^|")(?:findings|issues|comments|runs|Diagnostics)"? *:\s*[-\[])re");
  if (is_fix(fence)) return false;
  const bool is_whole = try_reading(fence.text, trial);
  const auto& findings = trial.report().findings;
  if (std::ranges::any_of(findings, [](const auto& finding) { return !finding.places.empty(); })) return true;
  return stands_alone && (!findings.empty() || matches(fence.text, list)) && (!is_whole || !is_among_findings);
}

bool is_rated(const MarkdownBlock& block) {
  static const RE2 field(R"((?i)\bseverity *:)");
  auto title = first_line(block);
  if (block.kind != MarkdownBlock::Kind::other && take_severity_tag(title).value_or(Severity::info) != Severity::info)
    return true;
  return opening_severity(first_line(block)) ||
         std::ranges::any_of(block.lines, [](const auto& line) { return matches(line, field); });
}

bool names_file(const MarkdownBlock& block, FileIndex& files) {
  return std::ranges::any_of(block.lines,
                             [&](const auto& line) { return place_in(line, true) || file_in_line(line, files); });
}

}  // namespace

bool contains_structured_report(std::string_view text, ReportBuilder& builder) {
  static const BytePattern code_block(R"(```|~~~|\n\r?\n {4})");
  if (!looks_like_report(std::string(text))) return false;
  if (!matches(text, code_block)) return true;
  Report trial_report;
  ReportBuilder trial(
      trial_report, builder.root(), [](const std::string&) {}, [&] { return builder.repository().paths(); });
  trial.allow_text_for(text.size());
  const auto plain = plain_markdown(text, builder.repository());
  const auto blocks = markdown_blocks(plain);
  const bool rates_findings = std::ranges::any_of(blocks, is_rated);
  std::vector<std::size_t> blocks_with_file;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (names_file(blocks[i], builder.repository())) blocks_with_file.push_back(i);
  }
  auto lines = split(plain, '\n');
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const bool is_among_findings =
        !blocks_with_file.empty() && i >= blocks_with_file.front() && (rates_findings || i < blocks_with_file.back());
    for (const auto& fence : blocks[i].fences) {
      const bool stands_alone = blocks[i].kind == MarkdownBlock::Kind::other;
      if (is_report(fence, stands_alone, is_among_findings, trial)) return true;
      for (auto line = fence.line; line <= std::min(fence.last_line, lines.size()); ++line) lines[line - 1] = {};
    }
  }
  return looks_like_report(join(Strings(lines.begin(), lines.end()), "\n"));
}

}  // namespace fixwright::markdown
