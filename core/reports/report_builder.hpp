#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/data/saved_text.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// Sinks the whole report, and not only the entry at which it is met.
class OverLimit : public Error {
public:
  using Error::Error;
};

/// One report being read: what every format's reader writes to.
class ReportBuilder {
public:
  ReportBuilder(Report& report, std::string root, Warn warn)
      : report_(report), root_(std::move(root)), warn_(std::move(warn)) {}

  Report& report() { return report_; }
  /// The top of the work tree.
  const std::string& root() const { return root_; }

  FileNumber file(std::string_view path);
  /// The same in the version that `blob` names, if it is not empty. Patches of one report may name several.
  FileNumber file_with_blob(std::string_view path, const std::string& blob);
  /// One for each rule; `make` is called only the first time.
  std::shared_ptr<const RuleInfo> rule_info(const std::string& rule, const std::function<RuleInfo()>& make);
  std::shared_ptr<const RuleInfo> rule_link(const std::string& rule, std::string_view url);

  /// Calls `read` for each item. One that throws `Error` gives a warning, and the others go on.
  void each(const std::vector<Node>& items, const std::function<void(Node)>& read);

  /// Takes the title from the message's first line. Letters the options, and makes all text safe to show.
  void add(ReportedFinding finding, std::string_view message);
  void hide(std::size_t count = 1) { report_.hidden += count; }
  /// Why the first entry that was left out was; empty if none has been.
  const std::string& first_fault() const { return first_fault_; }

  /// Findings may share a text, and each gets a copy. So their text is bounded by the size of what is read.
  void allow_text_for(std::size_t size);
  /// The same with no allowance beyond the size, for one of a report's many pieces.
  void allow_text_for_piece(std::size_t size);
  /// Counts text that is kept. Throws `OverLimit`.
  void charge_budget(std::size_t size);
  /// Whether a shared text that a finding can do without may be copied once more. Warns if not.
  bool may_repeat(std::size_t size);
  /// A shared text, or only its start once `may_repeat` says no.
  std::string repeated(std::string_view text);

  /// Says each thing once, and only so many.
  void warn(const std::string& problem);

  /// A file that belongs with the report. Empty if it is missing, or outside `directory` and the work tree.
  std::optional<std::string> read_beside(const std::string& path, const std::string& directory = {});

private:
  Report& report_;
  std::string root_;
  Warn warn_;
  std::unordered_map<std::string, FileNumber> file_numbers_;
  FileNumber last_file_ = 0;
  std::unordered_map<std::string, std::shared_ptr<const RuleInfo>> rules_;
  Strings warned_;
  std::string first_fault_;
  std::uint64_t text_left_ = std::uint64_t{32} << 20U;
  std::uint64_t repeats_left_ = std::uint64_t{2} << 20U;
};

/// A report format. To add one, write its file and list it in formats.cpp.
struct Format {
  /// Given a whole document, or one item of a top-level array.
  bool (*recognises)(Node value);
  void (*read)(Node value, ReportBuilder& builder);
  /// If set, called once when the whole report has been read.
  void (*finish)(ReportBuilder& builder) = nullptr;
};

extern const Format sarif_format, ruff_format, eslint_format, clang_tidy_format, rustc_format, shellcheck_format,
    gcc_format, rdjson_format, evaluation_format, manifest_format, findings_format, single_finding_format;

/// Null if no format recognises the value.
const Format* format_of(Node value);

/// What an edit puts in. Throws if that is missing, since taking it for empty would delete code.
std::string new_text(Node value);

/// Adds the option. If its edits all replace one and the same stretch, each becomes a manual option of its own.
void add_alternatives(ReportedOption option, ReportedFinding& finding);

/// A tool's level, by which `info` is low and not below it.
Severity tool_severity(std::string_view level, Severity fallback = Severity::medium);

}  // namespace fixwright
