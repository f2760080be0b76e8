#pragma once

#include <string>
#include <unordered_map>

#include "core/locate/baseline/position_evidence.hpp"
#include "core/locate/path_resolver.hpp"
#include "core/reports/report.hpp"
#include "core/state/stored_baselines.hpp"

namespace fixwright {

/// Which text a report saw of one file.
struct Baseline {
  FileText text;                       ///< The best guess, if there is a `uncertainty`.
  std::optional<Refusal> uncertainty;  ///< Why positions cannot be trusted.

  /// Beside our snapshot, the text that the report saw if it was written anew with the very same bytes.
  FileText alternative;
  /// What there is to say for `text`, in rising order of how easily the report's own positions overturn it.
  enum class Basis : std::uint8_t { verified, user_given, assumed } basis = Basis::verified;
  /// With a doubt, those of the file's texts that the report rules out.
  std::vector<Text> contradicted;

  bool certain() const { return !uncertainty; }
};

/// One of a report's files, while its baseline is being established.
struct SeenFile {
  const ReportedFile& file;
  const ResolvedPath& resolved;
  const PositionEvidence& evidence;
  Baseline baseline;
  std::optional<IndexedText> indexed;  ///< The baseline's text.
};

/// Establishes the baselines of one report, and remembers them for later runs.
class Baselines {
public:
  /// `base` is the user's word for it: a revision, "worktree" or nothing. Throws for an unknown revision.
  Baselines(const RepoState& state, const ReportInfo& report, std::string base);

  /// For all files at once, since each says something of the others' age.
  void establish(std::vector<SeenFile>& files);
  bool has_snapshot(const std::string& path) const { return stored_.contains(path); }
  /// Whether the file at `path` was removed after the report was written, and `namesake` is not that file moved.
  bool was_removed(const std::string& path, const std::string& namesake);
  void save() const;

private:
  Baseline find(const ReportedFile& file, const ResolvedPath& resolved);
  void guess_text(SeenFile& seen);
  void remember(const SeenFile& seen);
  Baseline by_hash(const ReportedFile& file, const std::string& path, const FileText& snapshot);
  Baseline by_time(const ResolvedPath& resolved);
  /// What the path held before a commit that is no older than the report.
  std::optional<ObjectId> replaced_since_report(const std::string& path);
  bool is_older_than_report(const std::string& path, const Text& text);
  Baseline by_snapshot(const ResolvedPath& resolved, const Text& snapshot);
  FileText snapshot_of(const std::string& path);
  bool has_fixes_on(const std::string& path, const Text& text);
  const std::optional<ObjectId>& commit_named(const std::string& revision);

  const RepoState& state_;
  const ReportInfo& report_;
  std::string base_;
  /// The commit that last changed the report, if it is tracked: a checkout gives it a new time.
  ObjectId report_commit_;
  StoredBaselines stored_;
  StoredBaselines fresh_;
  std::unordered_map<std::string, std::optional<ObjectId>> commits_;
};

}  // namespace fixwright
