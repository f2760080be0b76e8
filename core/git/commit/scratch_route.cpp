#include <unistd.h>

#include <algorithm>
#include <future>

#include "core/base/error.hpp"
#include "core/exec/supervisor.hpp"
#include "core/git/commit/commit_route.hpp"
#include "core/git/commit/fast_staging.hpp"
#include "core/git/commit/scratch_hooks.hpp"
#include "core/git/hooks.hpp"
#include "core/git/working_file.hpp"
#include "core/system/disk_space.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

class ScratchRoute : public CommitRoute {
public:
  ScratchRoute(const Repository& repository, WorktreeFilter& filter, Checkout& checkout, bool skips_hooks,
               std::stop_token stop)
      : repository_(repository),
        filter_(filter),
        checkout_(checkout),
        skips_hooks_(skips_hooks),
        stop_(std::move(stop)) {}

  Result<Commit> commit(const CommitRequest& request) override {
    checkout_.reset(request.parent);
    try {
      if (!fast_staging_.stage(request)) checkout_.stage(request.patch);
    } catch (const Error& error) {
      fail_if_disk_is_full(checkout_.directory());
      return Refusal{Code::commit_failed,
                     "git could not stage the fix. If a git filter failed, repair it, or add the untracked files that "
                     "it needs to `share` in fixwright.toml",
                     {},
                     error.what()};
    }
    for (const auto& [path, file] : request.patch) preserve_crlf(path, file.after, request);
    auto exit = run_commit(request.message, request.patch);
    // The pre-commit framework reformats a file and then fails. Like a person, we stage the result and commit again.
    if (exit.how == Exit::How::exited && !exit.ok() && stage_hook_edits(request))
      exit = run_commit(request.message, request.patch);
    if (exit.ok()) return read_new_commit(request);
    return explain_failure(request, exit);
  }

  void store(const ObjectId& base, const ObjectId& tip) override {
    auto pack = git().output({"pack-objects", "-q", "--revs", "--stdout", "--window=0"}, tip + "\n^" + base + '\n');
    // Like `git fetch`, we unpack a small pack and keep a large one. Bytes 8 to 11 are the big-endian object count.
    constexpr unsigned char max_loose_objects = 100;
    const bool is_small =
        pack.compare(8, 3, std::string(3, '\0')) == 0 && static_cast<unsigned char>(pack.at(11)) <= max_loose_objects;
    repository_.git().output(is_small ? Strings{"unpack-objects", "-q"} : Strings{"index-pack", "--stdin"},
                             std::move(pack));
  }

private:
  const Git& git() const { return checkout_.git(); }
  /// git does not report which hook failed. But it writes this file only after the pre-commit hook has passed.
  std::string message_file() const { return checkout_.directory() + "/.git/COMMIT_EDITMSG"; }

  /// Restages a file that was committed with CRLF. git would normalise it to LF, which would change every line.
  void preserve_crlf(const std::string& path, const FileText& text, const CommitRequest& request) {
    if (!text || !contains(text->view(), "\r\n") || filter_.is_filtered(path) || filter_.blob_of(path, *text) != *text)
      return;
    const auto blob = git().line({"hash-object", "-w", "--no-filters", "--stdin"}, std::string(text->view()));
    if (git().line({"rev-parse", ":0:" + path}) == blob) return;
    git().output({"update-index", "--cacheinfo", fmt::format("{:o}", static_cast<unsigned>(request.modes.at(path))),
                  blob, path});
  }

  Exit run_commit(const std::string& message, const Patch& patch = {}) {
    remove_path(message_file());
    checkout_.separate_versions(patch);
    const Strings options{"--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"};
    std::optional<ScratchHooks> hooks;
    if (!skips_hooks_) hooks.emplace(repository_, git(), patch);
    auto exit =
        execute_commit(hooks ? hooks->commit_command(options, message) : commit_without_hooks(options, message));
    checkout_.separate_versions(patch);
    return exit;
  }

  Command commit_without_hooks(Strings options, std::string message) const {
    options.insert(options.begin(), {"-c", "i18n.commitEncoding=UTF-8", "commit"});
    return git().command(std::move(options), std::move(message));
  }

  Exit execute_commit(Command command) {
    command.environment.merge(checkout_.environment());
    command.stop = stop_;
    command.kept_supervisor = &supervisor_;
    command.merge_errors = true;
    command.keep_bytes = 2U << 20U;
    // The signing key may need a passphrase from the terminal.
    command.foreground = repository_.signs_commits() && ::isatty(STDIN_FILENO) != 0;
    return execute(command);
  }

  /// Stages the edits that hooks made to the fix's own files. Returns false if there were none.
  bool stage_hook_edits(const CommitRequest& request) {
    Strings paths;
    for (const auto& [path, file] : request.patch) {
      if (file.after && read_working_file(checkout_.directory(), path) != file.after) paths.push_back(path);
    }
    if (!paths.empty()) git().output({"update-index", "--remove", "-z", "--stdin"}, nul_terminated(paths));
    for (const auto& path : paths) preserve_crlf(path, read_working_file(checkout_.directory(), path), request);
    return !paths.empty();
  }

  /// Turns a failed `git commit` into a refusal that blames git, the fix, or a hook that rejects everything.
  Refusal explain_failure(const CommitRequest& request, const Exit& exit) {
    if (stop_.stop_requested()) return Refusal{Code::cancelled, "cancelled"};
    fail_if_disk_is_full(checkout_.directory());
    if (skips_hooks_ || !has_commit_hooks(repository_) || contains(exit.out, "failed to write commit object"))
      return Refusal{Code::commit_failed, "git could not make the commit", {}, exit.tail()};
    const bool reached_commit_msg_hook = repository_.has_hook("commit-msg") && exists(message_file());
    const bool passed_pre_commit_hook = exists(message_file()) || !repository_.has_hook("pre-commit");
    if (!tried_without_fix_) try_hooks_without_fix(request);
    auto refusal = failure_without_fix_.value_or(
        Refusal{Code::hook_failed, "a commit hook refused the fix", {}, exit.tail(), exit.out});
    refusal.by_pre_commit_hook = !passed_pre_commit_hook && !refusal.fails_without_fix;
    if (reached_commit_msg_hook) {
      refusal.cause +=
          ". If the commit-msg hook wants another message, set `subject` or `signoff` under [commit] in fixwright.toml";
    }
    return refusal;
  }

  /// Makes an empty commit, and sets `failure_without_fix_` if the hooks reject that too.
  void try_hooks_without_fix(const CommitRequest& request) {
    tried_without_fix_ = true;
    checkout_.reset(request.parent);
    // A hook may object to a message itself, so two are tried. The neutral message lacks what the config adds, such as
    // a sign-off, and the fix's message may be the very thing that the hook rejected.
    auto exit = run_commit("fix: try the hooks without a fix\n");
    if (!exit.ok()) exit = run_commit(request.message);
    if (exit.how != Exit::How::exited || exit.ok()) return;
    failure_without_fix_ =
        Refusal{.code = Code::hook_failed,
                .cause =
                    "a commit hook also fails without the fix, in fixwright's scratch checkout. If it rejects the "
                    "project's other findings, make one commit for each file or phase. If it needs an untracked file, "
                    "add that to `share` in fixwright.toml",
                .excerpt = exit.tail(),
                .output = exit.out,
                .fails_without_fix = true};
  }

  /// Reads the commit that git has just made. Hooks may have changed anything, so it can differ from the request.
  Result<Commit> read_new_commit(const CommitRequest& request) {
    tried_without_fix_ = true;  // The hooks accepted this fix, so they do not reject everything.
    failure_without_fix_.reset();
    if (auto commit = fast_staging_.commit_as_staged(request)) {
      if (checkout_.is_clean_after_commit(fast_staging_.is_untouched())) checkout_.note_clean_at(commit->id);
      return std::move(*commit);
    }
    auto is_clean = std::async(std::launch::async, [&] { return checkout_.is_clean_after_commit(); });
    const auto output =
        git().output({"diff-tree", "-r", "--raw", "-z", "--no-renames", "--parents", "--always", "HEAD"});
    const auto ids = split(std::string_view(output).substr(0, output.find('\0')), ' ');
    if (ids.size() != 2 || ids[1] != request.parent.commit)
      return Refusal{Code::hook_failed,
                     "a commit hook made commits of its own, so the fix was not committed. Change the hook, or commit "
                     "the fix by hand"};
    Commit commit{ObjectId(ids[0]), parse_raw_diff(output), {}};
    if (commit.entries.empty())
      return Refusal{Code::hook_failed,
                     "a commit hook undid the fix, leaving nothing to commit. Make the hook's tools agree with the "
                     "linter, or dismiss the finding"};
    for (const auto& [path, file] : request.patch) {
      if (!commit.entries.contains(path)) commit.rewritten[path] = file.before;
    }
    for (const auto& [path, entry] : commit.entries) {
      if (entry && !entry->is_file())
        return Refusal{Code::unsupported, fmt::format("a commit hook added the symbolic link or submodule {}, which "
                                                      "fixwright does not commit. Commit the fix by hand",
                                                      path)};
      const auto planned = request.patch.find(path);
      const auto expected =
          planned == request.patch.end() ? read_working_file(repository_.root(), path) : planned->second.after;
      const auto actual = entry ? FileText(filter_.text_of(path, entry->id, expected, &git())) : std::nullopt;
      if (planned == request.patch.end() || actual != expected) commit.rewritten[path] = actual;
    }
    const bool was_clean = is_clean.get();
    if (auto refusal = tell_of_rewrite(commit, request)) return std::move(*refusal);
    if (was_clean) checkout_.note_clean_at(commit.id);
    return commit;
  }

  /// Amends the message to say which files a hook has changed. No hook runs, since they have accepted this commit.
  std::optional<Refusal> tell_of_rewrite(Commit& commit, const CommitRequest& request) {
    if (commit.rewritten.empty() || !request.describe_rewrite) return std::nullopt;
    Strings paths;
    for (const auto& [path, text] : commit.rewritten) paths.push_back(path);
    // The message is read back, because hooks may have changed it too.
    const auto object = git().output({"cat-file", "commit", commit.id});
    auto message = object.substr(object.find("\n\n") + 2) + '\n';
    const auto trailers = message.rfind("\n\n", message.find("\nFixwright-"));
    message.insert(trailers == std::string::npos ? message.size() : trailers + 2, request.describe_rewrite(paths));
    const auto exit = execute_commit(
        commit_without_hooks({"--amend", "--only", "--quiet", "--cleanup=whitespace", "--file=-"}, std::move(message)));
    if (stop_.stop_requested()) return Refusal{Code::cancelled, "cancelled"};
    if (!exit.ok()) return Refusal{Code::commit_failed, "git could not make the commit", {}, exit.tail()};
    commit.id = git().line({"rev-parse", "HEAD"});
    return std::nullopt;
  }

  const Repository& repository_;
  WorktreeFilter& filter_;
  Checkout& checkout_;
  bool skips_hooks_;
  std::stop_token stop_;
  FastStaging fast_staging_{repository_, filter_, checkout_.git()};
  std::unique_ptr<Supervisor> supervisor_;
  bool tried_without_fix_ = false;
  std::optional<Refusal> failure_without_fix_;
};

}  // namespace

bool needs_real_git(const Repository& repository, bool skips_hooks) {
  return (!skips_hooks && has_commit_hooks(repository)) || repository.signs_commits() ||
         !repository.config_value("i18n.commitencoding").empty() ||
         !repository.config_value("core.sharedrepository").empty();
}

std::unique_ptr<CommitRoute> scratch_route(const Repository& repository, WorktreeFilter& filter, Checkout& checkout,
                                           bool skips_hooks, std::stop_token stop) {
  return std::make_unique<ScratchRoute>(repository, filter, checkout, skips_hooks, std::move(stop));
}

}  // namespace fixwright
