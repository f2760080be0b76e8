#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "core/locate/baseline/position_evidence.hpp"
#include "core/locate/path_resolver.hpp"
#include "core/reports/report.hpp"
#include "core/state/stored_baselines.hpp"

namespace fixwright {

/// A *baseline* is the text of one file as a report saw it. The report's lines and columns are meaningful only in that
/// text, and the file may have changed since.
struct Baseline {
  /// How `text` was determined, which decides how easily the report's own positions can overturn it.
  enum class Basis : std::uint8_t {
    /// The report has the text or its hash, or we stored the text when we first read the report. It is not checked.
    verified,
    /// The text was stated but not proved: by the user's base, by a revision in the report, or by our own scan having
    /// just read the file. A contradiction overturns it only if another version of the file fits the report.
    stated,
    /// The file is older than the report, so it is assumed to be what the report saw. Any contradiction overturns
    /// that, and so does a recent commit that fits the report better.
    assumed,
  };

  FileText text;                       ///< With an `uncertainty`, this is only the best guess.
  std::optional<Refusal> uncertainty;  ///< Why the report's positions cannot be trusted in `text`.
  /// Set if `text` is a stored copy, but the report has been written again with the same bytes since. If the tool
  /// really ran again, it saw this text instead.
  FileText alternative;
  Basis basis = Basis::verified;
  /// With an `uncertainty`, these are the versions of the file that the report's positions or snippets rule out.
  std::vector<Text> contradicted;

  bool certain() const { return !uncertainty; }
};

/// One of a report's files, while its baseline is being established.
struct PendingBaseline {
  const ReportedFile& file;
  const ResolvedPath& resolved;
  const PositionEvidence& evidence;
  Baseline baseline;
  std::optional<IndexedText> indexed;  ///< The baseline's text, or an empty text if there is none.
};

/// Establishes the baselines of one report, and stores a copy of each for later runs.
///
/// A file's baseline comes from the first of these that applies: the user's base; the text or a hash in the report; a
/// revision in the report; the stored copy; the working file, if it is older than the report. Then
/// `validate_baselines` checks the result against the report's own positions. For example:
///
///     10:00  A linter writes a report about a.c.
///     10:05  The report is first read. a.c is older than the report, so it is the baseline, and a copy is stored.
///     10:10  The user edits a.c.
///     10:15  The report is read again. The copy is the baseline, so its fixes can still be placed.
///
/// Had the report first been read at 10:15, the baseline would be uncertain until the user named a base.
class Baselines {
public:
  /// `base` is what the user says the report saw: a revision, "worktree", or empty. Throws for an unknown revision.
  Baselines(const RepoState& state, const ReportInfo& report, std::string base);

  /// Fills in each file's `baseline` and `indexed`. It takes all files at once, because a mismatch in one file can show
  /// that the whole report is old.
  void establish(std::vector<PendingBaseline>& files);
  bool has_stored_copy(const std::string& path) const { return stored_.contains(path); }
  /// Whether a commit removed the file at `path` after the report was written, other than by moving it to
  /// `similar_path`.
  bool was_removed(const std::string& path, const std::string& similar_path);
  /// Returns the ids of the baselines that had uncommitted changes when the report was first read.
  const std::set<std::string>& uncommitted_texts() const { return uncommitted_texts_; }
  /// Stores the copies that `establish` has taken.
  void save() const;

private:
  Baseline find(const ReportedFile& file, const ResolvedPath& resolved);
  Baseline by_commit(const ObjectId& commit, const std::string& path);
  Baseline by_hash(const ReportedFile& file, const std::string& path, const FileText& copy);
  Baseline by_stored_copy(const ResolvedPath& resolved, const Text& copy);
  Baseline by_time(const ResolvedPath& resolved);
  /// Gives a baseline without a text the best available guess, and indexes the text.
  void ensure_text(PendingBaseline& pending);
  bool is_uncommitted(const std::string& path, const Text& text) const;
  void remember(const PendingBaseline& pending);

  /// Returns the blob that `path` had before a commit replaced or removed it, if that commit is no older than the
  /// report.
  std::optional<ObjectId> replaced_since_report(const std::string& path);
  bool is_older_than_report(const std::string& path, const Text& text);
  FileText stored_copy_of(const std::string& path);
  /// Whether the ledger has a fix with `text` as its baseline that has not been undone.
  bool has_fixes_on(const std::string& path, const Text& text);
  const std::optional<ObjectId>& commit_named(const std::string& revision);

  const RepoState& state_;
  const ReportInfo& report_;
  std::string base_;
  /// The commit that last changed the report, if the report is tracked and unmodified. The time of such a report is
  /// unreliable, because checking it out sets that time.
  ObjectId report_commit_;
  StoredBaselines stored_;
  StoredBaselines to_store_;
  std::set<std::string> uncommitted_texts_;
  std::unordered_map<std::string, std::optional<ObjectId>> commits_;  ///< The cache of `commit_named`.
};

}  // namespace fixwright
