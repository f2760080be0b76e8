#include "core/run/guards.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/glob.hpp"
#include "core/base/unicode.hpp"
#include "core/git/hooks.hpp"

namespace fixwright {
namespace {

/// Files through which the usual hook managers are told what to run.
const Strings hook_configs{".pre-commit-config.yaml", "lefthook.yml",          ".lefthook.yml",
                           "lefthook.yaml",           ".lintstagedrc",         ".lintstagedrc.json",
                           ".lintstagedrc.yaml",      "lint-staged.config.js", "lint-staged.config.mjs"};

Strings all_hooks() {
  auto hooks = hooks_before_commit;
  hooks.insert(hooks.end(), {"post-commit", "reference-transaction", "post-index-change"});
  return hooks;
}

/// The files of the work tree that run as hooks.
Strings hook_files(const Repository& repository) {
  Strings files;
  bool any = false;
  for (const auto& hook : all_hooks()) {
    if (!repository.has_hook_file(hook)) continue;
    any = true;
    const auto path = path_below(repository.root(), real_path(join_path(repository.hooks_dir(), hook)));
    if (path && !path->starts_with(".git/")) files.push_back(path->starts_with(".husky/_/") ? ".husky/" + hook : *path);
  }
  if (any) std::ranges::copy(hook_configs, std::back_inserter(files));
  return files;
}

}  // namespace

ReachGuard::ReachGuard(Project& project, const Catalog& catalog, std::optional<std::size_t> policy_max_files)
    : patterns_(project.config().protected_paths),
      paths_(hook_files(project.repository())),
      policy_max_files_(policy_max_files),
      fixer_max_files_(policy_max_files.value_or(project.config().policy.value_or(Policy()).max_files_per_fix)) {
  paths_.insert(paths_.end(), config_files.begin(), config_files.end());
  paths_.insert(paths_.end(), hook_configs.begin(), hook_configs.end());
  paths_.insert(paths_.end(), {".husky", ".claude/fix-policy.yaml"});
  paths_.push_back(path_below(project.root(), project.repository().hooks_dir()).value_or(""));
  for (const auto& report : catalog.reports) {
    if (!report.evaluation) continue;
    paths_.insert(paths_.end(), {report.evaluation->contract, report.evaluation->progress,
                                 path_below(project.root(), report.path).value_or("")});
  }
  std::erase(paths_, "");
}

bool ReachGuard::is_protected(const std::string& path) {
  const auto [verdict, fresh] = verdicts_.try_emplace(path);
  if (fresh)
    verdict->second = matches_path(patterns_, path) ||
                      std::ranges::any_of(paths_, [&](const auto& own) { return path_below(own, path).has_value(); });
  return verdict->second;
}

std::optional<Refusal> ReachGuard::check(const Job& job, const Fix& fix) {
  if (job.fixer == nullptr && !job.choice->unattended) return std::nullopt;
  for (const auto& part : fix) {
    if (!is_protected(part.path())) continue;
    return Refusal{Code::protected_path,
                   job.fixer != nullptr
                       ? fmt::format("the fixer changed {}, which is protected", part.path())
                       : fmt::format("{} is protected. Read the fix, and pick it with --select", part.path())};
  }
  const auto limit = job.fixer != nullptr ? fixer_max_files_ : policy_max_files_;
  if (!limit || fix.size() <= *limit) return std::nullopt;
  return Refusal{
      job.fixer != nullptr ? Code::out_of_scope : Code::constraint,
      fmt::format("it changes {}, and the policy's max_files_per_fix is {}", counted(fix.size(), "file"), *limit)};
}

Strings repository_commands(Project& project) {
  const auto& config = project.config();
  Strings lines;
  const auto add = [&](std::string_view kind, const auto& commands) {
    for (const NamedCommand& each : commands)
      lines.push_back(
          fmt::format("{} {}: {}", kind, one_line(each.name), printable(replace_all(each.command, "\n", "; "))));
  };
  if (!config.setup.empty()) lines.push_back("setup: " + printable(replace_all(config.setup, "\n", "; ")));
  add("check", config.checks);
  add("fixer", config.fixers);
  add("source", config.sources);
  for (const auto& path : project.has_repository() ? hook_files(project.repository()) : Strings()) {
    const auto file = join_path(project.root(), path);
    if (file_info(file, Links::follow).kind != FileKind::regular) continue;
    lines.push_back(fmt::format("hook {} (content {:.8})", path,
                                to_hex(secure_hash(HashKind::sha256, {read_file(file).value_or("")}))));
  }
  return lines;
}

}  // namespace fixwright
