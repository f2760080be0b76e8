#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_set>

#include "core/model/refusal.hpp"
#include "core/publish/changeset.hpp"
#include "core/run/stack/python_blocks.hpp"
#include "core/run/stack/user_changes.hpp"
#include "core/text/edit_set.hpp"
#include "core/tracking/tracker.hpp"

namespace fixwright {

/// The texts that fixes are composed on.
class BaseTexts {
public:
  virtual ~BaseTexts() = default;

  virtual FileText head(const std::string& path) = 0;
  /// Empty where the layer follows HEAD, and else its own text.
  virtual std::optional<FileText> own(Layer layer, const std::string& path) = 0;
  /// Why no fix may write to `path`.
  virtual std::optional<Refusal> obstacle(const std::string& path) = 0;
  virtual bool has_directory(const std::string& path) = 0;

  UserChanges& user_changes() { return user_changes_; }

private:
  UserChanges user_changes_;
};

bool has_files_below(const auto& by_path, const std::string& directory) {
  const auto next = by_path.lower_bound(directory + '/');
  return next != by_path.end() && next->first.starts_with(directory + '/');
}

/// Makes one changeset from fixes. Each is rebased onto HEAD, and from there onto the index and the working text.
/// `stale`, `conflict` and `overlaps-your-changes` are the one refusal of a rebase at those three places.
class Composer {
public:
  /// If not `committing`, the index is left alone.
  Composer(BaseTexts& base, Tracker& tracker, bool committing)
      : base_(base), tracker_(tracker), committing_(committing) {}

  /// Takes the whole fix, or with a refusal none of it. `tool` is the one that wrote its edits, if any did.
  std::optional<Refusal> add(const Fix& fix, std::string_view tool = {});
  Changeset finish() const;

private:
  /// One of a file's three texts, with the edits gathered for it.
  struct Draft {
    explicit Draft(FileText text) : before(std::move(text)), edits(before.value_or(Text())), exists(before) {}
    FileChange result() const;

    FileText before;
    EditSet edits;
    bool exists;
    std::optional<Change> from_head;  ///< The user's own changes.
    PythonBlocks blocks;
  };
  struct File {
    Draft head;
    std::optional<Draft> index;
    std::optional<Draft> working;
    std::optional<bool> executable;
    std::unordered_set<std::uint64_t> fixes;
  };
  struct BeforeAfter {
    Draft* draft;
    Change change;
    Action action;
  };

  std::optional<Refusal> take(const Fix& fix, std::string_view tool);
  Result<File*> open(const std::string& path);

  /// Adds the part's steps, and tells whether there is anything left to do for it.
  Result<bool> plan(const FileFix& part, File& file, std::vector<BeforeAfter>& steps);
  Refusal misfit(const FileFix& part, const File& file, Placement::Kind kind);
  /// Empty if it overlaps the user's changes; an empty change if the layer has the result already.
  std::optional<Change> carry(const FileFix& part, const Change& on_head, const Draft& head, Draft& layer, Layer which);

  BaseTexts& base_;
  Tracker& tracker_;
  bool committing_;
  std::map<std::string, File> files_;
};

}  // namespace fixwright
