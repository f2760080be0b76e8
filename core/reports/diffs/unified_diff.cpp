#include "core/reports/diffs/unified_diff.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/base/error.hpp"
#include "core/reports/diffs/hunk.hpp"
#include "core/text/diff.hpp"

namespace fixwright {
namespace {

using Kind = ReportedEdit::Kind;
constexpr std::string_view no_file = "/dev/null";

std::string path_in_header(std::string_view header) {
  const auto name = trim(header.substr(4, header.find('\t') - 4));
  return parse_c_string(name).value_or(std::string(name));
}

/// Returns the first blob id in a line such as `index 1a2b3c4..5d6e7f8 100644`. The result is empty for a new file or
/// an invalid id.
std::string old_blob_in(std::string_view line) {
  constexpr std::size_t shortest = 4;
  line.remove_prefix(std::string_view("index ").size());
  const auto id = line.substr(0, line.find_first_not_of("0123456789abcdef"));
  const bool names_blob = id.size() >= shortest && line.substr(id.size()).starts_with("..") &&
                          id.find_first_not_of('0') != std::string_view::npos;
  return std::string(names_blob ? id : "");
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

void drop_final_newline(std::string& text) {
  if (text.ends_with('\n')) text.pop_back();
}

/// Converts each hunk of a diff to an edit. A hunk ends at the first line that cannot belong to it. The counts in its
/// header only decide the ambiguous cases: a blank line, a `--` line, and lines that look like a file header.
class DiffReader {
public:
  DiffReader(std::string_view diff, std::string_view default_file, HunkCounts counts, ReportBuilder& builder)
      : text_(diff), old_name_(default_file), new_name_(default_file), counts_(counts), builder_(builder) {
    if (!text_.ends_with('\n')) text_ += '\n';
    lines_ = lines_of(text_);
  }

  std::vector<ReportedEdit> read() {
    while (at_ < lines_.size()) {
      const auto line = lines_[at_];
      if (at_file_header()) {
        read_file_header();
      } else if (line.starts_with("@@")) {
        read_hunk();
      } else {
        read_line_between_hunks(line);
      }
    }
    if (edits_.empty() || awaits_hunk_) fail("the patch holds a file with no hunk, or no hunk at all");
    attach_anchor_hunks(edits_, builder_);
    return std::move(edits_);
  }

private:
  bool at_file_header() const {
    return lines_[at_].starts_with("--- ") && at_ + 1 < lines_.size() && lines_[at_ + 1].starts_with("+++ ");
  }

  /// Like `at_file_header`, but for use inside a hunk, where the same two lines could instead remove `-- x` and add `++
  /// y`.
  bool at_next_file(const HunkCounter& counter) const {
    if (!at_file_header()) return false;
    if (counter.old_left() <= 0) return true;
    if (counts_ == HunkCounts::exact || at_ + 2 == lines_.size() || !lines_[at_ + 2].starts_with("@@")) return false;
    if (counter.old_left() != 1 || counter.new_left() != 1) return true;
    const auto [before, after] = names_in_headers(lines_[at_], lines_[at_ + 1]);
    return before == after || before == no_file || after == no_file || before == after + ".orig";
  }

  void read_line_between_hunks(std::string_view line) {
    ++at_;
    if (line.starts_with("diff --git ")) {
      if (awaits_hunk_) fail("line {} of the patch follows a file with no hunk", at_);
      awaits_hunk_ = true;
      executable_.reset();
    }
    if (line.starts_with("index ")) next_blob_ = old_blob_in(line);
    if (line.starts_with("new file mode ") || line.starts_with("new mode ")) executable_ = contains(line, "100755");
    const bool unsupported = line.starts_with("rename ") || line.starts_with("copy ") ||
                             line.starts_with("GIT binary") || line.starts_with("Binary files") ||
                             contains(line, "mode 120000") || contains(line, "mode 160000");
    if (unsupported) fail("line {} of the patch renames a file, or changes one that is not text", at_);
    if (is_stray_change(line)) fail("line {} of the patch is outside any hunk", at_);
  }

  void read_file_header() {
    // This file has no `diff --git` line, so the mode was another file's.
    if (!awaits_hunk_) executable_.reset();
    blob_ = std::exchange(next_blob_, {});
    std::tie(old_name_, new_name_) = names_in_headers(lines_[at_], lines_[at_ + 1]);
    at_ += 2;
    if (old_name_ != no_file && new_name_ != no_file && old_name_ != new_name_ && old_name_ != new_name_ + ".orig") {
      fail("line {} of the patch renames a file", at_);
    }
    // Creating or deleting an empty file takes no hunk.
    awaits_hunk_ = old_name_ != no_file && new_name_ != no_file;
    if (!awaits_hunk_ && (at_ == lines_.size() || !lines_[at_].starts_with("@@"))) add({}, HunkCounter(""));
  }

  bool at_end_of_hunk(const HunkCounter& counter) const {
    const auto line = lines_[at_];
    if (at_next_file(counter) || classify_hunk_line(line) == HunkLine::other) return true;
    // A blank line is either context that lost its leading space, or a gap after the hunk.
    const bool is_blank = trim(line).empty() && !line.starts_with(' ');
    if (is_blank) return counter.is_complete() || at_ + 1 == lines_.size();
    // `git format-patch` puts this line above its signature.
    return counter.is_complete() && trim(line) == "--";
  }

  void read_hunk() {
    const HunkCounter header(lines_[at_]);
    auto counter = header;
    ReportedEdit edit{.kind = Kind::hunk};
    auto previous = HunkLine::context;
    for (++at_; at_ < lines_.size() && !at_end_of_hunk(counter); ++at_) {
      auto line = lines_[at_];
      const auto kind = classify_hunk_line(line);
      if (kind == HunkLine::no_newline) {
        if (previous != HunkLine::added) drop_final_newline(edit.old);
        if (previous != HunkLine::removed) drop_final_newline(edit.text);
      } else {
        if (kind != HunkLine::context || line.starts_with(' ')) line.remove_prefix(1);
        if (kind != HunkLine::added) edit.old += line;
        if (kind != HunkLine::removed) edit.text += line;
      }
      counter.count(kind);
      previous = kind;
    }
    add(std::move(edit), header);
  }

  /// `header` must not have counted any lines.
  void add(ReportedEdit edit, const HunkCounter& header) {
    awaits_hunk_ = false;
    edit.file = builder_.file_with_blob(new_name_ == no_file ? old_name_ : new_name_, blob_);
    edit.executable = executable_;
    const auto line = header.old_start();
    edit.region = {.kind = line > 0 ? Region::Kind::lines : Region::Kind::none, .line = line};
    if (old_name_ == no_file || new_name_ == no_file) {
      edit.kind = old_name_ == no_file ? Kind::create : Kind::remove;
    } else if (edit.old.empty()) {
      if (header.old_left() < 0) fail("a hunk of the patch has neither context nor a line number");
      edit.kind = Kind::positional;
      edit.own_line_ends = true;
      edit.region = {Region::Kind::lines, {}, line + 1, 1, line + 1, 1};
    }
    edits_.push_back(std::move(edit));
  }

  std::string text_;
  std::vector<std::string_view> lines_;
  std::size_t at_ = 0;
  std::string old_name_;
  std::string new_name_;
  std::string blob_;
  std::string next_blob_;  ///< An `index` line comes before its file's header.
  std::optional<bool> executable_;
  bool awaits_hunk_ = false;
  HunkCounts counts_;
  ReportBuilder& builder_;
  std::vector<ReportedEdit> edits_;
};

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
      {{"a/", "b/"}, {"old/", "new/"}, {"original/", "fixed/"}, {"i/", "w/"}});
  for (const auto& [old_side, new_side] : sides) {
    // With only one real name, the prefix could be an actual directory, so only git's prefixes are removed.
    if (old_side != "a/" && (before == no_file || after == no_file)) break;
    if (!has_prefix(before, old_side) || !has_prefix(after, new_side)) continue;
    return {before == no_file ? before : before.substr(old_side.size()),
            after == no_file ? after : after.substr(new_side.size())};
  }
  return {before, after};
}

std::vector<ReportedEdit> read_unified_diff(std::string_view diff, std::string_view default_file,
                                            ReportBuilder& builder, HunkCounts counts) {
  return DiffReader(diff, default_file, counts, builder).read();
}

}  // namespace fixwright
