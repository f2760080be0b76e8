#pragma once

#include <string>

#include "core/run/stack/candidate.hpp"

namespace fixwright {

struct SubjectStyle {
  /// How the words after a subject's prefix start. Only conventional subjects are held to `lower_case`.
  enum class Start : std::uint8_t { any, lower_case, capital };

  std::string pattern;  ///< With any of `subject_fields`.
  bool is_configured = false;
  Start start = Start::any;
};

/// The `configured` template, or else the one that most of `history` keeps to, or else `fix({scope}): {title}`.
/// Where the project `has_commitlint`, a history too short to show a habit, as a shallow clone's, counts as lower case.
SubjectStyle subject_style(const Strings& history, const std::string& configured, bool has_commitlint = false);

/// Says the change where a tool's label for its fix tells it, and else the finding's title.
std::string commit_subject(const std::vector<const TaskResult*>& fixes, const SubjectStyle& style);

}  // namespace fixwright
