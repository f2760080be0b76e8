#include "core/app/own_changes.hpp"

#include <algorithm>

#include "core/app/selection_run.hpp"
#include "core/base/unicode.hpp"
#include "core/git/changes/uncommitted_files.hpp"
#include "core/own_changes/earlier_work.hpp"
#include "core/own_changes/head_findings.hpp"
#include "core/own_changes/own_fix.hpp"
#include "core/own_changes/verification.hpp"
#include "core/run/commit/committer.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

ObjectId base_of(const Repository& repository, const VerifyRequest& request) {
  if (!request.base_commit.empty()) return request.base_commit;
  if (request.since.empty()) return repository.head().commit;
  return fork_point(repository.git(), request.since, Hint::Kind::none);
}

/// No commit holds fixwright.local.toml, so the change may have written it unless it is older than the base.
bool may_have_written_local_config(const Repository& repository, const ObjectId& base) {
  const auto file = join_path(repository.root(), config_files[1]);
  if (!exists(file)) return false;
  const auto changed_ns = std::max(file_info(file).changed_ns, file_info(file, Links::follow).changed_ns);
  const auto committed = repository.git().line({"log", "-1", "--no-show-signature", "--format=%ct", base, "--"});
  return changed_ns / 1'000'000'000 >= parse_integer(committed).value_or(0);
}

/// During a merge, a finding or a suppression that `parent` has is old, although HEAD lacks it.
void excuse_merged_problems(VerifyResult& result, const RepoState& state, const ObjectId& parent, VerifyOptions options,
                            BaseCheckout& checkout) {
  options.runs_checks = false;
  const auto since_parent = verify_changes(state, parent, options, checkout).problems;
  std::erase_if(result.problems, [&](const Problem& problem) {
    // A problem in no one file, such as a check or a source that fails, stays whichever parent has brought it.
    return !problem.file.empty() && std::ranges::count(since_parent, problem) == 0;
  });
}

/// Returns the working files whose changes the request is to commit.
Strings working_paths_of(const RepoState& state, const OwnFixRequest& request) {
  Strings paths;
  if (request.all_tracked) {
    std::ranges::copy_if(state.uncommitted_files(), std::back_inserter(paths), [&](const std::string& path) {
      return state.index().find(path) || state.committed().find(path);
    });
  }
  for (const auto& file : request.files) {
    const auto path = path_below(state.root(), normal_path(join_path(request.load.directory, file)));
    if (!path || std::ranges::count(state.uncommitted_files(), *path) == 0)
      fail("{} has no uncommitted changes, or is not in this repository. `git status` lists the changed files.",
           one_line(file));
    paths.push_back(*path);
  }
  return paths;
}

}  // namespace

VerifyResult verify_request(const std::string& directory, const VerifyRequest& request, Host& host,
                            const std::stop_token& stop) {
  const auto repository = Repository::find(directory);
  if (!repository) throw Error(repository.refusal().cause);
  const auto base = base_of(*repository, request);
  // The change must not choose its own judges, so the commands come from the base.
  auto overrides = request.overrides;
  if (!base.empty()) {
    const auto config = repository->git().attempt({"cat-file", "blob", fmt::format("{}:{}", base, config_files[0])});
    if (config.ok()) overrides.config_text = config.out;
  }
  if (overrides.config_text) {
    const auto& has_changed = request.has_local_config_changed;
    overrides.local_config_only_adds = has_changed ? *has_changed : may_have_written_local_config(*repository, base);
  }
  const EngineCall call(directory, overrides, host, stop);
  if (call.workspace()->config.has_ignored_local_settings) {
    host.warn(fmt::format(
        "{} is newer than the base of the change, so it only adds sources and checks here, and overrides nothing.",
        config_files[1]));
  }
  const Busy busy(host);
  const RepoState state(call.workspace());
  auto checkout = call.base_checkout();
  const VerifyOptions options{.layer = overrides.staged ? Layer::index : Layer::working,
                              .runs_checks = request.runs_checks,
                              .heeds_personal_dismissals = request.heeds_personal_dismissals};
  auto result = verify_changes(state, base, options, checkout);
  for (const auto& parent : next_parents(*repository, state.head())) {
    if (parent != state.head().commit && !result.problems.empty())
      excuse_merged_problems(result, state, parent, options, checkout);
  }
  return result;
}

Summary commit_own_fix(const EngineCall& call, const OwnFixRequest& request) {
  const Busy busy(call.host());
  std::optional<WriteLock> lock;
  const auto state = lock.emplace(call.workspace(), call.stop()).read();
  require_committable(state);
  const bool takes_index = !request.all_tracked && request.files.empty();
  OwnFix fix{.message = request.message, .replaces_staged_text = request.all_tracked};
  fix.patch = takes_index ? staged_patch(state) : working_patch(state, working_paths_of(state, request));
  if (fix.patch.empty() && takes_index) fail("nothing is staged. Stage your fix with `git add` first.");
  if (fix.patch.empty()) fail("there is no change to commit. Edit the files first.");
  if (!request.files.empty()) leave_out_earlier_work(state, fix.patch);

  Strings files;
  for (const auto& file : fix.patch) files.push_back(file.first);
  Catalog catalog;
  Selection selection;
  {
    // The checkout's lock must be free again before the commit, because a post-commit hook may need it.
    auto checkout = call.base_checkout();
    catalog = load_findings_of_head(state, request.load, files, request.ids, checkout);
    FindingIndexes named;
    for (const auto& id : request.ids) named.push_back(finding_with_id(catalog, id));
    selection = select_own_fix(state, catalog, named, std::move(fix), checkout);
  }
  auto summary =
      run_selection(catalog, std::move(selection), {}, {}, call.run_environment(state, lock), nullptr).summary;
  if (request.files.empty()) warn_of_staged_files_left(state, summary);
  return summary;
}

void warn_of_staged_files_left(const RepoState& state, const Summary& summary) {
  const auto is_own_commit = [](const Outcome& each) { return each.option == "manual" && !each.commit.empty(); };
  if (std::ranges::none_of(summary.outcomes, is_own_commit)) return;
  const auto& repository = state.workspace().repository();
  Strings paths;
  for (const auto& change : staged_changes(repository, repository.head().commit))
    paths.push_back(one_line(change.first));
  if (paths.empty()) return;
  state.workspace().warn(
      fmt::format("the commit leaves out your staged changes to {}. If the fix needs them, undo it, stage the whole "
                  "fix, and run `fixwright commit`.",
                  first_few(std::move(paths))));
}

}  // namespace fixwright
