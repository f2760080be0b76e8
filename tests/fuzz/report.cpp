#include "core/base/unicode.hpp"
#include "core/locate/edit_binding.hpp"
#include "core/reports/formats.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace fixwright::fuzz {

/// Runs format detection and every reader, with a list of files for the general rules. Checks that the findings are
/// safe to display, and that their positions resolve to ranges inside a text with awkward characters.
void try_input(std::string_view input) {
  const auto report = read_report(
      std::string(input), {.name = "report", .named = true}, "/nonexistent", [](const std::string& /*warning*/) {},
      [](const std::string& /*root*/) {
        return Strings{"a.c", "a.py", "src/a.c", "src/my b.js", "lib/a.c", "Makefile", "web/package.json"};
      });
  IndexedText text{Text("\uFEFFone 😀\r\n\ttwo\rthree\u2028\xFF\nend")};
  const auto is_inside = [&](Range range) { return range.begin <= range.end && range.end <= text.text().size(); };
  for (const auto& finding : report.findings) {
    require(!finding.title.empty() && is_utf8(finding.title) && !contains(finding.title + finding.id, "\n"));
    require(!contains(finding.title + finding.description, "\x1b"));
    for (const auto& place : finding.places)
      require(place.file < report.files.size() && is_inside(locate_place(text, place)));
    for (const auto& option : finding.options) {
      require(option.letter >= 'A' && option.letter <= 'Z');
      for (const auto& edit : option.edits) {
        const auto range = edit.region.exactly(text.lines(edit.region.counting));
        require(edit.file < report.files.size() && (!range || is_inside(*range)));
      }
    }
  }
}

}  // namespace fixwright::fuzz
