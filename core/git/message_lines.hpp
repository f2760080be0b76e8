#pragma once

#include <optional>
#include <string_view>

// The lines of a commit message by which history records that a finding was fixed, or that a fix was taken back.
namespace fixwright {

/// The commit of a fix has this trailer once for each finding. Its value is the finding's id.
inline constexpr std::string_view finding_trailer = "Fixwright-Finding";
/// The commit of an undo has this trailer. Its value is the id of the finding whose fix it takes back.
inline constexpr std::string_view undo_trailer = "Fixwright-Undo";

/// `git revert` writes a line that starts with these words and goes on with a commit id.
inline constexpr std::string_view revert_prefix = "This reverts commit ";

/// Returns the id of the reverted commit, if `line` is the line that `git revert` writes.
inline std::optional<std::string_view> commit_reverted_by(std::string_view line) {
  if (!line.starts_with(revert_prefix)) return std::nullopt;
  line.remove_prefix(revert_prefix.size());
  return line.substr(0, line.find_first_not_of("0123456789abcdef"));
}

}  // namespace fixwright
