#include "core/run/fixes/scope_guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/config/shared_dismissals.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"
#include "core/workspace/hook_inputs.hpp"

namespace fixwright {
namespace {

bool changes_hook_settings(const FileFix& part) {
  if (name_of(part.path()) != "package.json") return false;
  const auto change = part.on_baseline();
  return hook_settings_in(change.before.value_or(Text()).view()) !=
         hook_settings_in(change.after.value_or(Text()).view());
}

}  // namespace

ScopeGuard::ScopeGuard(const Workspace& workspace, const Schedule& schedule)
    : config_(workspace.config),
      protected_paths_(HookInputs(workspace.repository()).files),
      policy_(schedule.policy),
      max_files_(policy_.value_or(config_.policy.value_or(Policy())).max_files_per_fix) {
  protected_paths_.insert(protected_paths_.end(), config_files.begin(), config_files.end());
  protected_paths_.emplace_back(shared_dismissals_file);
  protected_paths_.insert(protected_paths_.end(), schedule.evaluation_files.begin(), schedule.evaluation_files.end());
  protected_paths_.insert(protected_paths_.end(), {".husky", ".claude/fix-policy.yaml"});
  protected_paths_.push_back(path_below(workspace.root, workspace.repository().hooks_dir()).value_or(""));
  std::erase(protected_paths_, "");
  // On a disk that ignores letter case, another spelling is the same file.
  for (auto& path : protected_paths_) path = lower(path);
  for (const auto& pattern : config_.protected_paths) lower_patterns_.push_back(lower(pattern));
}

bool ScopeGuard::is_protected(const std::string& path) {
  const auto [cached, inserted] = is_protected_.try_emplace(path);
  if (!inserted) return cached->second;
  const auto lower_path = lower(path);
  cached->second = matches_path(config_.protected_paths, path) || matches_path(lower_patterns_, lower_path) ||
                   std::ranges::any_of(protected_paths_, [&](const auto& protected_path) {
                     return path_below(protected_path, lower_path).has_value();
                   });
  return cached->second;
}

std::optional<Refusal> ScopeGuard::check(const Task& task, const Fix& fix) {
  const bool by_fixer = task.fixer() != nullptr;
  const bool unattended = !task.targets.empty() && task.targets[0].choice->unattended;
  if (!by_fixer && !unattended) return std::nullopt;
  for (const auto& part : fix) {
    if (!is_protected(part.path()) && !changes_hook_settings(part)) continue;
    if (by_fixer)
      return Refusal{Code::protected_path, fmt::format("the fixer changed {}, which is protected", part.path())};
    return Refusal{Code::protected_path, part.path() + " is protected", {Hint::Kind::select_protected}};
  }
  // A fixer that is given a group may change one more file for each further file that the group's findings are in.
  std::set<std::string_view> finding_files;
  if (by_fixer) {
    for (const auto& target : task.targets) finding_files.insert(target.finding->place.path);
  }
  const std::size_t extra_files = finding_files.empty() ? 0 : finding_files.size() - 1;
  if ((policy_ || by_fixer) && fix.size() > max_files_ + extra_files) {
    return Refusal{by_fixer ? Code::out_of_scope : Code::constraint,
                   fmt::format("it changes {}, and the policy's max_files_per_fix is {}", counted(fix.size(), "file"),
                               max_files_)};
  }
  // The selection applied this rule to the finding's files, but the fix may change other files.
  if (policy_ && policy_->require_tests && unattended) return require_tests(config_, *task.targets[0].finding, fix);
  return std::nullopt;
}

}  // namespace fixwright
