#pragma once

#include <string>

#include "core/run/commit/commit_subject.hpp"

namespace fixwright {

/// Returns the subject, body and trailers for the commit of `fixes`, signed off by `signer` unless that is empty.
/// Text from a report cannot become a trailer, or a directive such as `[skip ci]`.
std::string commit_message(const std::vector<const TaskResult*>& fixes, const SubjectStyle& style,
                           std::string_view signer);

/// Returns the paragraph which says that a commit also holds a hook's changes to `paths`.
std::string hook_rewrite_paragraph(const Strings& paths);

}  // namespace fixwright
