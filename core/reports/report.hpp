#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/optional_text.hpp"
#include "core/base/unicode.hpp"
#include "core/config/policy.hpp"
#include "core/model/finding.hpp"
#include "core/text/region.hpp"

// A report as its reader returns it. Paths and positions are still as the tool wrote them, and core/locate resolves
// them against the repository.
namespace fixwright {

/// An index into `Report::files`.
using FileNumber = std::uint32_t;

struct ReportedFile {
  std::string path;
  // These fields are evidence of which version of the file the tool saw. Any of them may be empty.
  FileText source;
  std::string sha256;
  std::string sha1;
  std::string revision;
  std::string blob;  ///< The git blob id, which may be abbreviated.
  /// If a log leaves it open in which directory `path` starts, these are the files that it may mean.
  Strings candidates;
};

/// A hunk next to an insertion that has no context lines. Finding the hunk's text in a file shows how far the insertion
/// has moved.
struct AnchorHunk {
  std::uint32_t line = 0;  ///< The line that the hunk's header names.
  std::string old;
};

struct ReportedEdit {
  enum class Kind : std::uint8_t {
    /// Replaces `region`. If `old` is set, it is a snippet for checking that the file is the right version.
    positional,
    quoted,  ///< Replaces `old`, which occurs once or starts on the region's line.
    hunk,    ///< Like `quoted`, but `old` is whole lines, some of which are only context.
    create,
    remove,
  };
  Kind kind = Kind::positional;
  FileNumber file = 0;
  Region region;
  std::string text;
  std::string old;
  /// Insertions at the same position are sorted by this value first, and then by their order in the report.
  int precedence = 0;
  std::optional<bool> executable;
  /// The meaning of this flag depends on `kind`, and the other kinds ignore it:
  /// - `positional`: `text` is the region's lines in full, as they are after the fix. So an edit of `b` in `a b c` has
  ///   the text `a B c`, and still replaces only `b`.
  /// - `quoted`: `old` is replaced wherever it is a whole word in the region's line. codespell's fixes need this.
  bool whole_lines = false;
  /// For a positional edit, each newline in `text` is converted to the file's line ending.
  bool own_line_ends = false;
  /// For an insertion with no context lines, these are the nearest hunks above and below it. The insertion moves by as
  /// many lines as they have moved.
  std::vector<AnchorHunk> anchor_hunks;
  /// This is set for a hunk that a tool generated. If `old` matches the file with its line endings unchanged, the line
  /// endings in `text` are not converted either.
  bool verbatim = false;
};

struct ReportedOption : OptionInfo {
  std::vector<ReportedEdit> edits;
  /// If this is not empty, the edits must not be applied, and the text tells the user why.
  std::string unsupported_reason;
  Code unsupported_code = Code::unsupported;
};

struct ReportedPlace {
  FileNumber file = 0;
  Region region;
  OptionalText snippet;
  OptionalText note;
};

struct ReportedFinding : FindingInfo {
  std::vector<ReportedPlace> places;  ///< The first place is the primary location.
  std::vector<ReportedPlace> related;
  std::vector<ReportedOption> options;
  /// A hash of any other data that distinguishes this finding from one with the same message and places.
  std::uint64_t distinction = 0;
};

/// Settings for the run that the report itself requests. Except for `import_conflicts`, they are read only from a
/// report that the user named.
struct ReportOptions {
  bool automatic = false;
  std::optional<Policy> policy;
  std::optional<CommitStrategy> commit_strategy;
  std::optional<std::size_t> max_parallel;
  bool import_conflicts = false;
};

/// The feature and the attempt that an evaluator's report is about.
struct Evaluation {
  std::string feature;
  std::int64_t attempt = 0;
  /// The paths of the feature's contract and progress file, relative to the repository root. Each is empty if the file
  /// was not found.
  std::string contract;
  std::string progress;
};

/// What is known of a report besides its findings.
struct ReportInfo {
  std::string name;  ///< The name to use in messages.
  std::string path;  ///< The absolute path, or empty for standard input.
  std::string digest;
  std::int64_t written_ns = 0;
  bool named = false;  ///< The user named this report, as opposed to our discovering it.
  /// For a scan, this is the source's name. A scan has no file that the user knows of.
  std::string source;
  std::string cwd;              ///< For a scan, the directory below the root in which the command was started.
  Strings entered_directories;  ///< For a scan, the directories that the command changes to. Paths may start there.
  /// For review threads, this is the pull request's number. Threads have no file either.
  int pull_request = 0;
  ReportOptions requested;
  std::optional<Evaluation> evaluation;
  std::string review_run;  ///< A team review's directory.
  std::string review_scope = "all";
  Strings joined_files;  ///< Other files that the reader loaded along with the report.
  /// The tool's messages about a run that failed. If there are any, findings may be missing.
  Strings failures;
  /// The ids of the texts that the report saw with uncommitted changes. They are known once the report is located.
  std::set<std::string> uncommitted_texts;
  Strings uncommitted_files;  ///< For a scan, the files that differed from HEAD at the time.

  /// Returns `failures` without mentions of `root`, the directory in which the tool ran, so that failures from
  /// different checkouts can be compared.
  Strings failures_in(const std::string& root) const {
    Strings plain;
    for (const auto& failure : failures) plain.push_back(one_line(replace_all(failure, root, "")));
    return plain;
  }
};

struct Report : ReportInfo {
  std::vector<ReportedFile> files;
  BlockList<ReportedFinding> findings;
  std::size_t hidden = 0;      ///< The number of findings that were skipped, such as suppressed ones.
  bool lacks_results = false;  ///< The report has no list of findings, not even an empty one.
};

}  // namespace fixwright
