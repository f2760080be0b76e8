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

/// The forge does not show it. It is how a later run knows our answer.
constexpr std::string_view answer_mark = "<!-- fixwright -->";

struct LastWord {
  ObjectId commit;
  bool undone = false;
};
using LastWords = std::map<std::string, LastWord>;

/// For each of the pull request's threads that the history of `tip` has a trailer for, the latest commit with one.
/// A squash leaves trailers in the middle of a message, so any line counts.
LastWords last_words(const Git& git, const ObjectId& tip, int pull_request) {
  const auto fixes = fmt::format("{}: ", finding_trailer);
  const auto undoes = fmt::format("{}: ", undo_trailer);
  LastWords words;
  if (tip.empty()) return words;
  std::set<std::string> reverted;
  for (const auto& entry :
       nul_separated(git.output({"log", "-z", "--topo-order", "--no-show-signature", "--format=%H%n%B",
                                 "--basic-regexp", fmt::format("--grep=^Fixwright-[A-Za-z]*: PR{}-", pull_request),
                                 fmt::format("--grep=^{}", revert_prefix), tip, "--"}))) {
    const auto commit = entry.substr(0, entry.find('\n'));
    const bool is_in_effect = !reverted.contains(commit);
    LastWords own;
    for (const auto line : split(entry, '\n')) {
      if (const auto target = commit_reverted_by(line); target && is_in_effect) reverted.emplace(*target);
      if (line.starts_with(fixes)) own[std::string(trim(line.substr(fixes.size())))] = {commit, !is_in_effect};
      if (is_in_effect && line.starts_with(undoes)) own[std::string(trim(line.substr(undoes.size())))] = {commit, true};
    }
    words.merge(own);
  }
  return words;
}

/// Whether `tip` has all that `commit` changed in the file as it was before. A revert need not say that it is one.
bool is_back_as_before(const RepoState& state, const ObjectId& commit, const ObjectId& tip, const std::string& path) {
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

/// Empty for a thread that no commit has fixed.
std::optional<ThreadReply> standing_of(const ReviewThread& thread, const RepoState& state, const ObjectId& forge_head,
                                       const LastWords& pushed, const LastWords& local) {
  using enum ThreadReply::Status;
  const auto there = pushed.find(thread.id);
  const auto here = local.find(thread.id);
  if (there == pushed.end() && here == local.end()) return std::nullopt;
  const auto holds = [&](const LastWord& word, const ObjectId& tip) {
    return !word.undone && !is_back_as_before(state, word.commit, tip, thread.path);
  };
  const auto is_our_answer = [&](const ThreadComment& comment) {
    return contains(comment.body, '\n' + std::string(answer_mark)) &&
           (comment.by_viewer || comment.is_trusted(state.workspace().config.reviewers));
  };
  ThreadReply reply{.id = thread.id,
                    .url = thread.comments[0].url,
                    .commit = (there != pushed.end() ? there : here)->second.commit,
                    .answered = std::ranges::any_of(thread.comments, is_our_answer)};
  if (here != local.end() && !holds(here->second, state.head().commit)) {
    reply.status = undone;
  } else if (there == pushed.end() || !holds(there->second, forge_head)) {
    const bool waits = here != local.end() &&
                       in_history(state.workspace().repository().git(), {here->second.commit}, forge_head).empty();
    reply.status = waits ? not_pushed : undone;
    if (waits) reply.commit = here->second.commit;
  } else if (!reply.answered && !thread.can_reply) {
    reply.status = failed;
    reply.reason = "the forge does not let this login reply there. See `gh auth status`.";
  }
  return reply;
}

/// Throws if the run cannot go on.
void write_reply(const Forge& forge, const ReviewThread& thread, ThreadReply& reply, WritePace& pace,
                 const std::stop_token& stop) {
  using enum ThreadReply::Status;
  pace.require_room(reply.answered ? 1 : 2);
  try {
    const auto body = fmt::format("Fixed in {}.\n\n{}", reply.commit, answer_mark);
    if (!reply.answered) pace.write([&] { forge.answer(thread, body); }, stop);
    reply.answered = true;
    if (!thread.can_resolve)
      throw GhError(GhError::Kind::refused,
                    "only the pull request's author, or someone with write access, may resolve it.");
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
  // Taken before the threads are read, or two runs could both find one unanswered.
  std::optional<WritePace> pace;
  if (!dry_run) pace.emplace(state.workspace().state);
  show_activity("reading the threads");
  const Forge forge(state.root(), stop);
  const auto pull = forge.pull_request(pull_request);
  const auto& git = state.workspace().repository().git();
  if (!resolve_commit(git, pull.head))
    fail("pull request {} is at {:.12}, which this clone lacks, so its fixes are not known. Run `git fetch`.",
         pull_request, pull.head);
  const auto pushed = last_words(git, pull.head, pull_request);
  const auto local = last_words(git, state.head().commit, pull_request);

  Replies replies;
  std::vector<const ReviewThread*> threads;
  for (const auto& thread : pull.threads) {
    auto reply = standing_of(thread, state, pull.head, pushed, local);
    if (!reply) continue;
    replies.threads.push_back(std::move(*reply));
    threads.push_back(&thread);
  }
  replies.unfixed = pull.threads.size() - threads.size();
  for (std::size_t i = 0; pace && i < threads.size(); ++i) {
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
