#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/log_lines.hpp"

// The syntax of a unified diff.
namespace fixwright {

inline constexpr std::string_view no_file = "/dev/null";

struct DiffHunk {
  std::uint32_t line = 0;     ///< The header's line number in the old file, or 0 if it has none.
  bool is_insertion = false;  ///< The header says that the hunk has no old lines.
  bool fits_counts = false;   ///< The hunk is whole, and has as many lines as its header says.
  std::string old_text;
  std::string new_text;
};

struct FileDiff {
  std::string old_name;
  std::string new_name;
  bool has_names = false;  ///< The names come from `---` and `+++` lines.
  bool edits_text = true;  ///< The file is not renamed, copied, binary, a link or a submodule.
  std::string old_blob;
  std::optional<bool> executable;
  std::vector<DiffHunk> hunks;
};

/// Returns the paths in a `---` line and a `+++` line, without what tools add to tell the sides apart, such as `a/`.
std::pair<std::string, std::string> names_in_headers(std::string_view old_header, std::string_view new_header);

/// Takes the diffs of files from the front of some lines.
class DiffParser {
public:
  /// A tool's line counts are exact, and they alone say where a hunk ends. People and models often get them wrong, so
  /// their hunks end at the first line that cannot belong to one.
  enum class Counts : std::uint8_t { exact, unverified };

  DiffParser(LogLines& lines, Counts counts, Decoration decoration = {})
      : lines_(lines), counts_(counts), decoration_(decoration), next_(line_after(0)) {}

  /// Returns the next line with its line ending, or an empty string at the end.
  const std::string& next() const { return next_; }
  /// Whether the next line looks added or removed. `--` starts a header or a mail signature instead.
  bool at_change() const { return next_.starts_with('+') || (next_.starts_with('-') && !next_.starts_with("--")); }
  bool at_header() const;

  std::string take_line();
  /// Takes the header, if one is next, and the hunks that directly follow. Without a header they belong to `name`.
  FileDiff take_file(std::string_view name);
  DiffHunk take_hunk();

private:
  std::string line_after(int skipped) const;
  bool at_names() const { return next_.starts_with("--- ") && line_after(1).starts_with("+++ "); }
  bool at_end_of_hunk(std::int64_t old_left, std::int64_t new_left) const;

  LogLines& lines_;
  Counts counts_;
  Decoration decoration_;
  std::string next_;
};

}  // namespace fixwright
