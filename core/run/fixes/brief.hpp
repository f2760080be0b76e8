#pragma once

#include <functional>
#include <string>

#include "core/run/schedule/task.hpp"

namespace fixwright {

/// What a fixer is told, as prose and as data.
struct Brief {
  std::string text;
  std::string json;
};

/// `read` gives a file as the fixer will see it. `last_failure` is empty on the first attempt.
/// Paths are given from `cwd`, where the fixer runs.
Brief make_brief(const Targets& targets, const std::function<FileText(const std::string&)>& read, int attempt,
                 const std::string& last_failure, const std::string& cwd = {});

}  // namespace fixwright
