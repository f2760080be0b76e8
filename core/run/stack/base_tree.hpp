#pragma once

#include <unordered_map>

#include "core/git/changes/ignored_files.hpp"
#include "core/host/host.hpp"
#include "core/model/destination.hpp"
#include "core/publish/deferred_writes.hpp"
#include "core/verify/snapshot.hpp"

namespace fixwright {

/// Copies the resulting texts and modes of `patch` into `overlay`, over any that it has for the same files.
void lay_over(Patch& overlay, const Patch& patch);

/// The tree that a run places its fixes on, with the fixes that the run has published so far. It knows nothing of the
/// candidates that are still being prepared; `Stack` adds those.
///
/// The tree is one layer of the repository: HEAD for fixes that become commits, the working tree for fixes that are
/// made in place, and the index in a pre-commit hook.
class BaseTree {
public:
  /// `paths` are the files that the run's fixes are known to touch.
  BaseTree(const RepoState& state, Host& host, Layer layer, Destination destination, Strings paths);

  const RepoState& state() const { return state_; }
  Layer layer() const { return layer_; }
  Destination destination() const { return destination_; }

  FileText text(const std::string& path);
  /// Returns the file's text in the index, or its working text.
  FileText text_in(Layer layer, const std::string& path);
  Mode mode(const std::string& path) const;
  bool has_directory(const std::string& path) const;
  /// Returns why no fix may write to `path`, if there is a reason.
  std::optional<Refusal> obstacle(const std::string& path);
  /// Returns this tree with the results of `pending` on top.
  Snapshot snapshot(Patch pending);

  /// Takes in a patch that has been published. `next` is the state after that, or empty in a preview.
  void advance(const Patch& published, const std::optional<RepoState>& next);
  /// Reads the repository again, after someone else has changed it.
  void reload();

private:
  FileText read_working_text(const std::string& path);
  void move_to(const RepoState& state);
  /// Returns whether a published fix becomes part of the base's own layer. A fix of HEAD without a commit does not.
  bool receives_fixes() const { return destination_ == destination_for(layer_); }
  /// Returns how the base's layer differed from HEAD when this was first called.
  const Snapshot& uncommitted_work();

  RepoState state_;
  Host& host_;
  Layer layer_;
  Destination destination_;
  Strings paths_;
  IgnoredFiles ignored_files_;
  std::optional<Snapshot> uncommitted_work_;
  std::optional<DeferredWrites> deferred_writes_;
  std::unordered_map<std::string, FileText> working_texts_;  ///< Asking an editor for a buffer takes a round trip.
  ObjectId start_;                                           ///< HEAD as it was before this run's commits.
  Patch published_;                                          ///< What this run has published on top of `start_`.
};

}  // namespace fixwright
