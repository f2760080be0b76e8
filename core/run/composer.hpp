#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_set>

#include "core/locate/tracker.hpp"
#include "core/run/workbench.hpp"
#include "core/text/edit_set.hpp"

namespace fixwright {

/// Makes one candidate from fixes. Each is rebased onto HEAD, and from there onto the index and the working text.
/// `stale`, `conflict` and `overlaps-your-changes` are the one refusal of a rebase at those three places.
class Composer {
public:
  /// If not `committing`, the index is left alone.
  Composer(Project& project, Workbench& bench, Tracker& tracker, bool committing)
      : project_(project), bench_(bench), tracker_(tracker), committing_(committing) {}

  /// Takes the whole fix, or with a refusal none of it.
  std::optional<Refusal> add(const Fix& fix);
  Candidate finish() const;

private:
  /// One of a file's three texts, with the edits gathered for it.
  struct Draft {
    explicit Draft(FileText text) : before(std::move(text)), edits(before.value_or(Text())), exists(before) {}
    FileChange result() const;

    FileText before;
    EditSet edits;
    bool exists;
    std::optional<Change> from_head;  ///< The user's own changes.
  };
  struct File {
    Draft head;
    std::optional<Draft> index;
    std::optional<Draft> working;
    std::optional<bool> executable;
    std::unordered_set<std::uint64_t> fixes;
  };
  struct Step {
    Draft* draft;
    Change change;
    Action action;
  };

  Result<File*> open(const std::string& path);
  bool has_files_below(const std::string& path) const;
  /// Adds the part's steps, and tells whether there is anything left to do for it.
  Result<bool> plan(const FileFix& part, File& file, std::vector<Step>& steps);
  Refusal misfit(const FileFix& part, const File& file, Placement::Kind kind);
  /// Empty if it overlaps the user's changes; an empty change if the layer has the result already.
  std::optional<Change> carry(const FileFix& part, const Change& on_head, const Draft& head, Draft& layer, Layer which);

  Project& project_;
  Workbench& bench_;
  Tracker& tracker_;
  bool committing_;
  std::map<std::string, File> files_;
};

}  // namespace fixwright
