#pragma once

#include "core/data/node.hpp"
#include "core/reports/report_builder.hpp"

namespace fixwright {

/// The reader of one JSON, YAML or XML report format. CONTRIBUTING.md explains how to add one.
struct Format {
  /// Whether the value is in this format. The value is a whole document, one item of a top-level array, or one line
  /// of JSON Lines.
  bool (*recognises)(Node value);
  /// Adds the findings in a value that `recognises` has accepted.
  void (*read)(Node value, ReportBuilder& builder);
};

extern const Format sarif_format, ruff_format, eslint_format, clang_tidy_format, rustc_format, shellcheck_format,
    gcc_format, linter_table_format, rdjson_format, evaluation_format, manifest_format, findings_format,
    single_finding_format;

/// Returns the first format in the table in formats.cpp that recognises the value, or null if none does.
const Format* format_of(Node value);

/// Merges the fixes of a clang-tidy finding that several translation units report.
void merge_translation_units(Report& report);

}  // namespace fixwright
