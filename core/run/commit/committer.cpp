#include "core/run/commit/committer.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/run/commit/commit_message.hpp"
#include "core/system/files.hpp"

namespace fixwright {

namespace {

bool has_commitlint(const RepoState& state) {
  const auto is_commitlint_config = [](const std::string& name) {
    return name.starts_with(".commitlintrc") || name.starts_with("commitlint.config.");
  };
  return std::ranges::any_of(list_directory(state.root()), is_commitlint_config) ||
         contains(state.head_text("package.json").value_or(Text()).view(), "@commitlint/");
}

}  // namespace

Result<Committer> Committer::open(const RepoState& state, const Strings& paths, Identity identity, bool in_bulk,
                                  bool skips_hooks, Checkouts& checkouts, const std::stop_token& stop) {
  const auto& repository = state.workspace().repository();
  const auto& config = state.workspace().config;
  Committer committer;
  committer.subject_style_ =
      subject_style(recent_subjects(repository.git(), "Fixwright-[A-Za-z]*"), config.subject, has_commitlint(state));
  if (config.signoff) committer.signer_ = identity.committer.substr(0, identity.committer.rfind('>') + 1);
  committer.is_slow_ = needs_real_git(repository, skips_hooks) ||
                       std::ranges::any_of(paths, [&](const auto& path) { return state.filter().is_filtered(path); });
  if (committer.is_slow_) {
    const auto checkout = checkouts.for_checks();
    if (!checkout) return checkout.refusal();
    committer.route_ = scratch_route(repository, state.filter(), **checkout, skips_hooks, stop);
  } else {
    committer.route_ = memory_route(repository, state.objects(), state.filter(), std::move(identity),
                                    in_bulk ? Storage::pack : Storage::loose);
  }
  return committer;
}

Result<Commit> Committer::commit(const Candidate& candidate, const Stack& stack) {
  std::map<std::string, Mode> modes;
  for (const auto& [path, file] : candidate.change.base)
    modes[path] = file.executable.value_or(stack.mode(path) == Mode::executable) ? Mode::executable : Mode::file;
  return route_->commit({stack.tip(), candidate.change.base, modes,
                         commit_message(candidate.fixes(), subject_style_, signer_), hook_rewrite_paragraph});
}

Identity require_committable(const RepoState& state) {
  const auto& repository = state.workspace().repository();
  if (const auto operation = repository.operation_in_progress(); !operation.empty())
    fail("{} is in progress. Finish or abort it, and run this again.", operation);
  if (const auto& path = state.index().unmerged_path(); !path.empty())
    fail("{} has an unresolved merge conflict. Resolve it first.", path);
  if (state.head().commit.empty()) fail("this branch has no commit yet. Commit your files first.");
  return repository.identity();
}

}  // namespace fixwright
