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

std::string with_content(const std::string& shown, const std::string& content) {
  return fmt::format("{} (content {:.8})", shown, to_hex(secure_hash(HashKind::sha256, {content})));
}

/// On one line. Where that hides anything, a hash tells it from a command that looks the same.
std::string shown_command(const std::string& command) {
  const auto shown = printable(replace_all(command, "\n", "; "));
  return shown == command ? shown : with_content(shown, command);
}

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

ReachGuard::ReachGuard(Project& project, const Catalog& catalog, const std::optional<Policy>& policy)
    : config_(project.config()), paths_(hook_files(project.repository())), policy_(policy) {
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
    verdict->second = matches_path(config_.protected_paths, path) ||
                      std::ranges::any_of(paths_, [&](const auto& own) { return path_below(own, path).has_value(); });
  return verdict->second;
}

std::optional<Refusal> ReachGuard::check(const Job& job, const Fix& fix) {
  if (job.fixer == nullptr && !job.choice->unattended) return std::nullopt;
  for (const auto& part : fix) {
    if (!is_protected(part.path())) continue;
    if (job.fixer != nullptr)
      return Refusal{Code::protected_path, fmt::format("the fixer changed {}, which is protected", part.path())};
    return Refusal{Code::protected_path, part.path() + " is protected", {Hint::Kind::select_protected}};
  }
  if (!policy_ && job.fixer == nullptr) return std::nullopt;
  if (const auto limit = policy_.value_or(config_.policy.value_or(Policy())).max_files_per_fix; fix.size() > limit) {
    return Refusal{
        job.fixer != nullptr ? Code::out_of_scope : Code::constraint,
        fmt::format("it changes {}, and the policy's max_files_per_fix is {}", counted(fix.size(), "file"), limit)};
  }
  // The selection went by the finding's files, and only now are the fix's own known.
  if (policy_ && policy_->require_tests && job.choice->unattended) return require_tests(config_, *job.finding, fix);
  return std::nullopt;
}

Strings repository_commands(Project& project) {
  const auto& config = project.config();
  Strings lines;
  const auto add = [&](std::string_view kind, const auto& commands) {
    for (const NamedCommand& each : commands)
      lines.push_back(fmt::format("{} {}: {}", kind, one_line(each.name), shown_command(each.command)));
  };
  if (!config.setup.empty()) lines.push_back("setup: " + shown_command(config.setup));
  add("check", config.checks);
  add("fixer", config.fixers);
  add("source", config.sources);
  for (const auto& path : project.has_repository() ? hook_files(project.repository()) : Strings()) {
    const auto file = join_path(project.root(), path);
    if (file_info(file, Links::follow).kind != FileKind::regular) continue;
    lines.push_back(with_content("hook " + path, read_file(file).value_or("")));
  }
  return lines;
}

}  // namespace fixwright
