#include "core/setup/doctor/hook_trial.hpp"

#include <fmt/core.h>

#include "core/git/commit/commit_route.hpp"
#include "core/git/history.hpp"
#include "core/run/commit/commit_subject.hpp"

namespace fixwright {
namespace {

/// Returns a message in the style that a fix's commit would have, for the commit-msg hook to judge.
std::string trial_message(const RepoState& state) {
  const auto& repository = state.workspace().repository();
  const auto& config = state.workspace().config;
  const auto style = subject_style(recent_subjects(repository.git(), "Fixwright-[A-Za-z]*"), config.subject);
  const bool has_capital = style.start == SubjectStyle::Start::capital;
  auto message = replace_all(style.pattern, "{title}", has_capital ? "Try the commit hooks" : "try the commit hooks");
  for (const auto field : subject_fields) message = replace_all(message, field, "hooks");
  if (config.signoff) {
    const auto committer = repository.identity().committer;
    message += "\n\nSigned-off-by: " + committer.substr(0, committer.rfind('>') + 1);
  }
  return message + '\n';
}

/// Creates a commit on top of HEAD in the checkout that lacks one file. No hook runs for it.
Head commit_without(const RepoState& state, Checkout& checkout, const std::string& path) {
  checkout.reset(state.head());
  checkout.git().output({"update-index", "--force-remove", "--", path});
  const auto commit = checkout.git().line({"commit-tree", "--no-gpg-sign", "-p", state.head().commit, "-m",
                                           "Prepare a trial of the hooks", checkout.staged_tree()});
  return {commit, state.head().branch};
}

}  // namespace

Diagnosis diagnose_hooks(const RepoState& state, Checkout& checkout, const std::string& path,
                         const std::stop_token& stop) {
  using enum Diagnosis::Level;
  const auto mode = state.committed().find(path)->mode;
  const auto parent = commit_without(state, checkout, path);
  Patch patch{{path, FileChange::between(std::nullopt, state.head_text(path))}};
  patch[path].executable = mode == Mode::executable;
  const auto commit = scratch_route(state.workspace().repository(), state.filter(), checkout, false, stop)
                          ->commit({parent, patch, {{path, mode}}, trial_message(state), {}});
  if (commit) return {ok, "hooks", fmt::format("they accept a commit of {} in a scratch checkout", path)};
  const auto& refusal = commit.refusal();
  if (refusal.code != Code::hook_failed) return {problem, "hooks", refusal.message()};
  if (refusal.fails_without_fix) {
    return {problem, "hooks",
            "a commit hook fails in a scratch checkout, so no fix can be committed. If it needs an ignored file, add "
            "that to `share` in fixwright.toml:\n" +
                refusal.excerpt};
  }
  return {note, "hooks",
          fmt::format("a commit hook refuses {} as it is in HEAD, so it may refuse fixes too. If it needs an ignored "
                      "file, add that to `share` in fixwright.toml:\n{}",
                      path, refusal.excerpt)};
}

}  // namespace fixwright
