#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/locate/baseline/baselines.hpp"
#include "core/locate/edit_binding.hpp"
#include "core/locate/moved_files.hpp"

namespace fixwright {

/// Locates the findings of one report. It turns paths into files of the work tree, and positions into byte ranges of
/// each file's baseline, which is the text that the report saw. For example:
///
///     The report says     in /ci/app/src/a.py, delete from line 2, column 1, to line 3, column 1
///     `PathResolver`      the file is src/a.py
///     `Baselines`         the report saw "import os\nimport re\n", although the file may have changed since
///     The result          a `FileFix` that deletes bytes 10 to 20 of that text
///
/// Moving that fix to the current text is left to `Tracker`. If the baseline is uncertain, an edit is accepted only in
/// a text in which the report's snippets or the edit's quoted text are found. An option whose edits cannot be located
/// gets a `problem`, and its finding is kept.
class ReportLocator {
public:
  /// Resolves the report's paths and establishes its baselines. `base` is as for `Baselines`.
  ReportLocator(const RepoState& state, const Report& report, PathResolver& paths, const std::string& base);

  /// Moves from each of `findings`, and passes the located finding to `take` with its index. A located finding has no
  /// key yet, and no id unless the report gave one. `take` may be called on several threads at once.
  void locate_all(const std::vector<ReportedFinding*>& findings, const std::function<void(std::size_t, Finding)>& take);
  /// Returns the file's resolved path, or the path as written if it could not be resolved.
  const std::string& path_of(FileNumber file) const;
  /// Like `path_of`, but a file that has been moved since the report keeps its old path.
  const std::string& reported_path_of(FileNumber file) const;
  const Baselines& baselines() const { return baselines_; }

private:
  struct File {
    ResolvedPath resolved;
    std::string written_path;                   ///< The path as written. A relative path starts at the repository root.
    InternedString shown_path;                  ///< See `path_of`.
    std::shared_ptr<const FindingFiles> alone;  ///< The findings that are about this file alone share this.
    std::optional<Baseline> baseline;
    /// The texts in which edits are tried. The baseline is first. The working file and HEAD's version are added when
    /// an edit does not fit the baseline.
    std::deque<IndexedText> texts;
    bool has_current_texts = false;
    std::optional<IndexedText> alternative;  ///< `Baseline::alternative`, indexed when it is first needed.
    std::optional<Change> to_alternative;    ///< The diff from the baseline to `alternative`.
  };
  /// The edits that one option makes in one file.
  using Edits = std::vector<const ReportedEdit*>;

  /// Keeps a path from resolving to a similar one when the file that the report meant has been removed.
  ResolvedPath account_for_removal(ResolvedPath resolved);
  /// Follows a missing file to where it has been moved, unless the report's own fixes create or delete it.
  ResolvedPath follow_move(FileNumber file, ResolvedPath resolved);
  void establish_baselines();
  void add_current_texts(File& file);

  Finding locate(ReportedFinding reported);
  /// `options` are the located options of `reported`.
  std::shared_ptr<const FindingFiles> files_of(const ReportedFinding& reported,
                                               const std::vector<Option>& options) const;
  Place place_of(const ReportedPlace& reported);
  /// Returns the place of the first edit of `fix`, which was made from edits in the report's file `file`.
  Place place_of_first_edit(const FileFix& fix, FileNumber file);
  std::vector<Edits> edits_by_file(const ReportedOption& option) const;
  Result<Fix> fix_of(const ReportedOption& option, const ReportedFinding& finding);
  Result<FileFix> file_fix_of(const Edits& edits, const ReportedFinding& finding);
  /// Binds edits of an existing file to the first of its `texts` that they fit.
  Result<FileFix> bind_to_first_fitting_text(File& file, const Edits& edits, const ReportedFinding& finding);
  /// A copy of an old report cannot be distinguished from a new report with the same bytes. Returns whether that
  /// matters for `fix`, because the two would edit different places.
  bool alternative_disagrees(File& file, const Edits& edits, const FileFix& fix);
  /// Without `trust_lines`, the line numbers of quoted edits are ignored, because they may refer to another text.
  Result<FileFix> bind_all(IndexedText& text, const std::string& path, const Edits& edits, bool trust_lines,
                           bool& ambiguous);
  /// Returns the rank that orders an insertion among others at the same offset. Any other replacement has rank 0.
  std::int64_t rank_of(const std::string& path, const ReportedEdit& edit, const Replacement& part);

  const RepoState& state_;
  const Report& report_;
  Baselines baselines_;
  MovedFiles moved_files_{state_};
  std::vector<File> files_;  ///< There is one for each of `Report::files`.
  /// A report may spell one file's path in several ways. This has, for each of `files_`, the index of the first.
  std::vector<std::size_t> first_spelling_;

  /// The order in which distinct insertions first appear in the report. The ledger stores these numbers.
  std::map<std::tuple<std::string, std::size_t, int, std::string>, std::int64_t> ranks_;
};

}  // namespace fixwright
