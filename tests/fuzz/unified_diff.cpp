#include "core/locate/edit_binding.hpp"
#include "core/reports/diff_report.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace fixwright::fuzz {

/// Checks that a diff either throws or gives edits, and that each edit binds only to bytes that exist.
void try_input(std::string_view input) {
  Report report;
  ReportBuilder builder(report, "/nonexistent", [](const std::string& /*warning*/) {});
  const auto edits = read_unified_diff(input, "a.c", builder);
  require(!edits.empty());
  for (const auto& edit : edits) {
    require(edit.file < report.files.size());
    if (edit.kind == ReportedEdit::Kind::create || edit.kind == ReportedEdit::Kind::remove) continue;
    IndexedText text{Text("one\n" + edit.old)};
    bool ambiguous = false;
    if (const auto parts = bind_edit(text, edit, "a.c", ambiguous))
      require(Change::make(text.text(), *parts).has_value());
  }
}

}  // namespace fixwright::fuzz
