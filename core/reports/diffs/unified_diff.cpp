#include "core/reports/diffs/unified_diff.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/base/error.hpp"
#include "core/text/diff.hpp"

namespace fixwright {
namespace {

using Kind = ReportedEdit::Kind;
constexpr std::string_view no_file = "/dev/null";

/// git quotes a name with unusual bytes as C does.
std::string unquoted(std::string_view name) {
  if (name.size() < 2 || !name.starts_with('"') || !name.ends_with('"')) return std::string(name);
  std::string path;
  for (std::size_t i = 1; i + 1 < name.size(); ++i) {
    if (name[i] != '\\') {
      path += name[i];
    } else if (name[++i] >= '0' && name[i] <= '3' && i + 3 < name.size()) {
      path += static_cast<char>((name[i] - '0') * 64 + (name[i + 1] - '0') * 8 + (name[i + 2] - '0'));
      i += 2;
    } else {
      path += name[i] == 't' ? '\t' : name[i];
    }
  }
  return path;
}

std::string name_in(std::string_view header) {
  return unquoted(trim(header.substr(4, header.find('\t') - 4)));
}

/// From `index 1a2b3c4..5d6e7f8 100644`. Empty for a new file, and for what is no id.
std::string old_blob_in(std::string_view line) {
  constexpr std::size_t shortest = 4;
  line.remove_prefix(std::string_view("index ").size());
  const auto id = line.substr(0, line.find_first_not_of("0123456789abcdef"));
  const bool names_blob = id.size() >= shortest && line.substr(id.size()).starts_with("..") &&
                          id.find_first_not_of('0') != std::string_view::npos;
  return std::string(names_blob ? id : "");
}

/// Tells each bare insertion of the nearest hunk on either side that can be found by its text.
void note_landmarks(std::vector<ReportedEdit>& edits, ReportBuilder& builder) {
  const auto pass = [&](const auto& begin, const auto& end) {
    const ReportedEdit* hunk = nullptr;
    for (auto edit = begin; edit != end; ++edit) {
      if (edit->kind == Kind::hunk && edit->region.line > 0) hunk = &*edit;
      if (edit->kind != Kind::positional || hunk == nullptr || hunk->file != edit->file) continue;
      builder.charge_budget(hunk->old.size());
      edit->landmarks.push_back({hunk->region.line, hunk->old});
    }
  };
  pass(edits.begin(), edits.end());
  pass(edits.rbegin(), edits.rend());
}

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
        read_other(line);
      }
    }
    if (edits_.empty() || awaits_hunk_) fail("the patch holds a file with no hunk, or no hunk at all");
    note_landmarks(edits_, builder_);
    return std::move(edits_);
  }

private:
  bool at_file_header() const {
    return lines_[at_].starts_with("--- ") && at_ + 1 < lines_.size() && lines_[at_ + 1].starts_with("+++ ");
  }

  /// The same inside a hunk, where such lines may remove `-- x` and add `++ y`.
  bool at_next_file(std::int64_t old_left, std::int64_t new_left) const {
    if (!at_file_header()) return false;
    if (old_left <= 0) return true;
    if (counts_ == HunkCounts::exact || at_ + 2 == lines_.size() || !lines_[at_ + 2].starts_with("@@")) return false;
    if (old_left != 1 || new_left != 1) return true;
    const auto [before, after] = names_in_headers(lines_[at_], lines_[at_ + 1]);
    return before == after || before == no_file || after == no_file || before == after + ".orig";
  }

  void read_other(std::string_view line) {
    ++at_;
    if (line.starts_with("diff --git ")) {
      if (std::exchange(awaits_hunk_, true)) fail("line {} of the patch follows a file with no hunk", at_);
      executable_.reset();
    }
    if (line.starts_with("index ")) next_blob_ = old_blob_in(line);
    if (line.starts_with("new file mode ") || line.starts_with("new mode ")) executable_ = contains(line, "100755");
    const bool unsupported = line.starts_with("rename ") || line.starts_with("copy ") ||
                             line.starts_with("GIT binary") || line.starts_with("Binary files") ||
                             contains(line, "mode 120000") || contains(line, "mode 160000");
    if (unsupported) fail("line {} of the patch renames a file, or changes one that is not text", at_);
    if (line.starts_with('+') || (line.starts_with('-') && !line.starts_with("--")))
      fail("line {} of the patch is outside any hunk", at_);
  }

  void read_file_header() {
    if (!awaits_hunk_) executable_.reset();  // It has no `diff --git` lines of its own.
    blob_ = std::exchange(next_blob_, {});
    std::tie(old_name_, new_name_) = names_in_headers(lines_[at_], lines_[at_ + 1]);
    at_ += 2;
    if (old_name_ != no_file && new_name_ != no_file && old_name_ != new_name_ && old_name_ != new_name_ + ".orig") {
      fail("line {} of the patch renames a file", at_);
    }
    // An empty file has no hunk.
    awaits_hunk_ = old_name_ != no_file && new_name_ != no_file;
    if (!awaits_hunk_ && (at_ == lines_.size() || !lines_[at_].starts_with("@@"))) add({}, {});
  }

  void read_hunk() {
    const auto before = span_after(lines_[at_], " -");
    auto old_left = before.count;
    auto new_left = span_after(lines_[at_], " +").count;
    ReportedEdit edit{.kind = Kind::hunk};
    char previous = ' ';
    for (++at_; at_ < lines_.size(); ++at_) {
      const auto line = lines_[at_];
      const bool bare = trim(line).empty() && !line.starts_with(' ');  // Context whose space was trimmed away.
      const bool counted_out = old_left == 0 && new_left == 0;
      if (at_next_file(old_left, new_left)) break;
      if ((bare && (counted_out || at_ + 1 == lines_.size())) || (counted_out && trim(line) == "--")) break;
      const char mark = bare ? ' ' : line[0];
      if (!contains(" +-\\", {&mark, 1})) break;
      const auto take = [&](std::string& side, std::int64_t& left, char other) {
        if (mark == '\\' && previous != other && side.ends_with('\n')) side.pop_back();
        if (mark == '\\' || mark == other) return;
        side += line.substr(bare ? 0 : 1);
        --left;
      };
      take(edit.old, old_left, '+');
      take(edit.text, new_left, '-');
      previous = mark;
    }
    add(std::move(edit), before);
  }

  void add(ReportedEdit edit, HunkSpan before) {
    awaits_hunk_ = false;
    edit.file = builder_.file_with_blob(new_name_ == no_file ? old_name_ : new_name_, blob_);
    edit.executable = executable_;
    const auto line = static_cast<std::uint32_t>(before.start);
    edit.region = {.kind = line > 0 ? Region::Kind::lines : Region::Kind::none, .line = line};
    if (old_name_ == no_file || new_name_ == no_file) {
      edit.kind = old_name_ == no_file ? Kind::create : Kind::remove;
    } else if (edit.old.empty()) {
      if (before.count < 0) fail("a hunk of the patch has neither context nor a line number");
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

HunkSpan span_after(std::string_view header, std::string_view sign) {
  const auto at = header.find(sign);
  if (at == std::string_view::npos) return {};
  const auto numbers = split(header.substr(at + 2, header.find(' ', at + 2) - at - 2), ',');
  const auto start = numbers.empty() ? std::nullopt : parse_integer(numbers[0]);
  if (!start || *start < 0 || *start >= INT32_MAX) return {};
  return {*start, numbers.size() > 1 ? parse_integer(numbers[1]).value_or(-1) : 1};
}

std::pair<std::string, std::string> names_in_headers(std::string_view old_header, std::string_view new_header) {
  auto before = name_in(old_header);
  auto after = name_in(new_header);
  if (after == "-" || after == "/dev/stdin" || after.starts_with("/dev/fd/")) return {before, before};
  if (before.ends_with(":before") && after.ends_with(":after"))
    return {before.substr(0, before.rfind(':')), after.substr(0, after.rfind(':'))};
  const auto has = [](const std::string& name, std::string_view side) {
    return name == no_file || name.starts_with(side);
  };
  constexpr auto sides = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"a/", "b/"}, {"old/", "new/"}, {"original/", "fixed/"}, {"i/", "w/"}});
  for (const auto& [old_side, new_side] : sides) {
    // One name alone may well start with a real directory, unless that is git's.
    if (old_side != "a/" && (before == no_file || after == no_file)) break;
    if (!has(before, old_side) || !has(after, new_side)) continue;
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
