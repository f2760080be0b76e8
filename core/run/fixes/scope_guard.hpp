#pragma once

#include <unordered_map>

#include "core/run/schedule/schedule.hpp"

namespace fixwright {

/// Refuses fixes that change a protected path or break the policy's constraints. It applies only to fixes that no
/// person has read: those that a fixer wrote, and those that were selected automatically.
class ScopeGuard {
public:
  ScopeGuard(const Workspace& workspace, const Schedule& schedule);

  std::optional<Refusal> check(const Task& task, const Fix& fix);

private:
  bool is_protected(const std::string& path);

  const Config& config_;
  Strings protected_paths_;  ///< Files and directories in lower case. They are not patterns.
  Strings lower_patterns_;   ///< The configured patterns in lower case.
  const std::optional<Policy>& policy_;
  std::size_t max_files_;
  std::unordered_map<std::string, bool> is_protected_;  ///< A cache by path.
};

}  // namespace fixwright
