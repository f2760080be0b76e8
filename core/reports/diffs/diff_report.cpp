#include "core/reports/diffs/diff_report.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/diffs/hunk.hpp"
#include "core/reports/regex_search.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;

[[noreturn]] void fail_on_broken_diff(const LogLines& lines) {
  fail("the diff is cut off or miscounted at line {}. Save the tool's whole output, without its other messages",
       lines.number());
}

/// Finds where one file's diff ends in a log, and passes that text to `add_diff_finding`. This relies on the counts in
/// the hunk headers, because nothing else distinguishes a file header from a removed line, or a complete hunk from a
/// truncated one.
class DiffExtractor {
public:
  /// The code in a diff may itself contain colour codes or timestamps, so they are removed only if the diff's first
  /// line has them.
  explicit DiffExtractor(LogLines& lines)
      : lines_(lines), decoration_(decoration_of(lines.peek())), next_(peek(lines)) {}

  void read(ReportBuilder& builder) {
    static const RE2 git_detail("^(index|old|new|deleted|similarity|dissimilarity|rename|copy|Binary|GIT) ");
    std::string path;
    bool verbatim = true;
    if (next_.starts_with("diff --git ")) {
      const std::string line(trim(take()));
      path = line.substr(line.rfind(" b/") == npos ? line.rfind(' ') + 1 : line.rfind(" b/") + 3);
      while (matches(next_, git_detail)) take();
    }
    if (at_header()) {
      const auto old_header = take();
      const auto [before, after] = names_in_headers(old_header, take());
      path = before == "/dev/null" ? after : before;
      // CRLF or a timestamp in the header means that the line endings come from whatever saved the diff, and not from
      // the tool.
      verbatim = !old_header.ends_with("\r\n") && !decoration_.timestamped;
      if (!next_.starts_with("@@ -")) fail_on_broken_diff(lines_);
      while (next_.starts_with("@@ -")) take_hunk();
    }
    add_diff_finding(diff_, path, verbatim, builder, HunkCounts::exact);
  }

private:
  std::string peek(const LogLines& lines) const { return without_decoration(lines.peek(), decoration_); }

  std::string take() {
    lines_.take();
    diff_ += next_;
    return std::exchange(next_, peek(lines_));
  }

  bool at_header() const {
    auto below = lines_;
    below.take();
    return next_.starts_with("--- ") && peek(below).starts_with("+++ ");
  }

  void take_hunk() {
    HunkCounter counter(take());
    while (!counter.is_complete() || classify_hunk_line(next_) == HunkLine::no_newline) {
      if (next_.empty() || counter.old_left() < 0 || counter.new_left() < 0) fail_on_broken_diff(lines_);
      const auto line = take();
      const auto kind = classify_hunk_line(line);
      // An added line with no newline may have been truncated in the middle.
      if (kind == HunkLine::other || (kind == HunkLine::added && !line.ends_with('\n'))) fail_on_broken_diff(lines_);
      counter.count(kind);
    }
    // More changed lines mean that the counts were too low, unless this is a CI log or the trace of `sh -x`.
    static const RE2 traced_command(R"(^\++ [a-z./])", RE2::Latin1);
    if (is_stray_change(next_) && !decoration_.timestamped && !matches(next_, traced_command))
      fail_on_broken_diff(lines_);
  }

  LogLines& lines_;
  Decoration decoration_;
  std::string next_;
  std::string diff_;
};

/// Returns the first line that the edit changes, skipping the leading context.
ReportedPlace place_of(const ReportedEdit& edit) {
  if (edit.kind != ReportedEdit::Kind::hunk || edit.region.line == 0) return {edit.file};
  const auto last = edit.old.end() - (edit.old.ends_with('\n') ? 1 : 0);
  const auto differs = std::mismatch(edit.old.begin(), last, edit.text.begin(), edit.text.end()).first;
  const auto context = static_cast<std::uint32_t>(std::count(edit.old.begin(), differs, '\n'));
  return {edit.file, {.kind = Region::Kind::lines, .line = edit.region.line + context}};
}

}  // namespace

void add_diff_finding(std::string_view diff, std::string_view path, bool verbatim, ReportBuilder& builder,
                      HunkCounts counts) {
  ReportedFinding finding;
  finding.tool = finding.rule = "diff";
  finding.severity = Severity::low;
  auto& option = finding.options.emplace_back();
  option.safety = Safety::unknown;
  option.label = "Apply the diff";
  try {
    option.edits = read_unified_diff(diff, path, builder, counts);
  } catch (const Error& error) {
    option.unsupported_reason = error.what();
    builder.warn(fmt::format("the diff of {} cannot be applied: {}", one_line(path), error.what()));
  }
  for (auto& edit : option.edits) {
    edit.verbatim = verbatim;
    auto& places = finding.places.empty() ? finding.places : finding.related;
    places.push_back(place_of(edit));
  }
  if (finding.places.empty()) finding.places.push_back({builder.file(path)});
  builder.add(std::move(finding), "Change the file as the diff shows");
}

bool at_diff(LogLines lines) {
  const auto first = strip_decoration(lines.take());
  if (first.starts_with("diff --git ")) return true;
  if (!first.starts_with("--- ")) return false;
  const auto second = strip_decoration(lines.take());
  if (!second.starts_with("+++ ") || !strip_decoration(lines.take()).starts_with("@@ -")) return false;
  // A failed test also prints a diff, but its names, such as `expected` and `actual`, are not paths.
  const auto [before, after] = names_in_headers(first, second);
  return before == after || (before + after).find_first_of("./") != npos;
}

void take_diff(LogLines& lines, ReportBuilder& builder) {
  DiffExtractor(lines).read(builder);
}

void check_line_after_diff(std::string_view line, const LogLines& lines, ReportBuilder& builder) {
  const bool ends_in_file_header = (line.starts_with("--- ") || line.starts_with("+++ ")) && lines.empty();
  if (ends_in_file_header || line.starts_with("@@ -")) fail_on_broken_diff(lines);
  if (line.starts_with("Binary files ") || line.starts_with("Only in ")) {
    builder.warn(fmt::format("line {} is not part of the diff, and is left out: {}", lines.number(),
                             shortened(one_line(line), 80)));
  }
}

}  // namespace fixwright
