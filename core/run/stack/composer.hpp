#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <map>
#include <unordered_set>

#include "core/model/refusal.hpp"
#include "core/plan/selection.hpp"
#include "core/publish/changeset.hpp"
#include "core/run/stack/python_blocks.hpp"
#include "core/run/stack/user_changes.hpp"
#include "core/text/edit_set.hpp"
#include "core/tracking/tracker.hpp"

namespace fixwright {

/// The texts that a `Composer` places fixes on.
class BaseTexts {
public:
  virtual ~BaseTexts() = default;

  virtual FileText base_text(const std::string& path) = 0;
  /// Returns the file's text in a later layer if that differs from the base, and otherwise nothing.
  virtual std::optional<FileText> differing_text(Layer layer, const std::string& path) = 0;
  /// Returns why no fix may write to `path`, if there is a reason.
  virtual std::optional<Refusal> obstacle(const std::string& path) = 0;
  virtual bool has_directory(const std::string& path) = 0;

  /// Returns whether `change` would keep a hook manager from restoring the unstaged changes that it has hidden.
  virtual bool blocks_hidden_changes(const std::string& /*path*/, const Change& /*change*/) { return false; }

  /// Returns whether `change` removes a name that a finding of the file is about, and that `unstaged` still uses.
  virtual bool removes_name_in_use(const std::string& /*path*/, const Change& /*change*/, const Change& /*unstaged*/) {
    return false;
  }

  UserChanges& user_changes() { return user_changes_; }

private:
  UserChanges user_changes_;
};

/// Whether a sorted map has a key that is a path below `directory`.
bool has_files_below(const auto& by_path, const std::string& directory) {
  const auto next = by_path.lower_bound(directory + '/');
  return next != by_path.end() && next->first.starts_with(directory + '/');
}

/// Combines fixes into one changeset. Each fix is rebased from the text that its report saw onto the base, and from
/// there onto the index and the working text, where those differ.
///
///     the report saw   a B c          the fix: B -> b
///     HEAD             x a B c        becomes  x a b c
///     working text     x a B c y      becomes  x a b c y, and y stays uncommitted
///
/// A rebase is exact or it refuses. The refusal is `stale` if the base no longer has the fix's text, `conflict` if
/// another fix has changed that text, and `overlaps-your-changes` if the user has changed it in a later layer.
class Composer {
public:
  Composer(BaseTexts& texts, Tracker& tracker, Layer base, Destination destination, const OwnFix* own_fix = nullptr)
      : texts_(texts), tracker_(tracker), base_(base), destination_(destination), own_fix_(own_fix) {}
  Composer(const Composer&) = delete;
  Composer& operator=(const Composer&) = delete;
  ~Composer() = default;

  /// Adds the whole fix, or returns a refusal and adds none of it. `tool` is the tool that wrote its edits, if any did.
  std::optional<Refusal> add(const Fix& fix, std::string_view tool = {});

  Changeset finish() const;

private:
  /// One layer of a file, with the edits that have been gathered for it.
  struct Draft {
    Draft(Layer which, FileText text)
        : layer(which), before(std::move(text)), edits(before.value_or(Text())), exists(before) {}
    FileChange result() const;

    Layer layer;
    FileText before;
    EditSet edits;
    bool exists;
    std::optional<Change> user_changes;  ///< From the base to `before`. They are worked out when first needed.
    PythonBlocks blocks;
  };
  struct File {
    Draft base;
    std::vector<Draft> later_layers;  ///< Only the layers whose text differs from the base.
    std::optional<bool> executable;
    boost::unordered_flat_set<std::uint64_t> fix_digests;
  };
  /// An edit that has been found to fit. It is made only when all other edits of its fix fit too.
  struct PlannedEdit {
    Draft* draft;
    Change change;
    Action action;
  };
  using PlannedEdits = boost::container::small_vector<PlannedEdit, 2>;

  std::optional<Refusal> try_add(const Fix& fix, std::string_view tool);
  Result<File*> open(const std::string& path);
  std::optional<Refusal> clash_with_directories(const std::string& path);
  /// Works out the fix's edit of each layer of one file, and appends those to `planned`. Returns whether the fix is
  /// still needed, which it is not if the file has its result already.
  Result<bool> fit_into_layers(const FileFix& fix, File& file, PlannedEdits& planned);
  /// Returns where the fix is in the working text, or nothing if that text is the same as the base.
  std::optional<Placement> place_in_working_text(const FileFix& fix, const File& file);
  Refusal explain_misplacement(const FileFix& fix, const File& file, Placement::Kind kind);
  /// Rebases the fix from the base onto a later layer. Returns nothing if it overlaps the user's changes, and an empty
  /// change if that layer has the result already.
  std::optional<Change> rebase_onto(Draft& later, const FileFix& fix, const Change& on_base, const Draft& base);

  bool is_in_own_fix(const std::string& path) const;
  /// Returns whether the index simply gets the committed text of a file in the user's own change. Otherwise it holds
  /// other work, onto which that change is rebased like any fix.
  bool replaces_staged_text(const std::string& path) const;
  /// Adds what a commit of the user's own change does to the layers onto which it is not rebased.
  void add_later_layers_of_own_fix(Changeset& changeset) const;

  BaseTexts& texts_;
  Tracker& tracker_;
  Layer base_;
  Destination destination_;
  const OwnFix* own_fix_;
  std::map<std::string, File> files_;
  /// The entry of `files_` that was opened last, or null. The next fix is usually for the same file.
  std::pair<const std::string, File>* last_file_ = nullptr;
};

}  // namespace fixwright
