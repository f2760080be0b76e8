#pragma once

#include <optional>

#include "core/locate/project.hpp"
#include "core/run/job.hpp"

// What a run may not do unasked.
namespace fixwright {

/// Holds fixes that no person has read to the protected paths and the policy's constraints.
class ReachGuard {
public:
  ReachGuard(Project& project, const Catalog& catalog, const std::optional<Policy>& policy);
  std::optional<Refusal> check(const Job& job, const Fix& fix);

private:
  bool is_protected(const std::string& path);

  const Config& config_;
  Strings paths_;  ///< Files and folders, taken literally.
  const std::optional<Policy>& policy_;
  std::unordered_map<std::string, bool> verdicts_;
};

/// The commands that the repository itself supplies, one to a line: the config's, and hooks in the work tree.
/// A line changes when its command does.
Strings repository_commands(Project& project);

}  // namespace fixwright
