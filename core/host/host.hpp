#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/host/diagnosis.hpp"
#include "core/host/publish_step.hpp"
#include "core/host/questions.hpp"
#include "core/model/destination.hpp"
#include "core/model/finding.hpp"

namespace fixwright {

struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  std::string activity;
  /// Whether `done` can predict the remaining time. It cannot with batch checks, which run after their fixes count as
  /// done.
  bool is_steady = true;
  bool commits_each_fix = false;
  bool could_use_jobs = false;  ///< Fixes are checked one at a time, so parallel jobs would be quicker.
};

/// A change by a fixer or by the user that has passed its checks, and needs approval before it lands.
struct Approval {
  const Finding& finding;
  std::size_t others;  ///< The number of other findings that the change fixes.
  const Patch& patch;
  Proof proof;
  /// Phrases such as "adds a suppression comment". Approving the change allows these suppressions.
  const Strings& suppressions;
  Destination destination;
};

/// An estimate of how many fixer calls a run is about to make.
struct CallForecast {
  std::size_t findings = 0;
  std::size_t calls = 0;    ///< The number of calls if each first attempt works and fixes no other finding.
  std::size_t at_most = 0;  ///< The number of calls if every retry is used.
};

/// The engine's way back to a front end during a request. A host supplies the text of open files, applies edits to
/// them, asks the user questions, and shows warnings and progress.
///
/// The defaults suit a front end that has no buffers and asks no questions. The smallest host is:
///
///     class BatchHost : public Host {
///       bool trusts(const Strings& commands) override { return Engine::is_trusted(root, commands); }
///       bool approves(const Approval&) override { return true; }
///       bool has_person() const override { return false; }
///       void warn(const std::string& text) override { warnings.push_back(text); }
///     };
///
/// The engine uses a host only until the request returns. Every call but `warn` comes from the thread that made the
/// request.
class Host {
public:
  virtual ~Host() = default;

  // Editor buffers.

  /// Returns the file as the user sees it: the editor's buffer if the file is open, and otherwise `disk`.
  virtual FileText working_text(const std::string& /*path*/, const FileText& disk) { return disk; }
  /// Returns the files of the work tree that are open in the editor.
  virtual Strings open_files() { return {}; }
  /// Returns whether the change must go to a buffer instead of the disk. Throws `Error` if neither would be safe.
  virtual bool takes(const std::string& /*path*/, const FileChange& /*change*/) { return false; }
  /// Edits the buffers and confirms their new text. After a refusal the buffers are unchanged. The code `stale` means
  /// that the user has typed in the meantime, so another attempt may work.
  virtual std::optional<Refusal> deliver(const Patch& /*patch*/) { return std::nullopt; }
  /// Reverts the edits of `deliver`. Returns the files that could not be restored.
  virtual Strings take_back(const Patch& /*patch*/) { return {}; }
  /// Reports that the fixes have landed, with or without commits, and that these files have them only in buffers.
  /// Returns the files that the host has saved.
  virtual Strings published(const Strings& /*paths*/, bool /*committed*/) { return {}; }

  // Questions.

  /// Returns whether the commands that the repository supplies may run.
  virtual bool trusts(const Strings& commands) = 0;
  /// Returns whether to land a change that a fixer or the user has made.
  virtual bool approves(const Approval& approval) = 0;
  /// Returns whether the last call of `approves` got no answer, as opposed to a refusal.
  virtual bool left_unanswered() const { return false; }
  /// Returns whether `approves` shows the diff to a person.
  virtual bool has_person() const = 0;
  /// Answers `FixRequest::Asking::each_finding`. A finding that gets no answer is skipped.
  virtual std::vector<Answer> choose(const FindingQuestions& /*questions*/) { return {}; }
  /// Answers `FixRequest::Asking::confirm_all`.
  virtual BulkQuestion::Reply confirm(const BulkQuestion& /*question*/) { return BulkQuestion::Reply::cancel; }

  // Notifications.

  /// Reports a problem that does not stop the request. The call may come from any thread, but a request never makes
  /// two at once. It must not call the engine.
  virtual void warn(const std::string& text) = 0;
  virtual void show(const Progress& /*progress*/) {}
  /// Called before the first fixer starts.
  virtual void announce(const CallForecast& /*forecast*/) {}
  /// Called with each result of `Engine::doctor` as soon as it is known.
  virtual void diagnosed(const Diagnosis& /*diagnosis*/) {}
  /// Called when `Engine::init_and_scan` has written fixwright.toml. The `notes` say what the file sets up.
  virtual void config_written(const Strings& /*notes*/) {}
  /// Called before each step of publishing. Tests inject faults here.
  virtual void before_step(PublishStep /*step*/) {}
  /// While the host is busy, child processes may be running or files may be changing. The program must then stop
  /// through the stop token, and must not exit at once. Calls come in pairs, which may nest.
  virtual void set_busy(bool /*busy*/) {}
};

}  // namespace fixwright
