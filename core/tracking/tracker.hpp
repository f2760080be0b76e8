#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <unordered_map>

#include "core/model/destination.hpp"
#include "core/tracking/alignment.hpp"

namespace fixwright {

/// A fix that an earlier run recorded in the ledger.
struct RecordedFix {
  enum class State : std::uint8_t {
    committed,    ///< HEAD descends from the fix's commit, and `git revert` has not reverted it.
    uncommitted,  ///< The fix was applied without a commit.
    unknown,      ///< The fix's commit was reset, rebased, squashed or reverted, so only the text can show the fix.
    undone,       ///< The ledger has an undo of the fix.
  };

  FileFix fix;
  State state;
};

/// Supplies the fixes that were written for the same file and baseline as a given fix.
class RelatedFixes {
public:
  virtual ~RelatedFixes() = default;

  /// Returns the fixes of earlier runs, newest first.
  virtual std::vector<RecordedFix> recorded(const FileFix& fix) = 0;
  /// Returns the fixes that the reports offer. Someone else may have applied some of them.
  virtual FileFixes offered(const FileFix& fix) = 0;
};

/// Places fixes in later texts of their files. A fix always stays in the coordinates of its baseline, which is the
/// text that its report saw.
///
/// The tracker caches one `Alignment` for each file, baseline and layer. A run notes each fix that it applies, so the
/// cached alignment can advance to the next text without a diff:
///
///     const auto first = tracker.place(fix_a, text, Layer::head);    // fits
///     const auto next = first.change.apply();
///     tracker.note(fix_a);
///     tracker.place(fix_a, next, Layer::head);                       // present
///     tracker.place(fix_b, next, Layer::head);                       // fits, or conflicts if it overlaps fix_a
///     tracker.forget_notes_from(0);                                  // The run has dropped fix_a.
class Tracker {
public:
  explicit Tracker(RelatedFixes& related) : related_(related) {}

  /// `target` is the file's text in `layer`, or empty if the file does not exist there.
  Placement place(const FileFix& fix, const FileText& target, Layer layer);
  /// Returns the change that undoes `fix` in `target`, or nothing if the fix's result is not there intact.
  std::optional<FileChange> withdraw(const FileFix& fix, const FileText& target, Layer layer);

  /// Notes that the current run has applied `fix`, which must stay alive until the note is forgotten.
  void note(const FileFix& fix);
  /// Notes that the current run has undone `fix`.
  void note_undone(const FileFix& fix);
  bool has_noted_undo(const FileFix& fix);
  std::size_t note_count() const { return notes_.size(); }
  /// Forgets all notes but the first `count`.
  void forget_notes_from(std::size_t count);

private:
  struct CachedAlignment {
    std::optional<Alignment> alignment;
    std::size_t notes_seen = 0;  ///< How many of `FixHistory::noted` the alignment accounts for.
    std::size_t undos_seen = 0;  ///< How many of `FixHistory::undone` the alignment accounts for.
  };
  /// All that is known about the fixes that were written for one baseline of one file.
  struct FixHistory {
    std::vector<RecordedFix> recorded;
    FileFixes noted;
    std::vector<std::uint64_t> undone;  ///< The digests of the fixes that the current run has undone.
    std::array<CachedAlignment, 3> layers;

    /// Groups the fixes by how likely `layer` is to have them: applied, uncertain, undone.
    std::array<FileFixes, 3> by_likelihood(Layer layer) const;
  };
  struct Note {
    FixHistory* history;
    bool is_undo = false;
  };

  struct LastLookUp {
    std::string_view path;
    std::string_view baseline_id;
    FixHistory* history;
  };

  FixHistory& history_of(const FileFix& fix);
  Alignment& align(const FileFix& fix, const Text& target, Layer layer);

  RelatedFixes& related_;
  /// The keys are a path, and then the id of a baseline.
  std::unordered_map<std::string, std::map<std::string, FixHistory>> histories_;
  std::optional<LastLookUp> last_;
  std::vector<Note> notes_;
};

}  // namespace fixwright
