#pragma once

#include <optional>
#include <string>

#include "core/model/finding.hpp"

namespace fixwright {

struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  std::string activity;
  bool is_steady = true;  ///< Not with batch checks, whose time comes after their fixes count as done.
  bool commits_each_fix = false;
  bool could_use_jobs = false;  ///< Fixes wait for their checks one at a time.
};

/// A change that no tool wrote, and that has passed its checks.
struct Approval {
  const Finding& finding;
  std::size_t others;  ///< How many more findings it settles.
  const Patch& patch;
  Proof proof;
  const Strings& suppressions;  ///< Each such as "adds a suppression comment". Agreeing allows them.
};

/// What a run is about to spend on fixers.
struct CallForecast {
  std::size_t findings = 0;
  std::size_t calls = 0;    ///< If each first try works, and mends nothing else.
  std::size_t at_most = 0;  ///< With all retries.
};

/// What a front end does for a run: it gives working text, delivers edits, asks and shows progress.
/// The defaults suit one that has no buffers. Calls come from the thread that called the engine.
class Host {
public:
  virtual ~Host() = default;

  /// The file as the user sees it: an editor's buffer, or else `disk`.
  virtual FileText working_text(const std::string& /*path*/, const FileText& disk) { return disk; }
  /// Whether the change goes to a buffer and not to the disk. Throws `Error` if neither would be safe.
  virtual bool takes(const std::string& /*path*/, const FileChange& /*change*/) { return false; }
  /// Edits the buffers and confirms their text. With a refusal, they are as they were; `stale` means that the user
  /// has typed in the meantime, and that it is worth another try.
  virtual std::optional<Refusal> deliver(const Patch& /*patch*/) { return std::nullopt; }
  /// Reverses a delivery. Gives the files that are left changed.
  virtual Strings take_back(const Patch& /*patch*/) { return {}; }
  /// The commits have landed, and these files have their fixes only in buffers. Gives those that it has saved.
  virtual Strings published(const Strings& /*paths*/) { return {}; }

  /// Whether the repository's own commands may run.
  virtual bool trusts(const Strings& commands) = 0;
  /// Whether to commit what a fixer or the user has changed.
  virtual bool approves(const Approval& approval) = 0;
  /// Whether `approves` shows the diff to a person.
  virtual bool has_person() const = 0;
  /// Before the first fixer starts.
  virtual void announce(const CallForecast& /*forecast*/) {}
  virtual void show(const Progress& /*progress*/) {}
  /// While it is true, children may run or files change, so stopping must go through the stop token.
  virtual void set_busy(bool /*busy*/) {}
};

}  // namespace fixwright
