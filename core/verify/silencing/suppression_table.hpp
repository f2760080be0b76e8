#pragma once

#include <cstdint>
#include <vector>

#include "core/base/strings.hpp"

namespace fixwright {

/// Describes one way to silence a linter or a test. Supporting another tool takes only another row.
struct SuppressionRow {
  enum class Kind : std::uint8_t {
    suppression,       ///< Each of `markers` turns a tool off for some code.
    settings,          ///< The `files` configure a linter.
    settings_section,  ///< The `files` configure a linter under a heading or key that has one of `markers`.
    skip,              ///< Each of `markers` keeps a test from running.
    test_selection,    ///< A line with one of `markers` is a setting that chooses the tests to run.
    test,              ///< A line that starts with one of `markers` declares a test.
    test_file,         ///< The `files` hold tests.
  };

  Kind kind;
  Strings files;  ///< Patterns as in .gitignore. With none, the row applies to all files.
  /// These are in lower case, and have spaces only between letters or digits. `...` stands for any text in the line.
  Strings markers;
};

const std::vector<SuppressionRow>& suppression_table();

/// Returns whether the file configures a linter, in whole or in part.
bool holds_linter_settings(const std::string& path);

}  // namespace fixwright
