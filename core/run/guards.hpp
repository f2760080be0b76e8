#pragma once

#include <optional>

#include "core/locate/project.hpp"
#include "core/run/job.hpp"

// What a run may not do unasked.
namespace fixwright {

/// Holds fixes that no person has read to the protected paths and the limits on their width.
class ReachGuard {
public:
  ReachGuard(Project& project, const Catalog& catalog, std::optional<std::size_t> policy_max_files);
  std::optional<Refusal> check(const Job& job, const Fix& fix);

private:
  bool is_protected(const std::string& path);

  Strings patterns_;
  Strings paths_;  ///< Files and folders, taken literally.
  std::optional<std::size_t> policy_max_files_;
  std::size_t fixer_max_files_;
  std::unordered_map<std::string, bool> verdicts_;
};

/// The commands that the repository itself supplies, one to a line: the config's, and hooks in the work tree.
/// A line changes when its command does.
Strings repository_commands(Project& project);

}  // namespace fixwright
