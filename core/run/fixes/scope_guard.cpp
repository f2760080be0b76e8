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
      paths_(HookInputs(workspace.repository()).files),
      policy_(schedule.policy),
      max_files_(policy_.value_or(config_.policy.value_or(Policy())).max_files_per_fix) {
  paths_.insert(paths_.end(), config_files.begin(), config_files.end());
  paths_.emplace_back(shared_dismissals_file);
  paths_.insert(paths_.end(), schedule.evaluation_files.begin(), schedule.evaluation_files.end());
  paths_.insert(paths_.end(), {".husky", ".claude/fix-policy.yaml"});
  paths_.push_back(path_below(workspace.root, workspace.repository().hooks_dir()).value_or(""));
  std::erase(paths_, "");
  // On a disk that ignores letter case, another spelling is the same file.
  for (auto& path : paths_) path = lower(path);
  for (const auto& pattern : config_.protected_paths) lower_patterns_.push_back(lower(pattern));
}

bool ScopeGuard::is_protected(const std::string& path) {
  const auto [verdict, fresh] = verdicts_.try_emplace(path);
  if (!fresh) return verdict->second;
  const auto small = lower(path);
  verdict->second = matches_path(config_.protected_paths, path) || matches_path(lower_patterns_, small) ||
                    std::ranges::any_of(paths_, [&](const auto& own) { return path_below(own, small).has_value(); });
  return verdict->second;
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
  // A group has the files of its own findings on top of what one fix may change.
  std::set<std::string_view> homes;
  for (const auto& target : by_fixer ? std::span(task.targets) : std::span<const Target>())
    homes.insert(target.finding->place.path);
  if ((policy_ || by_fixer) && fix.size() + 1 > max_files_ + std::max<std::size_t>(homes.size(), 1)) {
    return Refusal{by_fixer ? Code::out_of_scope : Code::constraint,
                   fmt::format("it changes {}, and the policy's max_files_per_fix is {}", counted(fix.size(), "file"),
                               max_files_)};
  }
  // The selection went by the finding's files, and only now are the fix's own known.
  if (policy_ && policy_->require_tests && unattended) return require_tests(config_, *task.targets[0].finding, fix);
  return std::nullopt;
}

}  // namespace fixwright
