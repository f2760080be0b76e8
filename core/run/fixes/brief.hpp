#pragma once

#include <functional>
#include <string>

#include "core/run/schedule/task.hpp"

namespace fixwright {

/// A fixer's instructions, as Markdown and as JSON.
struct Brief {
  std::string text;
  std::string json;
};

/// `read` returns a file as the fixer will see it. `last_failure` is empty on the first attempt.
/// Paths in the brief are relative to `cwd`, the directory in which the fixer runs.
Brief make_brief(const Targets& targets, const std::function<FileText(const std::string&)>& read, int attempt,
                 const std::string& last_failure, const std::string& cwd = {});

}  // namespace fixwright
