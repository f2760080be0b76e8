#pragma once

#include <unordered_map>

#include "core/run/schedule/schedule.hpp"

namespace fixwright {

/// Holds fixes that no person has read to the protected paths and the policy's constraints.
class ScopeGuard {
public:
  ScopeGuard(const Workspace& workspace, const Schedule& schedule);

  std::optional<Refusal> check(const Task& task, const Fix& fix);

private:
  bool is_protected(const std::string& path);

  const Config& config_;
  Strings paths_;  ///< Files and directories, taken literally, in lower case.
  Strings lower_patterns_;
  const std::optional<Policy>& policy_;
  std::size_t max_files_;
  std::unordered_map<std::string, bool> verdicts_;
};

}  // namespace fixwright
