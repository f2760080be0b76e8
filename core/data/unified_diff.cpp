#include "core/data/unified_diff.hpp"

#include <array>
#include <utility>

#include "core/base/regex_search.hpp"
#include "core/base/strings.hpp"

namespace fixwright {
namespace {

std::string path_in_header(std::string_view header) {
  const auto name = trim(header.substr(4, header.find('\t') - 4));
  return parse_c_string(name).value_or(std::string(name));
}

/// Whether the line is one of those that git writes between `diff --git` and the two names.
bool is_git_detail(std::string_view line) {
  static const BytePattern detail(
      R"(^(?:index (?:\S*\.\.|\w+\s*$)|(?:old|new|new file|deleted file) mode |(?:dis)?similarity |rename |copy |Binary files|GIT binary))");
  return matches(line, detail);
}

void read_git_detail(std::string_view line, FileDiff& file) {
  static const BytePattern blob(R"(^index ([\da-f]{4,})\.\.)");
  static const BytePattern no_text_edit("^(?:rename|copy|Binary|GIT) |mode 1[26]0000");
  // git writes no names for an empty file. Its blob's id, in SHA-1 or SHA-256, shows that the diff is not just cut off.
  static const BytePattern creates_empty(R"(^index 0+\.\.(?:e69de29|473a0f4))");
  static const BytePattern deletes_empty(R"(^index (?:e69de29|473a0f4)\w*\.\.0{7})");
  if (const auto id = Search(line, blob)[1]; id.find_first_not_of('0') != std::string_view::npos) file.old_blob = id;
  if (matches(line, creates_empty)) file.old_name = no_file;
  if (matches(line, deletes_empty)) file.new_name = no_file;
  if (line.starts_with("new ")) file.executable = contains(line, "100755");
  file.edits_text &= !matches(line, no_text_edit);
}

/// Returns the second name in a `diff --git` line.
std::string path_in_git_line(std::string_view line) {
  if (const auto quoted = parse_c_string(line.substr(line.rfind(" \"") + 1)))
    return quoted->substr(quoted->starts_with("b/") ? 2 : 0);
  return std::string(line.substr(contains(line, " b/") ? line.rfind(" b/") + 3 : line.rfind(' ') + 1));
}

/// `diff -N` shows a missing file as an empty one from the start of 1970.
bool is_missing_side(std::string_view header, const FileDiff& file, std::string DiffHunk::*text) {
  return contains_any(header, {"\t1970-01-01 ", "\t1969-12-31 "}) && file.hunks.size() == 1 &&
         (file.hunks[0].*text).empty();
}

}  // namespace

std::pair<std::string, std::string> names_in_headers(std::string_view old_header, std::string_view new_header) {
  auto before = path_in_header(old_header);
  auto after = path_in_header(new_header);
  if (after == "-" || after == "/dev/stdin" || after.starts_with("/dev/fd/")) return {before, before};
  if (before.ends_with(":before") && after.ends_with(":after"))
    return {before.substr(0, before.rfind(':')), after.substr(0, after.rfind(':'))};
  const auto has_prefix = [](const std::string& name, std::string_view side) {
    return name == no_file || name.starts_with(side);
  };
  constexpr auto sides = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"a/", "b/"}, {"old/", "new/"}, {"original/", "fixed/"}, {"i/", "w/"}, {"c/", "w/"}, {"c/", "i/"}});
  for (const auto& [old_side, new_side] : sides) {
    // With only one real name, the prefix could be an actual directory, so only git's prefixes are removed.
    if (old_side != "a/" && (before == no_file || after == no_file)) break;
    if (!has_prefix(before, old_side) || !has_prefix(after, new_side)) continue;
    return {before == no_file ? before : before.substr(old_side.size()),
            after == no_file ? after : after.substr(new_side.size())};
  }
  return {before, after};
}

std::string DiffParser::line_after(int skipped) const {
  auto ahead = lines_;
  for (; skipped > 0; --skipped) ahead.take();
  return without_decoration(ahead.peek(), decoration_);
}

std::string DiffParser::take_line() {
  lines_.take();
  return std::exchange(next_, line_after(0));
}

bool DiffParser::at_header() const {
  return next_.starts_with("diff --git ") || is_git_detail(next_) || at_names();
}

FileDiff DiffParser::take_file(std::string_view name) {
  const auto git_name = next_.starts_with("diff --git ") ? path_in_git_line(trim(take_line())) : "";
  FileDiff file;
  file.old_name = file.new_name = git_name.empty() ? name : git_name;
  while (is_git_detail(next_) || (!next_.empty() && trim(next_).empty())) read_git_detail(take_line(), file);
  std::string old_header;
  std::string new_header;
  if (at_names()) {
    const auto [before, after] = names_in_headers(next_, line_after(1));
    // git writes no names if no line changes, so these may start another tool's diff of another file.
    const auto last_part = git_name.substr(git_name.rfind('/') + 1);
    if (!before.ends_with(last_part) && !after.ends_with(last_part)) return file;
    file.old_name = before;
    file.new_name = after;
    file.has_names = true;
    old_header = take_line();
    new_header = take_line();
  }
  while (next_.starts_with("@@")) file.hunks.push_back(take_hunk());
  if (is_missing_side(old_header, file, &DiffHunk::old_text)) file.old_name = no_file;
  if (is_missing_side(new_header, file, &DiffHunk::new_text)) file.new_name = no_file;
  return file;
}

bool DiffParser::at_end_of_hunk(std::int64_t old_left, std::int64_t new_left) const {
  // Editors and logs often strip the leading space from an empty context line.
  if (next_.empty() || (!trim(next_).empty() && !contains(" +-\\", next_.substr(0, 1)))) return true;
  if (counts_ == Counts::exact) return old_left <= 0 && new_left <= 0 && !next_.starts_with('\\');
  // `git format-patch` puts `--` above its signature.
  if (!at_names()) return old_left == 0 && new_left == 0 && trim(next_) == "--";
  // Two lines that look like the next file's names could instead remove `-- x` and add `++ y`.
  if (old_left <= 0) return true;
  const auto [before, after] = names_in_headers(next_, line_after(1));
  const bool is_one_file = before == after || before == no_file || after == no_file || before == after + ".orig";
  return line_after(2).starts_with("@@") && (old_left != 1 || new_left != 1 || is_one_file);
}

DiffHunk DiffParser::take_hunk() {
  static const BytePattern numbers(R"(^@@ *(?:-(\d{1,9})\b(?:,(\d{1,9})\b)?)? *(?:\+(\d+)(?:,(\d{1,9})\b)?)?)");
  const auto first_line = take_line();
  const Search header(first_line, numbers);
  auto old_left = header[1].empty() ? -1 : parse_integer(header[2]).value_or(1);
  auto new_left = header[3].empty() ? -1 : parse_integer(header[4]).value_or(1);
  DiffHunk hunk{static_cast<std::uint32_t>(parse_integer(header[1]).value_or(0)), old_left == 0};
  std::string line;
  std::size_t blank_size = 0;
  while (!at_end_of_hunk(old_left, new_left)) {
    const auto previous = std::exchange(line, take_line());
    blank_size = trim(line).empty() && !line.starts_with(' ') ? blank_size + line.size() : 0;
    // `\ No newline at end of file` is about the line before it.
    if (line.starts_with('\\')) {
      if (!previous.starts_with('+') && hunk.old_text.ends_with('\n')) hunk.old_text.pop_back();
      if (!previous.starts_with('-') && hunk.new_text.ends_with('\n')) hunk.new_text.pop_back();
      continue;
    }
    const auto code = line.substr(contains(" +-", line.substr(0, 1)) ? 1 : 0) + (line.ends_with('\n') ? "" : "\n");
    if (!line.starts_with('+')) hunk.old_text += code;
    if (!line.starts_with('-')) hunk.new_text += code;
    old_left -= line.starts_with('+') ? 0 : 1;
    new_left -= line.starts_with('-') ? 0 : 1;
  }
  // An added line with no newline may have been cut off in the middle.
  hunk.fits_counts = old_left == 0 && new_left == 0 && (!line.starts_with('+') || line.ends_with('\n'));
  // Blank lines at the end are only a gap after the hunk, unless the counts include them.
  if (!hunk.fits_counts) {
    hunk.old_text.resize(hunk.old_text.size() - blank_size);
    hunk.new_text.resize(hunk.new_text.size() - blank_size);
  }
  return hunk;
}

}  // namespace fixwright
