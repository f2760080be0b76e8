#include "core/publish/publisher.hpp"

#include <algorithm>
#include <deque>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/git/history.hpp"
#include "core/git/locked_index.hpp"
#include "core/git/working_file.hpp"
#include "core/publish/deferred_writes.hpp"
#include "core/publish/write_lock.hpp"
#include "core/state/journal.hpp"

namespace fixwright {
namespace {

using enum PublishStep;

/// The same change for a text that someone has edited since; empty if the edits touch it.
std::optional<FileChange> moved_onto(const FileChange& file, const FileText& now) {
  if (now == file.before) return file;
  if (now == file.after) return FileChange::between(now, now);
  if (!now || !file.before || !file.after) return std::nullopt;
  auto change = file.change.rebase(cautious_diff(*file.before, *now, Granularity::lines), *now);
  if (!change) return std::nullopt;
  auto moved = FileChange::of(std::move(*change));
  moved.executable = file.executable;
  return moved;
}

bool changes_something(const FileChange& file) {
  return file.before != file.after || (file.executable && file.after);
}

class Publisher {
public:
  Publisher(const Publishing& run, const RepoState& state, const Changeset& changeset)
      : run_(run),
        state_(state),
        repository_(state.workspace().repository()),
        host_(run.host),
        changeset_(changeset),
        deferred_(state) {
    journal_.from = state.head();
    if (!changeset.commits.empty()) journal_.to = changeset.commits.back();
  }

  Publication publish(std::future<LedgerAddition> records) {
    try {
      if (!plan()) return {Publication::Result::outdated};
      // First, so that the next run also knows of the drafts that a kill leaves.
      step(journal);
      save_journal(state_.workspace().state, journal_file, journal_);
      step(write_drafts);
      for_each_index(pending_writes_.size(), [&](std::size_t i) { pending_writes_[i].write(); });
      step(prepare_index);
      if (lock_) lock_->prepare(journal_.index_after, state_.index());
      step(record);
      records.get().append_to(state_.workspace().state);
      step(deliver);
      if (auto refusal = buffers_.empty() ? std::nullopt : host_.deliver(buffers_)) {
        discard();
        if (refusal->code == Code::stale) return {Publication::Result::outdated};
        return {Publication::Result::refused, std::move(refusal)};
      }
    } catch (const Error& error) {
      discard();
      return refused(error.what());
    }
    try {
      step(move_branch);
      if (lock_ && !has_all_objects())
        return abandon("objects of the new commits are gone, as after `git gc --prune=now`. Try again", true);
      if (lock_)
        lock_->move_branch(journal_.from.commit, journal_.to,
                           "fixwright: " + counted(changeset_.commits.size(), "commit"));
    } catch (const Error& error) {
      if (!lock_ || repository_.head().commit != journal_.to) return abandon(error.what());
    }
    complete();
    return {.next = journal_.to.empty() ? state_.with_disk_now()
                                        : state_.after(journal_.to, changeset_.entries, journal_.index_after)};
  }

private:
  void step(PublishStep next) const { run_.host.before_step(next); }

  static Publication refused(const std::string& reason) {
    return {Publication::Result::refused, Refusal{Code::commit_failed, reason}};
  }

  void discard() {
    pending_writes_.clear();
    state_.workspace().state.remove(journal_file);
  }

  /// Works out every write from the state as it is now. False if the changeset is outdated.
  bool plan() {
    step(lock);
    if (!journal_.to.empty()) {
      lock_.emplace(repository_, run_.lock.descriptor(), run_.hooks.value(), run_.stop);
      const auto head = repository_.head();
      if (head.branch != journal_.from.branch)
        fail("another branch was checked out during the run. Run it again on the branch that you want");
      if (const auto operation = repository_.operation_in_progress(); !operation.empty())
        fail("{} began during the run. Finish it first", operation);
      state_ = state_.with_index_now();
      if (head != journal_.from || !plan_index()) return false;
    }
    return std::ranges::all_of(changeset_.head,
                               [&](const auto& file) { return plan_working(file.first, file.second); });
  }

  /// Whether the index has the text that the changeset was prepared on.
  bool is_staged_as_expected(const std::string& path) const {
    if (const auto own = changeset_.index.find(path); own != changeset_.index.end())
      return own->second.before == state_.index_text(path);
    return state_.index().find(path).value_or(Entry()).id == state_.committed_id(path) ||
           state_.index_text(path) == state_.head_text(path);
  }

  bool plan_index() {
    for (const auto& [path, committed] : changeset_.entries) {
      if (!is_staged_as_expected(path)) return false;
      const auto staged = state_.index().find(path);
      auto entry = committed;
      if (const auto own = changeset_.index.find(path); own != changeset_.index.end() && own->second.after && entry) {
        entry->id = state_.objects().add(ObjectType::blob, path, state_.filter().blob_of(path, *own->second.after));
      }
      // A staged change of mode is the user's work too.
      if (const auto old = state_.committed().find(path); entry && staged && old && staged->mode != old->mode)
        entry->mode = staged->mode;
      journal_.index_before[path] = staged;
      journal_.index_after[path] = entry;
    }
    return true;
  }

  bool plan_working(const std::string& path, const FileChange& on_head) {
    const auto disk = read_working_file(state_.root(), path);
    if (!disk && state_.index().skips_worktree(path)) return true;
    const auto lag = deferred_.owed(path, disk);
    const auto& saved = lag ? lag->after : disk;
    const auto own = changeset_.working.find(path);
    const auto change =
        moved_onto(own == changeset_.working.end() ? on_head : own->second, host_.working_text(path, saved));
    if (!change) return false;

    auto on_disk = change->before == saved ? change : moved_onto(on_head, saved);
    if (on_disk && lag) on_disk = lag->then(*on_disk);
    const bool in_buffer = host_.takes(path, *change);
    if (in_buffer && changes_something(*change)) buffers_[path] = *change;
    if (lag && on_disk && !changes_something(*on_disk)) no_longer_owed_.push_back(path);
    if (!on_disk || !changes_something(*on_disk)) return in_buffer || on_disk;

    if (on_disk->before) state_.keep(path, *on_disk->before);
    journal_.writes.push_back(StoredFix::of(FileFix::of(path, *on_disk)));
    if (in_buffer) {
      owed_[path] = std::move(*on_disk);
    } else {
      const bool is_committed = on_disk->before && on_disk->before->id() == state_.committed_id(path);
      pending_writes_.emplace_back(state_.root(), path, std::move(*on_disk), is_committed);
    }
    return true;
  }

  /// Nothing refers to the new objects yet, so a `git gc` may have taken some. `update-ref` looks only at the tip.
  bool has_all_objects() const {
    Strings staged;
    for (const auto& [path, entry] : journal_.index_after) {
      if (entry && changeset_.index.contains(path)) staged.push_back(entry->id);
    }
    return has_objects(repository_.git(), journal_.from.commit, changeset_.commits, changeset_.entries, staged);
  }

  Publication abandon(const std::string& reason, bool is_worth_another_try = false) {
    discard();
    const auto left = buffers_.empty() ? Strings() : host_.take_back(buffers_);
    if (!left.empty()) return refused(fmt::format("{}\nThe editor still has the fix in {}.", reason, join(left, ", ")));
    if (is_worth_another_try || (lock_ && repository_.head() != journal_.from)) return {Publication::Result::outdated};
    return refused(reason);
  }

  /// The commits have landed, whatever happens here.
  void complete() {
    std::string trouble;
    const auto attempt = [&](PublishStep next, const std::function<void()>& action) {
      try {
        step(next);
        action();
      } catch (const Error& error) {
        trouble = error.what();
      }
    };
    std::vector<char> written(pending_writes_.size());
    attempt(write_file, [&] {
      for_each_index(pending_writes_.size(), [&](std::size_t i) { written[i] = pending_writes_[i].finish() ? 1 : 0; });
    });
    for (std::size_t i = 0; i < pending_writes_.size(); ++i) {
      attempt(write_file, [&, &draft = pending_writes_[i]] {
        if (written[i] == 0 && !finish_write(state_, StoredFix::of(FileFix::of(draft.path(), draft.file())))) {
          state_.workspace().warn(fmt::format(
              "{} was saved just now with changes to the fixed lines, so it does not have the fix.", draft.path()));
        }
        deferred_.cancel(draft.path());
      });
    }
    for (const auto& path : no_longer_owed_) deferred_.cancel(path);
    for (const auto& debt : owed_) attempt(write_file, [&] { deferred_.record(debt.first, debt.second); });
    if (lock_) {
      attempt(install_index, [&] { lock_->install(); });
      lock_.reset();
    }
    if (trouble.empty()) attempt(finish, [&] { state_.workspace().state.remove(journal_file); });
    if (!trouble.empty())
      state_.workspace().warn(fmt::format(
          "the fixes have landed, but {}. Mend that, and any fixwright command finishes the rest.", trouble));
    buffers_.merge(owed_);
    Strings unsaved;
    for (const auto& file : buffers_) unsaved.push_back(file.first);
    for (const auto& path : host_.published(unsaved)) deferred_.cancel(path);
  }

  const Publishing& run_;
  RepoState state_;
  const Repository& repository_;
  Host& host_;
  const Changeset& changeset_;

  DeferredWrites deferred_;
  Journal journal_;
  std::optional<LockedIndex> lock_;
  std::deque<PendingWrite> pending_writes_;
  Patch buffers_;
  Patch owed_;
  Strings no_longer_owed_;  ///< The change takes back what their disk never got.
};

}  // namespace

Publication publish(const Publishing& run, const RepoState& state, const Changeset& changeset,
                    std::future<LedgerAddition> records) {
  if (exists(state.workspace().state.path(journal_file))) {
    return {Publication::Result::refused,
            Refusal{Code::commit_failed, "the fixes before it could not be finished; see the warning"}};
  }
  return Publisher(run, state, changeset).publish(std::move(records));
}

}  // namespace fixwright
