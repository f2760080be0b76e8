#pragma once

#include <map>
#include <set>

#include "core/locate/catalog.hpp"
#include "core/tracking/applied_fixes.hpp"

namespace fixwright {

/// The uncommitted changes that the reports saw in their findings' files. It compares texts, and runs no tool.
///
///     HEAD               the report saw
///     import os          import os          "`os` is unused" is on a committed line, but `touch_quoted_name` is true
///     print(os.sep)      print(f"/")        a finding on this line `needs_uncommitted_lines`
class SeenChanges {
public:
  SeenChanges(const RepoState& state, const Catalog& catalog, AppliedFixes& applied_fixes)
      : state_(state), catalog_(catalog), applied_fixes_(applied_fixes) {}

  /// Returns whether the report saw uncommitted changes in the finding's file, or in a file that `option` edits.
  bool exist_for(const Finding& finding, const Option& option);
  /// Returns whether HEAD lacks the finding's file, its line, or the text that `option` edits.
  bool needs_uncommitted_lines(const Finding& finding, const Option& option);
  /// Returns whether a line that was added or removed has a name that the finding's message quotes.
  bool touch_quoted_name(const Finding& finding);
  /// Returns whether one of the finding's files has uncommitted changes now.
  bool remain_for(const Finding& finding) const;

private:
  /// How one text that a report saw differs from HEAD.
  struct Difference {
    Change our_commits;  ///< The fixes that fixwright has committed since. They are not uncommitted work.
    /// Turns the result of `our_commits` into HEAD's text. It is empty if HEAD does not have the file.
    std::optional<Change> to_head;
    std::optional<std::set<std::string>> changed_names;  ///< These two are worked out when first needed.
    std::optional<Change> from_head;
  };

  /// Returns null if `seen` had no uncommitted changes.
  Difference* find(const Finding& finding, const std::string& path, const Text& seen);
  std::optional<Difference> compare_with_head(const ReportInfo& report, const std::string& path, const Text& seen);
  bool is_on_uncommitted_line(const Finding& finding);
  bool edits_uncommitted_lines(const Finding& finding, const FileFix& fix);
  bool has_changes_now(const std::string& path) const { return state_.disk_text(path) != state_.head_text(path); }

  const RepoState& state_;
  const Catalog& catalog_;
  AppliedFixes& applied_fixes_;
  /// The key is the address of the text's bytes, which all findings of a file share, and then the report and the path.
  std::map<std::tuple<const void*, std::size_t, std::string_view>, std::optional<Difference>> differences_;
};

}  // namespace fixwright
