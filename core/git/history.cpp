#include "core/git/history.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/git/message_lines.hpp"

namespace fixwright {
namespace {

/// A front end names the revision when it renders the hint, so only an error without a hint names it here.
[[noreturn]] void fail_for_revision(const std::string& revision, Hint::Kind hint, std::string_view cause) {
  if (hint == Hint::Kind::none) fail("{}: {}", one_line(revision), cause);
  fail({hint, revision}, "{}", cause);
}

/// Like `fork_point`, but returns nothing if the two histories are unrelated.
std::optional<ObjectId> find_fork_point(const Git& git, const std::string& revision, Hint::Kind hint) {
  const auto commit = resolve_commit(git, revision);
  if (!commit) fail_for_revision(revision, hint, "git cannot find this revision. Check the name, or run `git fetch`.");
  if (const auto fork = git.attempt({"merge-base", commit.value(), "HEAD"}); fork.ok()) return ObjectId(trim(fork.out));
  if (git.line({"rev-parse", "--is-shallow-repository"}) == "true") {
    fail_for_revision(revision, hint,
                      "this clone is too shallow to tell where HEAD forked from it. Run `git fetch --unshallow`.");
  }
  return std::nullopt;
}

}  // namespace

std::optional<ObjectId> resolve_commit(const Git& git, const std::string& revision) {
  const auto found = git.attempt({"rev-parse", "-q", "--verify", "--end-of-options", revision + "^{commit}"});
  return found.ok() ? std::optional(std::string(trim(found.out))) : std::nullopt;
}

std::unordered_set<ObjectId> in_history(const Git& git, const Strings& commits, const ObjectId& tip) {
  std::unordered_set<ObjectId> found;
  if (commits.empty() || tip.empty()) return found;
  std::string existing;
  auto query = git.command({"cat-file", "--batch-check=%(objectname)"}, join(commits, "\n") + '\n');
  // A partial clone would otherwise ask its remote for every missing commit.
  query.environment["GIT_NO_LAZY_FETCH"] = "1";
  for (auto& line : split_copies(Git::output(query), '\n')) {
    if (line.ends_with(" missing")) continue;
    existing.append(line).append("\n");
    found.insert(std::move(line));
  }
  if (const auto unreachable = git.attempt({"rev-list", "--stdin"}, existing + '^' + tip + '\n'); unreachable.ok()) {
    for (const auto& commit : split_copies(unreachable.out, '\n')) found.erase(commit);
    return found;
  }
  // The quick query fails if `git gc` has pruned the parent of an unpublished commit. Listing the whole history of
  // `tip` is slower, but never reads such a commit.
  const auto history = split_copies(git.output({"rev-list", tip, "--"}), '\n');
  const std::unordered_set<ObjectId> reachable(history.begin(), history.end());
  std::erase_if(found, [&](const auto& commit) { return !reachable.contains(commit); });
  return found;
}

Strings recent_subjects(const Git& git, std::string_view except_with_trailer) {
  const auto log = git.attempt({"log", "-20", "--no-merges", "--no-show-signature", "--format=%s", "--invert-grep",
                                fmt::format("--grep=^{}: ", except_with_trailer)});
  return split_copies(log.out, '\n');
}

Strings commits_touching(const Git& git, const std::string& path, int limit) {
  return split_copies(git.attempt({"rev-list", fmt::format("-{}", limit), "HEAD", "--", ":(literal)" + path}).out,
                      '\n');
}

Strings reverted_commits(const Git& git, const ObjectId& since, const ObjectId& tip) {
  const auto grep = fmt::format("--grep=^{}", revert_prefix);
  const auto log = git.attempt(
      {"log", "-z", "--date-order", "--no-show-signature", "--format=%H%n%b", grep, since + ".." + tip, "--"});
  Strings commits;
  // The newest comes first, so it is known by then whether a revert has been reverted itself.
  for (const auto& message : nul_separated(log.out)) {
    const auto lines = split(message, '\n');
    if (lines.empty() || std::ranges::count(commits, lines[0]) > 0) continue;
    for (const auto line : lines) {
      if (const auto commit = commit_reverted_by(line)) commits.emplace_back(*commit);
    }
  }
  return commits;
}

ObjectId fork_point(const Git& git, const std::string& revision, Hint::Kind hint) {
  const auto fork = find_fork_point(git, revision, hint);
  if (!fork) fail_for_revision(revision, hint, "it shares no history with HEAD. Check the name, or run `git fetch`.");
  return fork.value();
}

bool has_objects(const Git& git, const ObjectId& base, const Strings& commits, const EntryChanges& changes,
                 const Strings& blobs) {
  const auto& tip = commits.back();
  auto wanted = blobs;
  const auto fits_on_one_line = [](const auto& change) {
    return change.second && change.first.find_first_of("\r\n") == std::string::npos;
  };
  // Resolving `tip:path` for each changed file visits every object that a single commit adds. That is quicker than
  // `rev-list`, which also reads every tree of the parent.
  if (commits.size() == 1 && std::ranges::all_of(changes, fits_on_one_line)) {
    for (const auto& change : changes) wanted.push_back(tip + ':' + change.first);
    const auto types = git.attempt({"cat-file", "--batch-check=%(objecttype)"}, join(wanted, "\n") + '\n');
    return types.ok() && !contains(types.out, " missing\n");
  }
  wanted.insert(wanted.end(), {tip, '^' + base});
  return git.attempt({"rev-list", "--quiet", "--objects", "--stdin"}, join(wanted, "\n") + '\n').ok();
}

Strings files_changed_since(const Git& git, const std::string& revision) {
  const auto fork = find_fork_point(git, revision, Hint::Kind::invalid_changed_since);
  const auto base = fork ? *fork : resolve_commit(git, revision).value();
  const auto changed = git.output({"diff", "--name-only", "--no-renames", "-z", base, "--"});
  const auto untracked = git.output({"ls-files", "--others", "--exclude-standard", "-z"});
  return nul_separated(changed + untracked);
}

}  // namespace fixwright
