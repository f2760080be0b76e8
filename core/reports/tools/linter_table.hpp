#pragma once

#include <span>
#include <string_view>

#include "core/reports/report_format.hpp"

namespace fixwright {

/// One finding as its linter wrote it.
struct LinterEntry {
  Node item;
  Node owner;            ///< The object that holds the list that `item` is in.
  std::string_view key;  ///< The name of that list.
};

/// Describes a linter whose JSON or XML the general rule (`Record`) reads, but for its name, the way it counts, and its
/// fixes. A path is a sequence of keys and one-digit indexes, separated by dots, as in `files.0.offenses`. `|`
/// separates alternative paths, and `*` matches any key.
struct LinterRow {
  std::string_view tool;
  /// The paths, separated by spaces, that must all exist for a value to be in this format. `path=text` also requires
  /// the value at the path to start with `text`.
  std::string_view signature;
  /// The path to the findings, which visits every item of each list on the way. It is empty if the value is itself a
  /// finding, and `-` if it has none.
  std::string_view entries;
  std::string_view owner_file;  ///< The key of the file, if the object around the list has it.
  Counting counting;
  int first_column = 1;  ///< The number that the tool gives to the first column of a line.
  /// This optional function adds what paths cannot express, such as fixes. When it is called, the message is in
  /// `finding.description`. It returns false to hide the finding.
  bool (*complete)(const LinterEntry& entry, ReportedFinding& finding, ReportBuilder& builder) = nullptr;
  /// The path, in the syntax of `entries`, to the tool's messages about files that it could not check.
  std::string_view failures;
};

std::span<const LinterRow> linter_rows();

}  // namespace fixwright
