#include "core/forge/pull_request.hpp"

#include <algorithm>

namespace fixwright {

bool ThreadComment::is_trusted(const Strings& reviewers) const {
  if (author.empty()) return false;
  if (association == "OWNER" || association == "MEMBER" || association == "COLLABORATOR") return true;
  const auto login = lower(author);
  return std::ranges::any_of(reviewers, [&](const std::string& reviewer) {
    return lower(reviewer) == login || (by_bot && lower(reviewer) == login + "[bot]");
  });
}

}  // namespace fixwright
