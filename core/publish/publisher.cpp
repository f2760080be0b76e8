#include "core/publish/publisher.hpp"

#include <algorithm>
#include <deque>
#include <functional>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/git/history.hpp"
#include "core/git/locked_index.hpp"
#include "core/git/working_file.hpp"
#include "core/publish/deferred_writes.hpp"
#include "core/publish/recovery.hpp"
#include "core/text/diff.hpp"

namespace fixwright {
namespace {

/// Rebases a change onto a text that someone may have edited since. Returns nothing if the edits touch the change.
std::optional<FileChange> rebased_onto(const FileChange& file, const FileText& current) {
  if (current == file.before) return file;
  if (current == file.after) return FileChange::between(current, current);
  if (!current || !file.before || !file.after) return std::nullopt;
  auto change = file.change.rebase(cautious_diff(*file.before, *current, Granularity::lines), *current);
  if (!change) return std::nullopt;
  auto rebased = FileChange::of(std::move(*change));
  rebased.executable = file.executable;
  return rebased;
}

bool changes_something(const FileChange& file) {
  return file.before != file.after || (file.executable && file.after);
}

Publication refused(const std::string& reason) {
  return {Publication::Result::refused, Refusal{Code::commit_failed, reason}};
}

Publication outdated() {
  return {Publication::Result::outdated};
}

class Publisher {
public:
  Publisher(const Publishing& run, const RepoState& state, const Changeset& changeset)
      : run_(run),
        state_(state),
        repository_(state.workspace().repository()),
        host_(run.host),
        changeset_(changeset),
        deferred_writes_(state) {
    journal_.from = state.head();
    if (commits()) journal_.to = changeset.commits.back();
  }

  Publication publish(std::future<LedgerAddition> records) {
    try {
      if (!plan()) return outdated();
      stage(std::move(records));
      if (auto failure = edit_buffers()) return std::move(*failure);
    } catch (const Error& error) {
      discard();
      return refused(error.what());
    }
    if (auto failure = move_branch()) return std::move(*failure);
    complete();
    if (!commits()) return {.next = state_.after(state_.head().commit, {}, journal_.index_after)};
    return {.next = state_.after(journal_.to, changeset_.entries, journal_.index_after)};
  }

private:
  bool commits() const { return run_.destination == Destination::commit; }
  const StateDirectory& state_directory() const { return state_.workspace().state; }

  /// Works out every write from the repository as it is now. Returns false if the changeset is outdated.
  bool plan() {
    host_.before_step(PublishStep::lock);
    if (commits()) {
      index_lock_.emplace(repository_, run_.lock.descriptor(), run_.hooks.value(), run_.stop);
      const auto head = repository_.head();
      if (head.branch != journal_.from.branch)
        fail("another branch was checked out during the run. Run it again on the branch that you want");
      if (const auto operation = repository_.operation_in_progress(); !operation.empty())
        fail("{} began during the run. Finish it first", operation);
      state_ = state_.with_current_index();
      if (head != journal_.from || !plan_index()) return false;
    }
    if (run_.destination == Destination::index && !plan_staged_fixes()) return false;
    return std::ranges::all_of(changeset_.base,
                               [&](const auto& file) { return plan_working_text(file.first, file.second); });
  }

  /// Whether the index has the text that the changeset was prepared on.
  bool is_staged_as_expected(const std::string& path) const {
    if (const auto staged = changeset_.index.find(path); staged != changeset_.index.end())
      return staged->second.before == state_.index_text(path);
    return state_.index().find(path).value_or(Entry()).id == state_.committed_id(path) ||
           state_.index_text(path) == state_.head_text(path);
  }

  ObjectId store_blob(const std::string& path, const Text& text) const {
    return state_.objects().add(ObjectType::blob, path, state_.filter().blob_of(path, text));
  }

  bool plan_index() {
    for (const auto& [path, committed] : changeset_.entries) {
      if (!is_staged_as_expected(path)) return false;
      const auto before = state_.index().find(path);
      auto after = committed;
      const auto staged = changeset_.index.find(path);
      if (after && staged != changeset_.index.end() && staged->second.after)
        after->id = store_blob(path, *staged->second.after);
      // A staged change of mode is the user's work too.
      const auto at_head = state_.committed().find(path);
      if (after && before && at_head && before->mode != at_head->mode) after->mode = before->mode;
      journal_.index_before[path] = before;
      journal_.index_after[path] = after;
    }
    return true;
  }

  /// Plans fixes that go to the index and not to a commit. Returns false if a staged file has changed.
  bool plan_staged_fixes() {
    index_lock_.emplace(repository_, run_.lock.descriptor(), std::nullopt, run_.stop);
    state_ = state_.with_current_index();
    for (const auto& [path, file] : changeset_.base) {
      if (file.before != state_.index_text(path)) return false;
      const auto before = state_.index().find(path);
      auto mode = before.value_or(Entry()).mode;
      if (file.executable) mode = *file.executable ? Mode::executable : Mode::file;
      journal_.index_before[path] = before;
      journal_.index_after[path] =
          file.after ? std::optional(Entry{mode, store_blob(path, *file.after)}) : std::nullopt;
    }
    return true;
  }

  /// Under `git commit FILE`, the real index would otherwise undo the fix as soon as the commit is made.
  void update_pending_real_index() const {
    if (const auto pending = repository_.pending_real_index())
      apply_index_changes(repository_.with_index_file(*pending), journal_, run_.lock.descriptor());
  }

  /// Plans the edit of the file's buffer and the write to its disk. Returns false if the user's edits are in the way.
  bool plan_working_text(const std::string& path, const FileChange& on_base) {
    const auto disk = read_working_file(state_.root(), path);
    if (!disk && state_.index().skips_worktree(path)) return true;
    // An earlier fix may be waiting to reach the disk. The editor's buffer has it, so it counts as saved.
    const auto deferred = deferred_writes_.pending(path, disk);
    const auto& saved = deferred ? deferred->after : disk;

    const auto differing = changeset_.working.find(path);
    const auto& prepared = differing == changeset_.working.end() ? on_base : differing->second;
    const auto change = rebased_onto(prepared, host_.working_text(path, saved));
    if (!change) return false;
    const bool goes_to_buffer = host_.takes(path, *change);
    if (goes_to_buffer && changes_something(*change)) buffer_edits_[path] = *change;

    // A fix in place is an edit like the user's own, so it reaches the disk when they save.
    if (goes_to_buffer && run_.base == Layer::working) return true;

    // Unsaved typing must not reach the disk, so the disk gets the fix alone.
    auto on_disk = change->before == saved ? change : rebased_onto(on_base, saved);
    if (!on_disk) return goes_to_buffer;
    if (deferred) on_disk = deferred->then(*on_disk);
    if (changes_something(*on_disk)) {
      plan_write(path, std::move(*on_disk), goes_to_buffer);
    } else if (deferred) {
      cancelled_writes_.push_back(path);
    }
    return true;
  }

  void plan_write(const std::string& path, FileChange change, bool is_deferred) {
    if (change.before) state_.keep(path, *change.before);
    journal_.writes.push_back(StoredFix::of(FileFix::of(path, change)));
    if (is_deferred) {
      writes_to_defer_[path] = std::move(change);
      return;
    }
    const bool is_committed = change.before && change.before->id() == state_.committed_id(path);
    pending_writes_.emplace_back(state_.root(), path, std::move(change), is_committed);
  }

  /// Writes all that can be written without the user seeing it.
  void stage(std::future<LedgerAddition> records) {
    // The journal comes first, so that the next run also knows of the temporary files that a kill leaves.
    host_.before_step(PublishStep::journal);
    save_journal(state_directory(), journal_file, journal_);
    host_.before_step(PublishStep::write_temporary_files);
    for_each_index(pending_writes_.size(), [&](std::size_t i) { pending_writes_[i].write(); });
    host_.before_step(PublishStep::prepare_index);
    if (index_lock_) index_lock_->prepare(journal_.index_after, state_.index());
    host_.before_step(PublishStep::record);
    records.get().append_to(state_directory());
  }

  /// Returns the publication's result if the editor does not take the edits.
  std::optional<Publication> edit_buffers() {
    host_.before_step(PublishStep::deliver);
    if (buffer_edits_.empty()) return std::nullopt;
    auto refusal = host_.deliver(buffer_edits_);
    if (!refusal) return std::nullopt;
    discard();
    if (refusal->code == Code::stale) return outdated();
    return Publication{Publication::Result::refused, std::move(refusal)};
  }

  /// Nothing refers to the new objects yet, so a `git gc` may have removed some. `update-ref` looks only at the tip.
  bool has_all_objects() const {
    Strings staged_blobs;
    for (const auto& [path, entry] : journal_.index_after) {
      if (entry && changeset_.index.contains(path)) staged_blobs.push_back(entry->id);
    }
    return has_objects(repository_.git(), journal_.from.commit, changeset_.commits, changeset_.entries, staged_blobs);
  }

  /// Returns the publication's result if the branch could not be moved.
  std::optional<Publication> move_branch() {
    try {
      host_.before_step(PublishStep::move_branch);
      if (!commits()) return std::nullopt;
      if (!has_all_objects())
        return roll_back(
            "objects of the new commits were deleted during the run, perhaps by `git gc --prune=now`. Try again", true);
      index_lock_->move_branch(journal_.from.commit, journal_.to,
                               "fixwright: " + counted(changeset_.commits.size(), "commit"));
    } catch (const Error& error) {
      // git may fail after it has moved the branch, for example when it is killed.
      const bool has_moved = commits() && repository_.head().commit == journal_.to;
      if (!has_moved) return roll_back(error.what(), commits() && repository_.head() != journal_.from);
    }
    return std::nullopt;
  }

  void discard() {
    pending_writes_.clear();
    state_directory().remove(journal_file);
  }

  Publication roll_back(const std::string& reason, bool is_worth_a_retry) {
    discard();
    const auto still_edited = buffer_edits_.empty() ? Strings() : host_.take_back(buffer_edits_);
    if (!still_edited.empty())
      return refused(fmt::format("{}\nThe editor still has the fix in {}.", reason, join(still_edited, ", ")));
    return is_worth_a_retry ? outdated() : refused(reason);
  }

  /// The fixes have landed by now, so a step that fails does not stop the others. The journal then stays, and the next
  /// command finishes the rest.
  void attempt(PublishStep step, const std::function<void()>& action) {
    try {
      host_.before_step(step);
      action();
    } catch (const Error& error) {
      late_error_ = error.what();
    }
  }

  void install_working_files() {
    // The threads each write one element, which `std::vector<bool>` would not allow.
    std::vector<char> is_installed(pending_writes_.size());
    attempt(PublishStep::write_file, [&] {
      for_each_index(pending_writes_.size(),
                     [&](std::size_t i) { is_installed[i] = pending_writes_[i].finish() ? 1 : 0; });
    });
    for (std::size_t i = 0; i < pending_writes_.size(); ++i) {
      const auto& write = pending_writes_[i];
      attempt(PublishStep::write_file, [&] {
        // The user may have saved the file a moment ago. The fix is then rebased onto what they saved.
        if (is_installed[i] == 0 && !finish_write(state_, StoredFix::of(FileFix::of(write.path(), write.file())))) {
          state_.workspace().warn(
              fmt::format("{} was saved just now with changes to the fixed lines, so it does not have the fix. Compare "
                          "it with `git diff`.",
                          write.path()));
        }
        deferred_writes_.cancel(write.path());
      });
    }
  }

  void complete() {
    install_working_files();
    for (const auto& path : cancelled_writes_) deferred_writes_.cancel(path);
    for (const auto& write : writes_to_defer_)
      attempt(PublishStep::write_file, [&] { deferred_writes_.record(write.first, write.second); });
    if (index_lock_) {
      attempt(PublishStep::install_index, [&] {
        index_lock_->install();
        update_pending_real_index();
      });
      index_lock_.reset();
    }
    if (late_error_.empty()) attempt(PublishStep::finish, [&] { state_directory().remove(journal_file); });
    if (!late_error_.empty()) {
      state_.workspace().warn(fmt::format(
          "the fixes have been made, but {}. Once that is resolved, run any fixwright command to finish the rest.",
          late_error_));
    }

    if (run_.base == Layer::working) return;
    buffer_edits_.merge(writes_to_defer_);
    Strings unsaved;
    for (const auto& [path, change] : buffer_edits_) unsaved.push_back(path);
    for (const auto& saved : host_.published(unsaved, !changeset_.commits.empty())) deferred_writes_.cancel(saved);
  }

  const Publishing& run_;
  RepoState state_;
  const Repository& repository_;
  Host& host_;
  const Changeset& changeset_;
  DeferredWrites deferred_writes_;
  Journal journal_;
  std::optional<LockedIndex> index_lock_;
  std::deque<PendingWrite> pending_writes_;
  Patch buffer_edits_;
  Patch writes_to_defer_;
  Strings cancelled_writes_;  ///< The files in which the changeset reverts a fix that the disk never got.
  std::string late_error_;
};

}  // namespace

Publication publish(const Publishing& run, const RepoState& state, const Changeset& changeset,
                    std::future<LedgerAddition> records) {
  if (exists(state.workspace().state.path(journal_file)))
    return refused("the fixes before it could not be finished; see the warning");
  return Publisher(run, state, changeset).publish(std::move(records));
}

}  // namespace fixwright
