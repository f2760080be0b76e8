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

/// What a brief needs to know besides its findings.
struct BriefContext {
  const Config& config;
  std::function<FileText(const std::string&)> read;  ///< Returns a file as the fixer will see it.
  int attempt = 1;
  std::string last_failure;  ///< Empty on the first attempt.
  std::string cwd;           ///< The directory in which the fixer runs. Paths in the brief are relative to it.
  std::string reply_file;
};

Brief make_brief(const Targets& targets, const BriefContext& context);

}  // namespace fixwright
