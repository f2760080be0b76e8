#include "core/reports/diff_report.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/unified_diff.hpp"

namespace fixwright {
namespace {

constexpr auto npos = std::string_view::npos;

bool has(std::string_view text, const RE2& expression) {
  return RE2::PartialMatch({text.data(), text.size()}, expression);
}

/// Whether a diff starts before any fence or JSON does. After one, it is part of a review or of a report.
bool opens_diff(std::string_view text) {
  static const RE2 opening(R"((?m)^(?:(--- .+\n\+\+\+ .+\n@@ -\d|diff --git )|```|~~~|\{|\[\s*[{\]]|<\?xml))",
                           RE2::Latin1);
  re2::StringPiece header;
  return RE2::PartialMatch({text.data(), text.size()}, opening, &header) && !header.empty();
}

/// Cuts a diff into its files. Only the hunks' counts tell a header from a removed line, or a whole hunk from a part.
class DiffSplitter {
public:
  DiffSplitter(std::string_view text, Reading& reading) : rest_(text), reading_(reading) {}

  void read() {
    static const RE2 names_place(R"(^\S[^:]*\.\w+[:(]\d+[:,)])", RE2::Latin1);
    while (!rest_.empty()) {
      if (rest_.starts_with("diff --git ") || at_header()) {
        read_file();
      } else if (const auto line = take(); line.starts_with("@@ -") || line.starts_with("--- ")) {
        if (line.starts_with('@') || rest_.empty()) broken();
      } else if (line.starts_with("Binary files ") || line.starts_with("Only in ") || has(line, names_place)) {
        reading_.warn(
            fmt::format("line {} is no part of the diff, and is left out: {}", number_, shortened(one_line(line), 80)));
      }
    }
  }

private:
  std::string_view take() {
    const auto line = rest_.substr(0, std::min(rest_.find('\n'), rest_.size() - 1) + 1);
    rest_.remove_prefix(line.size());
    ++number_;
    return line;
  }

  bool at_header() const {
    return rest_.starts_with("--- ") && rest_.find('\n') != npos &&
           rest_.substr(rest_.find('\n')).starts_with("\n+++ ");
  }

  [[noreturn]] void broken() const {
    fail("the diff is cut off or miscounted at line {}. Save the tool's whole output, without its other messages",
         number_);
  }

  void read_file() {
    static const RE2 git_detail("^(index|old|new|deleted|similarity|dissimilarity|rename|copy|Binary|GIT) ");
    const auto whole = rest_;
    std::string path;
    bool verbatim = true;
    if (rest_.starts_with("diff --git ")) {
      const auto line = trim(take());
      path = line.substr(line.rfind(" b/") == npos ? line.rfind(' ') + 1 : line.rfind(" b/") + 3);
      while (has(rest_, git_detail)) take();
    }
    if (at_header()) {
      const auto old_header = take();
      const auto [before, after] = names_in_headers(old_header, take());
      path = before == "/dev/null" ? after : before;
      // Then the line ends are those of whatever saved the diff.
      verbatim = !old_header.ends_with("\r\n");
      if (!rest_.starts_with("@@ -")) broken();
      while (rest_.starts_with("@@ -")) skip_hunk();
    }
    add_diff_finding(whole.substr(0, whole.size() - rest_.size()), path, verbatim, reading_);
  }

  void skip_hunk() {
    const auto header = take();
    auto old_left = span_after(header, " -").count;
    auto new_left = span_after(header, " +").count;
    while (old_left != 0 || new_left != 0 || rest_.starts_with('\\')) {
      if (rest_.empty() || old_left < 0 || new_left < 0) broken();
      const auto line = take();
      const char mark = trim(line).empty() ? ' ' : line[0];
      // A last line with no end may lack more than that.
      if (!contains(" +-\\", {&mark, 1}) || (mark == '+' && !line.ends_with('\n'))) broken();
      if (mark == ' ' || mark == '-') --old_left;
      if (mark == ' ' || mark == '+') --new_left;
    }
    if (rest_.starts_with('+') || (rest_.starts_with('-') && !rest_.starts_with("--"))) broken();
  }

  std::string_view rest_;
  std::size_t number_ = 0;
  Reading& reading_;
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

void add_diff_finding(std::string_view diff, std::string_view path, bool verbatim, Reading& reading) {
  ReportedFinding finding;
  finding.tool = finding.rule = "diff";
  finding.severity = Severity::low;
  auto& option = finding.options.emplace_back();
  option.safety = Safety::unknown;
  option.label = "Apply the diff";
  try {
    option.edits = read_unified_diff(diff, path, reading);
  } catch (const Error& error) {
    option.held_back = error.what();
    reading.warn(fmt::format("the diff of {} cannot be applied: {}", one_line(path), error.what()));
  }
  for (auto& edit : option.edits) {
    edit.verbatim = verbatim;
    (finding.places.empty() ? finding.places : finding.related).push_back(place_of(edit));
  }
  if (finding.places.empty()) finding.places.push_back({reading.file(path)});
  reading.add(std::move(finding), "Change the file as the diff shows");
}

bool read_diff_report(std::string_view bytes, Reading& reading) {
  const bool wide = contains(bytes.substr(0, 4), {"\0", 1});
  const auto narrowed = wide ? decoded(std::string(bytes)) : std::string();
  const auto text = wide ? std::string_view(narrowed) : without_bom(bytes);
  if (!opens_diff(text)) return false;
  DiffSplitter(text, reading).read();
  return true;
}

}  // namespace fixwright
