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
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

class ScratchRoute : public CommitRoute {
public:
  ScratchRoute(const Repository& repository, WorktreeFilter& form, Checkout& checkout, std::stop_token stop)
      : repository_(repository), form_(form), checkout_(checkout), stop_(std::move(stop)) {}

  Result<Commit> commit(const CommitRequest& request) override {
    checkout_.reset(request.parent);
    try {
      if (!quick_.stage(request)) checkout_.stage(request.patch);
    } catch (const Error& error) {
      return Refusal{Code::commit_failed,
                     "git could not stage the fix. If a filter failed, mend it, or add what it needs to `share`",
                     {},
                     error.what()};
    }
    for (const auto& [path, file] : request.patch) keep_line_ends(path, file.after, request);
    auto exit = run_commit(request.message, request.patch);
    // The pre-commit framework reformats a file and then fails. A person would stage that and commit again.
    if (exit.how == Exit::How::exited && !exit.ok() && stage_rewrites(request))
      exit = run_commit(request.message, request.patch);
    if (exit.ok()) return read_back(request);
    if (stop_.stop_requested()) return Refusal{Code::cancelled, "cancelled"};
    if (!has_commit_hooks(repository_) || contains(exit.out, "failed to write commit object")) {
      return Refusal{Code::commit_failed, "git could not make the commit", {}, exit.tail()};
    }
    const bool may_be_the_message = repository_.has_hook("commit-msg") && exists(message_file());
    auto refusal = failure_without_fix(request).value_or(
        Refusal{Code::hook_failed, "a commit hook refused the fix", {}, exit.tail(), exit.out});
    if (may_be_the_message)
      refusal.cause +=
          ". If the commit-msg hook wants another message, set `subject` or `signoff` under [commit] in fixwright.toml";
    return refusal;
  }

  void store(const ObjectId& base, const ObjectId& tip) override {
    auto pack = git().output({"pack-objects", "-q", "--revs", "--stdout", "--window=0"}, tip + "\n^" + base + '\n');
    // As git does with a fetch. The count is the last of the header's three numbers.
    constexpr unsigned char most_loose = 100;
    const bool is_small =
        pack.compare(8, 3, std::string(3, '\0')) == 0 && static_cast<unsigned char>(pack.at(11)) <= most_loose;
    repository_.git().output(is_small ? Strings{"unpack-objects", "-q"} : Strings{"index-pack", "--stdin"},
                             std::move(pack));
  }

private:
  const Git& git() const { return checkout_.git(); }
  /// git does not say which hook refused, but it writes this only once pre-commit has passed.
  std::string message_file() const { return checkout_.directory() + "/.git/COMMIT_EDITMSG"; }

  /// Staging turns CRLF into LF also in a file that was committed with it, which would change every line.
  void keep_line_ends(const std::string& path, const FileText& text, const CommitRequest& request) {
    if (!text || !contains(text->view(), "\r\n") || form_.is_filtered(path) || form_.blob_of(path, *text) != *text)
      return;
    const auto blob = git().line({"hash-object", "-w", "--no-filters", "--stdin"}, std::string(text->view()));
    if (git().line({"rev-parse", ":0:" + path}) == blob) return;
    git().output({"update-index", "--cacheinfo", fmt::format("{:o}", static_cast<unsigned>(request.modes.at(path))),
                  blob, path});
  }

  Exit run_commit(const std::string& message, const Patch& patch = {}) {
    if (repository_.has_hook("commit-msg")) remove_path(message_file());
    const ScratchHooks hooks(repository_, git(), patch);
    auto command = hooks.commit_command({"--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"}, message);
    command.environment.merge(checkout_.environment());
    command.stop = stop_;
    command.kept_supervisor = &supervisor_;
    command.merge_errors = true;
    command.keep_bytes = 2U << 20U;
    command.foreground =
        repository_.signs_commits() && ::isatty(STDIN_FILENO) != 0;  // The key may need its passphrase.
    return execute(command);
  }

  /// Stages what hooks did to the fix's own files; false if they did nothing.
  bool stage_rewrites(const CommitRequest& request) {
    Strings paths;
    for (const auto& [path, file] : request.patch) {
      if (file.after && read_working_file(checkout_.directory(), path) != file.after) paths.push_back(path);
    }
    if (!paths.empty()) git().output({"update-index", "--remove", "-z", "--stdin"}, nul_terminated(paths));
    for (const auto& path : paths) keep_line_ends(path, read_working_file(checkout_.directory(), path), request);
    return !paths.empty();
  }

  std::optional<Refusal> failure_without_fix(const CommitRequest& request) {
    if (!std::exchange(tried_without_fix_, true)) {
      checkout_.reset(request.parent);
      // A hook may refuse either message for its own sake: this one lacks what the config adds, such as a sign-off.
      auto exit = run_commit("fix: try the hooks without a fix\n");
      if (!exit.ok()) exit = run_commit(request.message);
      if (exit.how == Exit::How::exited && !exit.ok()) {
        without_fix_ = Refusal{.code = Code::hook_failed,
                               .cause = "a commit hook also fails without the fix. Mend that first",
                               .excerpt = exit.tail(),
                               .output = exit.out,
                               .fails_without_fix = true};
      }
    }
    return without_fix_;
  }

  /// Hooks may have changed anything, so the commit itself says what was committed.
  Result<Commit> read_back(const CommitRequest& request) {
    tried_without_fix_ = true;  // Hooks that let one fix through do not fail everything.
    without_fix_.reset();
    if (auto commit = quick_.commit_as_staged(request)) {
      if (checkout_.is_clean_after_commit(quick_.is_untouched())) checkout_.note_clean_at(commit->id);
      return std::move(*commit);
    }
    auto is_clean = std::async(std::launch::async, [&] { return checkout_.is_clean_after_commit(); });
    const auto output =
        git().output({"diff-tree", "-r", "--raw", "-z", "--no-renames", "--parents", "--always", "HEAD"});
    const auto ids = split(std::string_view(output).substr(0, output.find('\0')), ' ');
    if (ids.size() != 2 || ids[1] != request.parent.commit)
      return Refusal{Code::hook_failed, "a commit hook made commits of its own"};
    Commit commit{ObjectId(ids[0]), parse_raw_diff(output), {}};
    if (commit.entries.empty())
      return Refusal{Code::hook_failed, "a commit hook undid the fix, leaving nothing to commit"};
    for (const auto& [path, file] : request.patch) {
      if (!commit.entries.contains(path)) commit.rewritten[path] = file.before;
    }
    for (const auto& [path, entry] : commit.entries) {
      if (entry && !entry->is_file())
        return Refusal{Code::unsupported, fmt::format("a commit hook added the link or submodule {}", path)};
      const auto planned = request.patch.find(path);
      const auto expected =
          planned == request.patch.end() ? read_working_file(repository_.root(), path) : planned->second.after;
      const auto actual = entry ? FileText(form_.text_of(path, entry->id, expected, &git())) : std::nullopt;
      if (planned == request.patch.end() || actual != expected) commit.rewritten[path] = actual;
    }
    if (is_clean.get()) checkout_.note_clean_at(commit.id);
    return commit;
  }

  const Repository& repository_;
  WorktreeFilter& form_;
  Checkout& checkout_;
  std::stop_token stop_;
  FastStaging quick_{repository_, form_, checkout_.git()};
  std::unique_ptr<Supervisor> supervisor_;
  bool tried_without_fix_ = false;
  std::optional<Refusal> without_fix_;
};

}  // namespace

bool needs_real_git(const Repository& repository) {
  return has_commit_hooks(repository) || repository.signs_commits() ||
         !repository.config_value("i18n.commitencoding").empty() ||
         !repository.config_value("core.sharedrepository").empty();
}

std::unique_ptr<CommitRoute> scratch_route(const Repository& repository, WorktreeFilter& form, Checkout& checkout,
                                           std::stop_token stop) {
  return std::make_unique<ScratchRoute>(repository, form, checkout, std::move(stop));
}

}  // namespace fixwright
