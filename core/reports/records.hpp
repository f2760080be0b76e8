#pragma once

#include <array>
#include <string>

#include "core/reports/report_builder.hpp"

// The general rule for JSON, YAML and XML: an object with a file, a line and a message is a finding.
namespace fixwright {

/// The parts of a finding that an object has under any of the usual keys, itself or in the objects inside it. Both
/// `{"File": "a.c", "line_number": 3}` and `{"location": {"path": "a.c", "start": {"line": 3}}}` have a file and a
/// line.
class Record {
public:
  enum class Part : std::uint8_t { file, line, column, end_line, end_column, rule, level, message, detail, link };

  /// With `files`, a value under any key counts as the file if it names one of them.
  explicit Record(Node object = {}, FileIndex* files = nullptr);

  Node operator[](Part part) const { return parts_.at(static_cast<std::size_t>(part)).value; }
  /// Whether the object says that its issue is fixed, closed or suppressed.
  static bool is_closed(Node object);
  /// Returns the region, given the number that the tool gives to its first column.
  Region region(Counting counting = {}, int first_column = 1) const;
  /// Returns a finding with no place. Its `description` has the message.
  ReportedFinding finding(std::string_view tool, ReportBuilder& builder) const;
  /// Returns the severity of a record with no named level, from a number or from the start of its message.
  Severity implied_severity() const;
  /// Takes the parts that this record lacks from the record around it.
  void inherit(const Record& outer);
  void forget_words();

  std::string path;
  Severity default_severity = Severity::medium;  ///< It comes from `severity_of_key`.

private:
  struct Ranked {
    Node value;
    std::size_t rank = 0;  ///< The lowest rank wins.
  };

  Record(Node object, std::size_t depth) { collect(object, {}, depth, nullptr); }

  void collect(Node object, std::string_view outer_key, std::size_t depth, FileIndex* files);
  void offer(std::string_view key, std::string_view outer_key, Node value, std::size_t depth);
  void find_path(FileIndex* files);

  std::array<Ranked, 10> parts_;
  std::vector<Node> other_texts_;
  Region written_;  ///< The lines in a text such as `a.c:3`.
  std::int64_t numbered_severity_ = 0;
  bool has_protocol_range_ = false;
  bool counts_from_zero_ = false;
  bool is_known_ = false;  ///< The repository has the file `path`.
};

/// Returns the severity that a key such as `errors` or `critical_issues` gives the findings below it.
std::optional<Severity> severity_of_key(std::string_view key);

/// Reads the records at any depth of the values. Returns false if there is neither a finding nor an empty list of them.
bool read_records(const std::vector<Node>& values, ReportBuilder& builder);

/// Like `read_records`, for the lists in an object. Returns whether they had a finding.
bool read_inner_records(Node object, ReportBuilder& builder);

/// Records a failure for each member of the object that lists a tool's own errors, apart from its `findings`.
void record_tool_errors(Node object, Node findings, ReportBuilder& builder);

}  // namespace fixwright
