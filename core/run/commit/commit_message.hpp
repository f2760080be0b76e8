#pragma once

#include <string>

#include "core/run/commit/commit_subject.hpp"

namespace fixwright {

/// Subject, body and trailers for the commit of `fixes`, signed off by `signer` unless that is empty.
/// Nothing that a report says can become a trailer or another order.
std::string commit_message(const std::vector<const TaskResult*>& fixes, const SubjectStyle& style,
                           std::string_view signer);

}  // namespace fixwright
