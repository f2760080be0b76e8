#pragma once

#include <cstdint>
#include <string_view>

// The syntax of one hunk of a unified diff.
namespace fixwright {

enum class HunkLine : std::uint8_t {
  context,
  removed,
  added,
  no_newline,  ///< The line `\ No newline at end of file`, which is about the line before it.
  other,       ///< The line cannot be part of a hunk.
};

/// A blank line counts as context, because editors and logs often strip the leading space from an empty context line.
HunkLine classify_hunk_line(std::string_view line);

/// Whether a line between hunks looks like an added or removed line. `--` starts a header or a mail signature instead.
bool is_stray_change(std::string_view line);

/// Counts a hunk's lines against the numbers in its header.
///
///     HunkCounter counter("@@ -7,2 +7,1 @@");  // Two old lines and one new line are left.
///     counter.count(HunkLine::context);        // One old line is left.
///     counter.count(HunkLine::removed);        // `is_complete()` is true.
class HunkCounter {
public:
  explicit HunkCounter(std::string_view header);

  /// Returns the header's line number in the old file, or 0 if the header has none.
  std::uint32_t old_start() const { return old_start_; }
  /// These return how many lines of each side are still expected. The result is negative if the header gives no count,
  /// or if the hunk has more lines than the header says.
  std::int64_t old_left() const { return old_left_; }
  std::int64_t new_left() const { return new_left_; }
  bool is_complete() const { return old_left_ == 0 && new_left_ == 0; }

  void count(HunkLine line);

private:
  std::uint32_t old_start_ = 0;
  std::int64_t old_left_ = 0;
  std::int64_t new_left_ = 0;
};

}  // namespace fixwright
