#include "core/reports/diffs/diff_report.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;

bool has(std::string_view text, const RE2& expression) {
  return RE2::PartialMatch({text.data(), text.size()}, expression);
}

[[noreturn]] void fail_on_broken_diff(const LogLines& lines) {
  fail("the diff is cut off or miscounted at line {}. Save the tool's whole output, without its other messages",
       lines.number());
}

/// Cuts out one file's diff. Only the hunks' counts tell a header from a removed line, or a whole hunk from a part.
class DiffCutter {
public:
  /// Code may hold colours and times itself, so they come off only if the header has them.
  explicit DiffCutter(LogLines& lines) : lines_(lines), dress_(decoration_of(lines.peek())), next_(peek(lines)) {}

  void read(ReportBuilder& builder) {
    static const RE2 git_detail("^(index|old|new|deleted|similarity|dissimilarity|rename|copy|Binary|GIT) ");
    std::string path;
    bool verbatim = true;
    if (next_.starts_with("diff --git ")) {
      const std::string line(trim(take()));
      path = line.substr(line.rfind(" b/") == npos ? line.rfind(' ') + 1 : line.rfind(" b/") + 3);
      while (has(next_, git_detail)) take();
    }
    if (at_header()) {
      const auto old_header = take();
      const auto [before, after] = names_in_headers(old_header, take());
      path = before == "/dev/null" ? after : before;
      // Then the line ends are those of whatever saved the diff.
      verbatim = !old_header.ends_with("\r\n") && !dress_.timed;
      if (!next_.starts_with("@@ -")) fail_on_broken_diff(lines_);
      while (next_.starts_with("@@ -")) take_hunk();
    }
    add_diff_finding(diff_, path, verbatim, builder, HunkCounts::exact);
  }

private:
  std::string peek(const LogLines& lines) const { return without_decoration(lines.peek(), dress_); }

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
    static const RE2 traced_command(R"(^\++ [a-z./])", RE2::Latin1);
    const auto header = take();
    auto old_left = span_after(header, " -").count;
    auto new_left = span_after(header, " +").count;
    while (old_left != 0 || new_left != 0 || next_.starts_with('\\')) {
      if (next_.empty() || old_left < 0 || new_left < 0) fail_on_broken_diff(lines_);
      const auto line = take();
      const char mark = trim(line).empty() ? ' ' : line[0];
      // A last line with no end may lack more than that.
      if (!contains(" +-\\", {&mark, 1}) || (mark == '+' && !line.ends_with('\n'))) fail_on_broken_diff(lines_);
      if (mark == ' ' || mark == '-') --old_left;
      if (mark == ' ' || mark == '+') --new_left;
    }
    const bool goes_on = next_.starts_with('+') || (next_.starts_with('-') && !next_.starts_with("--"));
    if (goes_on && !dress_.timed && !has(next_, traced_command)) fail_on_broken_diff(lines_);
  }

  LogLines& lines_;
  Decoration dress_;
  std::string next_;
  std::string diff_;
};

/// The first line that the edit changes, past its context.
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
    (finding.places.empty() ? finding.places : finding.related).push_back(place_of(edit));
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
  // A failed test compares `expected` with `actual`.
  const auto [before, after] = names_in_headers(first, second);
  return before == after || (before + after).find_first_of("./") != npos;
}

void take_diff(LogLines& lines, ReportBuilder& builder) {
  DiffCutter(lines).read(builder);
}

void check_beside_diff(std::string_view line, const LogLines& lines, ReportBuilder& builder) {
  if (line.starts_with("--- ") || line.starts_with("+++ ") ? lines.empty() : line.starts_with("@@ -"))
    fail_on_broken_diff(lines);
  if (line.starts_with("Binary files ") || line.starts_with("Only in ")) {
    builder.warn(fmt::format("line {} is no part of the diff, and is left out: {}", lines.number(),
                             shortened(one_line(line), 80)));
  }
}

}  // namespace fixwright
