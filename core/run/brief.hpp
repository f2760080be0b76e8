#pragma once

#include <string>

#include "core/run/task.hpp"

namespace fixwright {

/// What a fixer is told, as prose and as data.
struct Brief {
  std::string text;
  std::string json;
};

/// `code` is the finding's file as the fixer will see it. `last_failure` is empty on the first attempt.
Brief make_brief(const Target& target, const FileText& code, int attempt, const std::string& last_failure);

}  // namespace fixwright
