#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/data/saved_text.hpp"
#include "core/reports/report.hpp"
#include "core/system/file_index.hpp"

namespace fixwright {

/// The report has exceeded its text budget. Unlike other errors in an entry, this one fails the whole report.
class OverLimit : public Error {
public:
  using Error::Error;
};

using ReadEdits = std::function<std::vector<ReportedEdit>()>;

/// Collects the findings of one report. Every reader writes through this class, which numbers the files, sanitizes
/// text for display, turns a bad entry into a warning, and limits how much memory the report can use.
///
///     builder.each(root["problems"].items(), [&](Node problem) {
///       ReportedFinding finding;
///       finding.tool = "mylint";
///       finding.rule = problem["code"].text();
///       const auto file = builder.file(problem["path"].view());  // Throws if the path is missing.
///       finding.places.push_back({file, Region::of_lines({}, problem["line"], problem["column"], {}, {})});
///       builder.add(std::move(finding), problem["message"].view());
///     });
///
/// If the second of three problems has no path, the report gets two findings, and the user gets the warning
/// "entry 2 is left out: it names no file".
///
/// A report can state a long text once and refer to it from every finding, and each finding then gets a copy. So that
/// a small report cannot exhaust memory, two budgets grow with the size of the input. Exceeding the text budget
/// (`charge_budget`) fails the report. Exceeding the repeat budget (`may_repeat`) only shortens optional text.
class ReportBuilder {
public:
  ReportBuilder(
      Report& report, std::string root, Warn warn, std::function<Strings()> list_files = [] { return Strings(); })
      : report_(report), root_(std::move(root)), warn_(std::move(warn)), repository_(std::move(list_files)) {}

  Report& report() { return report_; }
  /// Returns the repository root.
  const std::string& root() const { return root_; }
  FileIndex& repository() { return repository_; }

  /// Says in which directories the relative paths that follow may start. A path that fits in several is unresolved.
  void set_directories(Strings directories);
  /// Returns the path's index in `Report::files`, and adds the path if it is new. Throws if the path is empty.
  FileNumber file(std::string_view path);
  /// Like `file`, but for the version of the file with this git blob id, which may be empty. The patches in one report
  /// may refer to different versions of a file, and each version gets its own number.
  FileNumber file_with_blob(std::string_view path, const std::string& blob);
  /// Returns the documentation that all findings of the rule share. `make` is called only once for each rule.
  std::shared_ptr<const RuleInfo> rule_info(const std::string& rule, const std::function<RuleInfo()>& make);
  /// Like `rule_info`, for a rule whose only documentation is a URL.
  std::shared_ptr<const RuleInfo> rule_link(const std::string& rule, std::string_view url);

  /// Calls `read` for each item. If an item is not an object, or `read` throws `Error`, the item is skipped with a
  /// warning.
  void each(const std::vector<Node>& items, const std::function<void(Node)>& read);

  /// Gives the option its edits. If `read` throws, the option becomes unsupported, and a warning calls it `name`.
  void try_edits(ReportedOption& option, std::string_view name, const ReadEdits& read);

  /// Adds the finding. A missing title is taken from the first line of `message`. Each option gets a letter, and the
  /// text is sanitized for display.
  void add(ReportedFinding finding, std::string_view message);
  /// Counts findings that are deliberately skipped, such as suppressed ones.
  void hide(std::size_t count = 1) { report_.hidden += count; }
  /// Returns the error of the first entry that `each` skipped, or an empty string if it skipped none.
  const std::string& first_fault() const { return first_fault_; }

  /// Raises both budgets in proportion to `size`, the number of bytes of input.
  void allow_text_for(std::size_t size);
  /// Sets both budgets in proportion to `size`, without the fixed initial allowance. This is for a builder that reads
  /// one of many pieces of a report.
  void allow_text_for_piece(std::size_t size);
  /// Takes `size` bytes from the text budget. Throws `OverLimit` if the budget is too small.
  void charge_budget(std::size_t size);
  /// Takes one more copy of an optional shared text from the repeat budget. Warns and returns false if the budget is
  /// too small. Short texts are free.
  bool may_repeat(std::size_t size);
  /// Returns a copy of an optional shared text, which is shortened if `may_repeat` refuses it.
  std::string repeated(std::string_view text);

  /// Warns the user about the report. Duplicate warnings are dropped, and the total number is limited.
  void warn(const std::string& problem);

  /// Records a tool's message that its run failed, and warns of it.
  void record_failure(std::string message);

  /// Counts text that looks like a place and was not read. `level` is the level that it seems to have.
  void count_unread(std::string_view text, std::string_view path, std::uint32_t line, std::string_view level);
  bool has_unread() const { return !unread_.empty(); }
  /// Whether any unread text had a file and a line, even before `start_again`.
  bool has_seen_place() const { return has_seen_place_; }
  /// Forgets the findings, failures and unread text so far, so that another reader can start afresh.
  void start_again();
  /// Warns of the unread text, unless a finding has the same place. An error among it counts as a failure of the run.
  void account_for_unread();

  /// Reads a file that accompanies the report. Returns nothing if the file is missing, is inside `.git`, or is in
  /// neither the working tree nor `directory`.
  std::optional<std::string> read_beside(const std::string& path, const std::string& directory = {});

private:
  struct Unread {
    std::string text;
    std::uint64_t place = 0;
    bool is_error = false;
  };

  FileNumber file_as_written(std::string_view path);
  FileNumber file_in_directories(std::string_view path);
  FileNumber file_among(std::string_view path, const Strings& candidates);

  Report& report_;
  std::string root_;
  Warn warn_;
  FileIndex repository_;
  std::vector<Unread> unread_;
  bool has_seen_place_ = false;
  std::unordered_map<std::string, FileNumber> file_numbers_;
  Strings directories_;
  std::map<std::string, FileNumber, std::less<>> files_in_directories_;
  FileNumber last_file_ = 0;  ///< Consecutive findings are usually in the same file.
  std::unordered_map<std::string, std::shared_ptr<const RuleInfo>> rules_;
  Strings warned_;
  std::string first_fault_;
  std::uint64_t text_left_ = std::uint64_t{32} << 20U;
  std::uint64_t repeats_left_ = std::uint64_t{2} << 20U;
};

}  // namespace fixwright
