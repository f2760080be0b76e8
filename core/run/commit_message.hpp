#pragma once

#include <string>

#include "core/run/candidate.hpp"

namespace fixwright {

inline constexpr std::string_view finding_trailer = "Fixwright-Finding";

/// The subject template that matches most of `subjects`; with no clear habit, `fix({scope}): {title}`.
std::string subject_template_like(const Strings& subjects);

/// Subject, body and trailers for the commit of `fixes`. The template has `{scope}`, `{title}`, `{id}` and `{rule}`.
/// Nothing that a report says can become a trailer.
std::string commit_message(const std::vector<const Ending*>& fixes, const std::string& subject_template);

}  // namespace fixwright
