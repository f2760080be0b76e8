#pragma once

#include <string>

#include "core/run/job.hpp"

namespace fixwright {

inline constexpr std::string_view finding_trailer = "Fixwright-Finding";

/// The subject template that matches most of `subjects`; with no clear habit, `fix({scope}): {title}`.
std::string subject_template_like(const Strings& subjects);

/// Subject, body and trailers for the commit of `jobs`. The template has `{scope}`, `{title}`, `{id}` and `{rule}`.
/// Nothing that a report says can become a trailer.
std::string commit_message(const Catalog& catalog, const Jobs& jobs, const std::string& subject_template);

}  // namespace fixwright
