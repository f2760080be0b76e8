#include "core/pull_requests/replies.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/forge/forge.hpp"
#include "core/forge/gh.hpp"
#include "core/forge/write_pace.hpp"
#include "core/git/message_lines.hpp"
#include "core/text/diff.hpp"

namespace fixwright {
namespace {

/// The forge does not display this comment. A later run recognises our reply by it.
constexpr std::string_view answer_marker = "<!-- fixwright -->";

bool has_answer_marker(const ThreadComment& comment) {
  return contains(comment.body, '\n' + std::string(answer_marker));
}

bool has_draft_answer(const ReviewThread& thread) {
  return std::ranges::any_of(thread.comments,
                             [](const ThreadComment& each) { return each.is_draft && has_answer_marker(each); });
}

/// The latest commit that fixed a thread, or that undid its fix.
struct LatestCommit {
  ObjectId commit;
  bool undone = false;
};
using LatestCommits = std::map<std::string, LatestCommit>;

/// Searches the history of `tip` for trailers that name the pull request's threads, and returns the latest by thread
/// id. A squash leaves trailers in the middle of a message, so any line counts.
LatestCommits latest_commits(const Git& git, const ObjectId& tip, int pull_request) {
  const auto fix_prefix = fmt::format("{}: ", finding_trailer);
  const auto undo_prefix = fmt::format("{}: ", undo_trailer);
  LatestCommits by_thread;
  if (tip.empty()) return by_thread;
  std::set<std::string> reverted;
  for (const auto& entry :
       nul_separated(git.output({"log", "-z", "--topo-order", "--no-show-signature", "--format=%H%n%B",
                                 "--basic-regexp", fmt::format("--grep=^Fixwright-[A-Za-z]*: PR{}-", pull_request),
                                 fmt::format("--grep=^{}", revert_prefix), tip, "--"}))) {
    const auto commit = entry.substr(0, entry.find('\n'));
    // The log is newest first, so a revert is seen before the commit that it reverts.
    const bool is_in_effect = !reverted.contains(commit);
    LatestCommits in_this_commit;
    for (const auto line : split(entry, '\n')) {
      if (const auto target = commit_reverted_by(line); target && is_in_effect) reverted.emplace(*target);
      if (line.starts_with(fix_prefix))
        in_this_commit[std::string(trim(line.substr(fix_prefix.size())))] = {commit, !is_in_effect};
      if (is_in_effect && line.starts_with(undo_prefix))
        in_this_commit[std::string(trim(line.substr(undo_prefix.size())))] = {commit, true};
    }
    by_thread.merge(in_this_commit);
  }
  return by_thread;
}

/// Whether every line that `commit` changed in the file has its earlier content again at `tip`. This detects a fix that
/// was reverted by hand, with no message to say so.
bool is_reverted_in_text(const RepoState& state, const ObjectId& commit, const ObjectId& tip, const std::string& path) {
  const auto parent = resolve_commit(state.workspace().repository().git(), commit + '^');
  const auto before = parent ? state.text_at(*parent, path) : std::nullopt;
  const auto after = state.text_at(commit, path);
  const auto now = state.text_at(tip, path);
  if (!before || !now || before == after) return false;
  if (!after) return true;
  const auto fix = diff(*before, *after, Granularity::lines);
  const auto drift = diff(*before, *now, Granularity::lines);
  return std::ranges::none_of(fix.parts(), [&](const Replacement& edit) {
    return std::ranges::any_of(drift.parts(), [&](const Replacement& other) {
      const bool inserts = edit.range.empty() || other.range.empty();
      return inserts ? other.range.begin <= edit.range.end && edit.range.begin <= other.range.end
                     : other.range.begin < edit.range.end && edit.range.begin < other.range.end;
    });
  });
}

/// Decides from the pushed and the local history whether a reply is due. Returns nothing if no commit fixed the thread.
std::optional<ThreadReply> plan_reply(const ReviewThread& thread, const RepoState& state, const ObjectId& forge_head,
                                      const LatestCommits& pushed, const LatestCommits& local) {
  using enum ThreadReply::Status;
  const auto pushed_fix = pushed.find(thread.id);
  const auto local_fix = local.find(thread.id);
  if (pushed_fix == pushed.end() && local_fix == local.end()) return std::nullopt;
  const auto is_fixed_at = [&](const LatestCommit& latest, const ObjectId& tip) {
    return !latest.undone && !is_reverted_in_text(state, latest.commit, tip, thread.path);
  };
  const auto is_our_answer = [&](const ThreadComment& comment) {
    return has_answer_marker(comment) && !comment.is_draft &&
           (comment.by_viewer || comment.is_trusted(state.workspace().config.reviewers));
  };
  ThreadReply reply{.id = thread.id,
                    .url = thread.comments[0].url,
                    .commit = (pushed_fix != pushed.end() ? pushed_fix : local_fix)->second.commit,
                    .answered = std::ranges::any_of(thread.comments, is_our_answer)};
  if (local_fix != local.end() && !is_fixed_at(local_fix->second, state.head().commit)) {
    reply.status = undone;
  } else if (pushed_fix == pushed.end() || !is_fixed_at(pushed_fix->second, forge_head)) {
    const bool awaits_push =
        local_fix != local.end() &&
        in_history(state.workspace().repository().git(), {local_fix->second.commit}, forge_head).empty();
    reply.status = awaits_push ? not_pushed : undone;
    if (awaits_push) reply.commit = local_fix->second.commit;
  } else if (!reply.answered && !thread.can_reply) {
    reply.status = failed;
    reply.reason = "GitHub does not let this account reply there. See `gh auth status`.";
  }
  return reply;
}

/// Answers and resolves one thread. A failure is recorded in `reply`, and also thrown if the run cannot go on.
void write_reply(const Forge& forge, const ReviewThread& thread, ThreadReply& reply, WritePace& pace,
                 const std::stop_token& stop) {
  using enum ThreadReply::Status;
  pace.require_room(reply.answered ? 1 : 2);
  try {
    const auto body = fmt::format("Fixed in {}.\n\n{}", reply.commit, answer_marker);
    if (!reply.answered && !has_draft_answer(thread))
      pace.write([&] { reply.answered = forge.answer(thread, body); }, stop);
    // The run stops here, because every further reply would go into the same draft.
    if (!reply.answered) {
      throw GhError(GhError::Kind::general,
                    "the reply is in your pending review, where nobody else sees it. Submit or discard that review, "
                    "and run this again.");
    }
    if (!thread.can_resolve) {
      throw GhError(GhError::Kind::refused,
                    "only the pull request's author, or someone with write access, may resolve it.");
    }
    pace.write([&] { forge.resolve(thread); }, stop);
    reply.status = resolved;
  } catch (const GhError& error) {
    reply.status = failed;
    reply.reason = error.what();
    if (error.kind() == GhError::Kind::general) throw;
  }
}

}  // namespace

Replies reply_to_threads(const RepoState& state, int pull_request, bool dry_run,
                         const std::function<void(const std::string&)>& show_activity, const std::stop_token& stop) {
  // The lock in `WritePace` is taken before the threads are read, or two runs could both answer the same thread.
  std::optional<WritePace> pace;
  if (!dry_run) pace.emplace(state.workspace().state);
  show_activity("reading the threads");
  const Forge forge(state.root(), stop);
  const auto pull = forge.pull_request(pull_request);
  const auto& git = state.workspace().repository().git();
  if (!resolve_commit(git, pull.head)) {
    fail("pull request {} is at {:.12}, which this clone lacks, so its fixes are not known. Run `git fetch`.",
         pull_request, pull.head);
  }
  const auto pushed = latest_commits(git, pull.head, pull_request);
  const auto local = latest_commits(git, state.head().commit, pull_request);

  Replies replies;
  std::vector<const ReviewThread*> threads;
  for (const auto& thread : pull.threads) {
    auto reply = plan_reply(thread, state, pull.head, pushed, local);
    if (!reply) continue;
    replies.threads.push_back(std::move(*reply));
    threads.push_back(&thread);
  }
  replies.unfixed = pull.threads.size() - threads.size();
  if (!pace) return replies;
  for (std::size_t i = 0; i < threads.size(); ++i) {
    auto& reply = replies.threads[i];
    if (reply.status != ThreadReply::Status::due) continue;
    reply.status = ThreadReply::Status::postponed;
    if (!replies.stopped_by.empty()) continue;
    show_activity(fmt::format("answering {} ({} of {})", reply.id, i + 1, threads.size()));
    try {
      write_reply(forge, *threads[i], reply, *pace, stop);
    } catch (const Error& error) {
      replies.stopped_by = error.what();
    }
  }
  return replies;
}

}  // namespace fixwright
