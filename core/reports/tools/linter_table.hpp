#pragma once

#include <span>
#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// One finding as its linter wrote it.
struct LinterEntry {
  Node item;
  Node owner;            ///< The object that holds its list.
  std::string_view key;  ///< The name of that list.
};

/// Where a linter's JSON or XML keeps the parts of a finding. Each is a path of keys and indexes, such as
/// `labels.0.span`. `|` parts alternatives, `*` is any key, and a leading `^` starts from the entry's owner.
struct LinterRow {
  std::string_view tool;
  /// The paths that tell this format, parted by spaces. `path=text` also says how the value starts.
  std::string_view marks;
  /// Leads through lists to the findings. Empty if the value is itself one.
  std::string_view entries;
  std::string_view file;
  std::string_view line;
  std::string_view column;
  std::string_view end_line;
  std::string_view end_column;
  std::string_view rule;
  std::string_view level;
  std::string_view message;
  std::string_view detail;
  std::string_view link;
  Counting counting;
  int first_line = 1;
  int first_column = 1;
  /// Adds what no path can say, such as fixes. The message is in `description`. False hides the finding.
  bool (*complete)(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& builder) = nullptr;
  /// Leads through lists to what the tool says of work that it could not do.
  std::string_view failures;
  /// It writes a value for each part that it checks, and `{}` where it finds nothing.
  bool empty_when_clean = false;
};

std::span<const LinterRow> linter_rows();

/// Takes the `{}` out of several values, if the others show a linter that is `empty_when_clean`.
void drop_clean_parts(std::vector<Node>& values);

/// Reads whatever one of the rows describes.
extern const Format linter_table_format;

}  // namespace fixwright
