#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <unordered_map>

#include "core/tracking/alignment.hpp"

namespace fixwright {

/// The three texts that a file has at once.
enum class Layer : std::uint8_t { head, index, working };

/// A fix that an earlier run made.
struct RecordedFix {
  enum class State : std::uint8_t { committed, uncommitted, unknown, undone };

  FileFix fix;
  State state;
};

/// What is known of the other fixes that were written for the same text as `fix`.
class RelatedFixes {
public:
  virtual ~RelatedFixes() = default;

  /// Newest first.
  virtual std::vector<RecordedFix> recorded(const FileFix& fix) = 0;
  /// Those of the reports, which someone else may have applied.
  virtual FileFixes offered(const FileFix& fix) = 0;
};

/// Follows fixes from their baselines into later texts.
class Tracker {
public:
  explicit Tracker(RelatedFixes& related) : related_(related) {}

  Placement place(const FileFix& fix, const FileText& target, Layer layer);
  /// What takes a fix back out of `target`; empty if its text has changed since.
  std::optional<FileChange> withdraw(const FileFix& fix, const FileText& target);

  /// For the fixes and undos of the run in progress. `fix` must live until it is forgotten.
  void note(const FileFix& fix);
  void note_undone(const FileFix& fix);
  std::size_t note_count() const { return notes_.size(); }
  void forget_notes_from(std::size_t count);

private:
  struct Followed {
    std::optional<Alignment> alignment;
    std::size_t notes_seen = 0;
    std::size_t undos_seen = 0;
  };
  /// All that is known of the fixes written for one text of one file.
  struct FixHistory {
    std::vector<RecordedFix> recorded;
    FileFixes noted;
    std::vector<std::uint64_t> undone;  ///< By fingerprint.
    std::array<Followed, 3> layers;
  };
  struct Note {
    FixHistory* history;
    bool is_undo = false;
  };

  FixHistory& history_of(const FileFix& fix);
  Alignment& align(const FileFix& fix, const Text& target, Layer layer);

  RelatedFixes& related_;
  std::unordered_map<std::string, std::map<std::string, FixHistory>> histories_;  ///< By path and baseline.
  std::vector<Note> notes_;
};

}  // namespace fixwright
