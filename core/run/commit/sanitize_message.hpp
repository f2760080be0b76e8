#pragma once

#include <string>
#include <string_view>

// Git, CI services, forges and release tools all obey directives in commit messages, such as `[skip ci]` or
// `Closes #1`. These functions keep the text of a report from forming one.
namespace fixwright {

/// Returns the text with its CI-skip markers, issue-closing keywords and breaking-change notes altered so that they
/// have no effect but stay readable. Sanitizing the result again changes nothing.
std::string sanitize_message(std::string_view text);

/// Like `sanitize_message`, but also disarms the directives that work only in a subject, such as `fixup!`.
std::string sanitize_subject(std::string_view text);

/// Returns whether a line of a body would be read as a trailer, a divider, a comment, a revert or a breaking change.
bool is_special_line(std::string_view line);

}  // namespace fixwright
