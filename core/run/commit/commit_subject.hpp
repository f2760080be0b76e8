#pragma once

#include <string>

#include "core/run/stack/candidate.hpp"

namespace fixwright {

/// How a repository writes its commit subjects.
struct SubjectStyle {
  /// How the words after a subject's prefix start. Only conventional subjects are ever `lower_case`.
  enum class Start : std::uint8_t { any, lower_case, capital };

  std::string pattern;  ///< A template, which may contain any of `subject_fields`.
  bool is_configured = false;
  Start start = Start::any;
};

/// Returns the `configured` template, or else the one that most subjects in `history` follow, or else
/// `fix({scope}): {title}`. If the project `has_commitlint`, conventional subjects start in lower case even when the
/// history is too short to show that, as in a shallow clone.
SubjectStyle subject_style(const Strings& history, const std::string& configured, bool has_commitlint = false);

/// Returns the subject for the commit of `fixes`. Its title is the summary of a fixer that made the whole commit.
/// Without one, it is the tool's label for the fix if that describes the change and no template is configured, and
/// otherwise the finding's title.
std::string commit_subject(const std::vector<const TaskResult*>& fixes, const SubjectStyle& style);

}  // namespace fixwright
