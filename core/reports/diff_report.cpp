#include "core/reports/diff_report.hpp"

#include <algorithm>

#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/logs/named_places.hpp"

namespace fixwright {
namespace {

using Kind = ReportedEdit::Kind;

[[noreturn]] void fail_on_broken_diff(const LogLines& lines) {
  fail("the diff is cut off or miscounted at line {}. Save the tool's whole output, without its other messages",
       lines.number());
}

/// An insertion with no context lines cannot be located by its text. This gives each such insertion the nearest hunk
/// above and below it that can be.
void attach_anchor_hunks(std::vector<ReportedEdit>& edits, ReportBuilder& builder) {
  const auto pass = [&](const auto& begin, const auto& end) {
    const ReportedEdit* hunk = nullptr;
    for (auto edit = begin; edit != end; ++edit) {
      if (edit->kind == Kind::hunk && edit->region.line > 0) hunk = &*edit;
      if (edit->kind != Kind::positional || hunk == nullptr || hunk->file != edit->file) continue;
      builder.charge_budget(hunk->old.size());
      edit->anchor_hunks.push_back({hunk->region.line, hunk->old});
    }
  };
  pass(edits.begin(), edits.end());
  pass(edits.rbegin(), edits.rend());
}

ReportedEdit edit_of(DiffHunk hunk, const FileDiff& file, ReportBuilder& builder) {
  ReportedEdit edit{.kind = Kind::hunk, .text = std::move(hunk.new_text), .old = std::move(hunk.old_text)};
  edit.file = builder.file_with_blob(file.new_name == no_file ? file.old_name : file.new_name, file.old_blob);
  edit.executable = file.executable;
  if (hunk.line > 0) edit.region = {.kind = Region::Kind::lines, .line = hunk.line};
  if (file.old_name == no_file || file.new_name == no_file) {
    edit.kind = file.old_name == no_file ? Kind::create : Kind::remove;
  } else if (edit.old.empty()) {
    if (!hunk.is_insertion) fail("a hunk of the patch has no context. Start each unchanged line with a space");
    edit.kind = Kind::positional;
    edit.own_line_ends = true;
    edit.region = {Region::Kind::lines, {}, hunk.line + 1, 1, hunk.line + 1, 1};
  }
  return edit;
}

std::vector<ReportedEdit> edits_of(std::vector<FileDiff> files, ReportBuilder& builder) {
  std::vector<ReportedEdit> edits;
  for (auto& file : files) {
    const bool keeps_file = file.old_name != no_file && file.new_name != no_file;
    if (!file.edits_text || (keeps_file && file.old_name != file.new_name && file.old_name != file.new_name + ".orig"))
      fail("the patch renames a file, or changes one that is not text");
    if (file.hunks.empty() && keeps_file) fail("the patch holds a file with no hunk");
    // Creating or deleting an empty file takes no hunk.
    if (file.hunks.empty()) file.hunks.emplace_back();
    for (auto& hunk : file.hunks) edits.push_back(edit_of(std::move(hunk), file, builder));
  }
  if (edits.empty()) fail("the patch holds no hunk");
  attach_anchor_hunks(edits, builder);
  return edits;
}

/// Returns the first line that the edit changes, skipping the leading context.
ReportedPlace place_of(const ReportedEdit& edit) {
  if (edit.kind != ReportedEdit::Kind::hunk || edit.region.line == 0) return {edit.file};
  const auto last = edit.old.end() - (edit.old.ends_with('\n') ? 1 : 0);
  const auto differs = std::mismatch(edit.old.begin(), last, edit.text.begin(), edit.text.end()).first;
  const auto context = static_cast<std::uint32_t>(std::count(edit.old.begin(), differs, '\n'));
  return {edit.file, {.kind = Region::Kind::lines, .line = edit.region.line + context}};
}

}  // namespace

std::vector<ReportedEdit> read_unified_diff(std::string_view diff, std::string_view default_file,
                                            ReportBuilder& builder) {
  LogLines lines(diff);
  DiffParser parser(lines, DiffParser::Counts::unverified);
  std::vector<FileDiff> files;
  std::string mentioned;  // A file that a line since the last header has named, as in `# b.py`.
  const auto note_mention = [&](std::string_view line) {
    if (const auto file = find_named_place(line, builder.repository()).file; !file.empty()) mentioned = file;
  };
  while (!lines.empty()) {
    if (parser.at_header()) {
      files.push_back(parser.take_file(default_file));
      mentioned.clear();
    } else if (parser.next().starts_with("@@")) {
      if (files.empty()) files.push_back({std::string(default_file), std::string(default_file)});
      if (!parser.next().starts_with("@@ -")) note_mention(parser.next());
      if (!mentioned.empty() && !may_be_same_file(files.back().new_name, mentioned))
        fail("the patch names {} outside a header. Write `---` and `+++` lines for each file", one_line(mentioned));
      files.back().hunks.push_back(parser.take_hunk());
    } else {
      if (parser.at_change()) fail("line {} of the patch is outside any hunk", lines.number() + 1);
      const auto line = parser.take_line();
      if (starts_with_any(line, {"*** Add ", "*** Delete ", "*** Move "}))
        fail("line {} of the patch is not in the unified format", lines.number());
      note_mention(line);
    }
  }
  return edits_of(std::move(files), builder);
}

void add_diff_finding(std::string_view path, const ReadEdits& read_edits, ReportBuilder& builder) {
  ReportedFinding finding{{.tool = "diff", .rule = "diff", .severity = Severity::low}};
  finding.options.push_back({{.safety = Safety::unknown, .label = "Apply the diff"}});
  builder.try_edits(finding.options[0], "the diff of " + one_line(path), read_edits);
  for (const auto& edit : finding.options[0].edits)
    (finding.places.empty() ? finding.places : finding.related).push_back(place_of(edit));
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
  return before == after || (before + after).find_first_of("./") != std::string::npos;
}

void take_diff(LogLines& lines, ReportBuilder& builder) {
  static const BytePattern traced_command(R"(^\++ [a-z./])");
  // Code may itself contain colour codes or timestamps, so they are removed only if the diff's first line has them.
  const auto decoration = decoration_of(lines.peek());
  // CRLF or a timestamp in the header means that the line endings come from whatever saved the diff.
  const bool verbatim = !lines.peek().ends_with("\r\n") && !decoration.timestamped;
  DiffParser parser(lines, DiffParser::Counts::exact, decoration);
  const auto file = parser.take_file({});
  // More changed lines mean that the counts were too low, unless this is a CI log or the trace of `sh -x`.
  const bool goes_on = parser.at_change() && !decoration.timestamped && !matches(parser.next(), traced_command);
  if (file.hunks.empty() ? file.has_names : goes_on || !std::ranges::all_of(file.hunks, &DiffHunk::fits_counts))
    fail_on_broken_diff(lines);
  const auto read_edits = [&] {
    auto edits = edits_of({file}, builder);
    for (auto& edit : edits) edit.verbatim = verbatim;
    return edits;
  };
  add_diff_finding(file.old_name == no_file ? file.new_name : file.old_name, read_edits, builder);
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
