#pragma once

#include <cstdint>
#include <vector>

#include "core/base/strings.hpp"

namespace fixwright {

/// One row of what we know of the ways to silence linters and tests.
struct SuppressionRow {
  enum class Kind : std::uint8_t {
    suppression,       ///< `signs` in code make a tool look away.
    settings,          ///< The files are a linter's own.
    settings_section,  ///< They hold a linter's settings under a heading or key that has one of `signs`.
    skip,              ///< `signs` keep a test from running.
    test,              ///< A line that starts with one of `signs` declares a test.
    test_file,
  };

  Kind kind;
  Strings files;  ///< As in .gitignore; none for all.
  Strings signs;  ///< In lower case, with no blank beside a symbol.
};

const std::vector<SuppressionRow>& suppression_table();

}  // namespace fixwright
