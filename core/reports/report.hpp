#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/unicode.hpp"
#include "core/config/policy.hpp"
#include "core/model/finding.hpp"
#include "core/reports/region.hpp"

// A report as it was read: paths and positions are still the report's own.
namespace fixwright {

/// An index into `Report::files`.
using FileNumber = std::uint32_t;

struct ReportedFile {
  std::string path;
  // What the report holds of the text that it saw.
  FileText source;
  std::string sha256;
  std::string sha1;
  std::string revision;
  std::string blob;  ///< The start of its git blob id.
};

/// A hunk of a patch, by the line that its header names and the text that it replaces.
struct Landmark {
  std::uint32_t line = 0;
  std::string old;
};

struct ReportedEdit {
  enum class Kind : std::uint8_t {
    positional,  ///< Replaces `region`. `old`, if any, is a snippet that tells whether the text is the right one.
    quoted,      ///< Replaces `old`, which occurs once or starts on the region's line.
    hunk,        ///< The same for whole lines, some of which are only context.
    create,
    remove,
  };
  Kind kind = Kind::positional;
  FileNumber file = 0;
  Region region;
  std::string text;
  std::string old;
  /// Orders insertions at one point ahead of the report's own order.
  int precedence = 0;
  std::optional<bool> executable;
  /// In a positional edit, `text` repeats the rest of the region's lines. A quoted one replaces each such word in them.
  bool whole_lines = false;
  /// In a positional edit, a newline in `text` stands for the file's own line ending.
  bool own_line_ends = false;
  /// The hunks above and below a bare insertion. It moves as far as they have.
  std::vector<Landmark> landmarks;
  /// For a hunk that a tool wrote: where `old` is found with its line ends, `text` keeps its own.
  bool verbatim = false;
};

struct ReportedOption : OptionInfo {
  std::vector<ReportedEdit> edits;
  /// Why the edits must not be taken literally.
  std::string unsupported_reason;
  Code unsupported_code = Code::unsupported;
};

struct ReportedPlace {
  FileNumber file = 0;
  Region region;
  std::string snippet;
  std::string note;
};

struct ReportedFinding : FindingInfo {
  std::vector<ReportedPlace> places;  ///< The first is the primary one.
  std::vector<ReportedPlace> related;
  std::vector<ReportedOption> options;
  /// Whatever else tells it from a finding with the same words and places.
  std::uint64_t distinction = 0;
};

/// How a report asks to be fixed. It counts only when the user names that report.
struct ReportOptions {
  bool automatic = false;
  std::optional<Policy> policy;
  std::optional<CommitStrategy> commit_strategy;
  std::optional<std::size_t> max_parallel;
  bool import_conflicts = false;
};

struct Evaluation {
  std::string feature;
  std::int64_t attempt = 0;
  std::string contract;  ///< These two are from the top of the work tree, and empty if not found.
  std::string progress;
};

/// What is known of a report besides its findings.
struct ReportInfo {
  std::string name;  ///< For messages.
  std::string path;  ///< Absolute; empty for standard input.
  std::string digest;
  std::int64_t written_ns = 0;
  bool named = false;    ///< By the user, and not discovered.
  std::string source;    ///< Set for a source's scan, which has no file that the user knows.
  int pull_request = 0;  ///< Set for a pull request's threads, which have no file either.
  ReportOptions requested;
  std::optional<Evaluation> evaluation;
  std::string review_run;  ///< A team review's directory.
  std::string review_scope = "all";
  Strings joined_files;  ///< Other files that were read for it.
  Strings failures;      ///< What it says of a run that failed. Findings may then be missing.

  /// The same, in words that are equal for each copy of the tree. The tool ran in the one at `top`.
  Strings failures_in(const std::string& top) const {
    Strings plain;
    for (const auto& failure : failures) plain.push_back(one_line(replace_all(failure, top, "")));
    return plain;
  }
};

struct Report : ReportInfo {
  std::vector<ReportedFile> files;
  std::vector<ReportedFinding> findings;
  std::size_t hidden = 0;
  bool lacks_results = false;  ///< It has no list of findings, not even an empty one.
};

}  // namespace fixwright
