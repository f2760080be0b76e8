#include <algorithm>

#include "core/base/error.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reported_fixes.hpp"

// Reads the output of `shellcheck --format json1`, and the findings of `--format json`. ShellCheck calls a finding a
// comment.
namespace fixwright {
namespace {

Region region_of_comment(Node node) {
  return Region::of_lines({Unit::code_point, LineBreaks::lf, true}, node["line"], node["column"], node["endLine"],
                          node["endColumn"]);
}

/// Orders insertions at the same position. Closing text goes first, innermost first, and then opening text, outermost
/// first. Two fixes of the same word have the same depth; the fix that `rewrites` the word then goes inside the fix
/// that only wraps it, as in `"${x}"`.
int precedence_of(Node replacement, bool rewrites) {
  constexpr std::int64_t deepest = 10'000;
  const auto depth =
      static_cast<int>(std::clamp<std::int64_t>(replacement["precedence"].integer().value_or(0), 0, deepest));
  const int nesting = 2 * depth + (rewrites ? 2 : 1);
  return same_name(replacement["insertionPoint"].view(), "beforeStart") ? -nesting : nesting;
}

/// A fix that adds quotes stops word splitting and globbing, on which the script may rely, as in `ls $FLAGS`.
Safety safety_of_comment(std::string_view rule, const ReportedOption& option) {
  // ShellCheck gives SC2248 only for a value that it knows to have no special characters.
  if (rule == "SC2248") return Safety::safe;
  const bool adds_quotes = std::ranges::any_of(
      option.edits, [](const ReportedEdit& edit) { return edit.text.find_first_of("\"'\\") != std::string::npos; });
  // SC2292 turns `[ ]` into `[[ ]]`, which splits no words and takes the right side of `=` for a pattern.
  return adds_quotes || rule == "SC2292" ? Safety::unsafe : Safety::safe;
}

void read_comment(Node comment, std::string_view unsupported_reason, ReportBuilder& builder) {
  ReportedFinding finding;
  finding.tool = "shellcheck";
  finding.rule = "SC" + comment["code"].text();
  finding.severity = tool_severity(comment["level"].view());
  finding.rule_info = builder.rule_link(finding.rule, "https://www.shellcheck.net/wiki/" + finding.rule.str());
  const auto file = builder.file(comment["file"].view());
  finding.places.push_back({file, region_of_comment(comment)});
  ReportedOption option{{.label = "Apply ShellCheck's fix"}, {}, std::string(unsupported_reason)};
  const auto replacements = comment["fix"]["replacements"].items();
  const bool rewrites = std::ranges::any_of(replacements, [](Node replacement) {
    const auto region = region_of_comment(replacement);
    return region.line != region.end_line || region.column != region.end_column;
  });
  for (const auto replacement : replacements) {
    option.edits.push_back({.file = file,
                            .region = region_of_comment(replacement),
                            .text = replacement_text(replacement["replacement"]),
                            .precedence = precedence_of(replacement, rewrites)});
    if (option.edits.back().region.end_column == 0) fail("a replacement has no end");
  }
  option.safety = safety_of_comment(finding.rule, option);
  if (!option.edits.empty()) finding.options.push_back(std::move(option));
  builder.add(std::move(finding), comment["message"].view());
}

/// Whether the value is an item of the older `json` format, which is a plain list of comments.
bool is_bare_comment(Node value) {
  return value["file"] && value["level"] && value["code"].integer() && value["endColumn"];
}

bool is_shellcheck_output(Node value) {
  const auto comments = value["comments"];
  const auto has_code = [](Node comment) { return comment["code"].integer().has_value(); };
  return is_bare_comment(value) ||
         (comments.is_array() && !value["findings"] && std::ranges::any_of(comments.items(), has_code));
}

void read_shellcheck_output(Node value, ReportBuilder& builder) {
  if (is_bare_comment(value)) {
    constexpr auto advice =
        "ShellCheck's `json` format counts tabs as up to 8 columns, so its fixes are not applied. Use `--format json1`";
    builder.warn(advice);
    return read_comment(value, advice, builder);
  }
  builder.each(value["comments"].items(), [&](Node comment) { read_comment(comment, {}, builder); });
}

}  // namespace

const Format shellcheck_format{is_shellcheck_output, read_shellcheck_output};

}  // namespace fixwright
