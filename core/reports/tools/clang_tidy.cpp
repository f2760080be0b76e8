#include <algorithm>
#include <set>

#include "core/base/digest.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reported_fixes.hpp"
#include "core/system/paths.hpp"

// Reads the YAML file that `clang-tidy --export-fixes` writes.
namespace fixwright {
namespace {

constexpr std::string_view clang_tidy_name = "clang-tidy";

Region bytes_at(Node offset, std::int64_t length) {
  const auto begin = required_offset(offset, "offset");
  return Region::of_offsets({Unit::byte, LineBreaks::lf_cr, true}, begin, begin + length);
}

void read_clang_tidy_diagnostic(Node diagnostic, Safety main_safety, ReportBuilder& builder) {
  const auto file_of = [&](Node node) {
    return builder.file(normal_path(join_path(diagnostic["BuildDirectory"].view(), node["FilePath"].view())));
  };
  const auto place_of = [&](Node message) {
    auto region = bytes_at(message["FileOffset"], 0);
    for (const auto range : message["Ranges"].items()) {
      if (range["FileOffset"].integer() == region.begin && range["Length"])
        region.end = region.begin + required_offset(range["Length"], "length");
    }
    return ReportedPlace{file_of(message), region};
  };
  ReportedFinding finding;
  const auto add_fix = [&](Node message, Safety safety, std::string label) {
    ReportedOption option{{.safety = safety, .label = std::move(label)}};
    for (const auto replacement : message["Replacements"].items()) {
      option.edits.push_back(
          {.file = file_of(replacement),
           .region = bytes_at(replacement["Offset"], required_offset(replacement["Length"], "length")),
           .text = replacement_text(replacement["ReplacementText"])});
    }
    if (!option.edits.empty()) finding.options.push_back(std::move(option));
  };

  finding.tool = clang_tidy_name;
  finding.rule = diagnostic["DiagnosticName"].text();
  finding.severity = tool_severity(diagnostic["Level"].view());
  // Before LLVM 9, the message's fields were on the diagnostic itself.
  const auto message = diagnostic["DiagnosticMessage"].otherwise(diagnostic);
  if (!message["FilePath"].view().empty()) finding.places.push_back(place_of(message));
  add_fix(message, main_safety, "Apply clang-tidy's fix");
  for (const auto note : diagnostic["Notes"].items()) {
    add_fix(note, Safety::manual, note["Message"].text());
    if (note["FilePath"].view().empty()) {
      finding.description += note["Message"].text() + '\n';
    } else {
      finding.related.push_back(place_of(note));
      finding.related.back().note = note["Message"].text();
    }
  }
  builder.add(std::move(finding), message["Message"].text());
}

bool is_clang_tidy_report(Node value) {
  return value["MainSourceFile"].present() && value["Diagnostics"].present();
}

void read_clang_tidy_report(Node value, ReportBuilder& builder) {
  const auto diagnostics = value["Diagnostics"].items();
  // The checks are unreliable on code that does not compile. clang-tidy itself then applies no fix without
  // --fix-errors.
  const bool broken = std::ranges::any_of(
      diagnostics, [](Node diagnostic) { return diagnostic["DiagnosticName"].view() == "clang-diagnostic-error"; });
  if (broken) builder.warn("clang-tidy reported compiler errors, so the safety of its fixes is unknown");
  builder.each(diagnostics, [&](Node diagnostic) {
    read_clang_tidy_diagnostic(diagnostic, broken ? Safety::unknown : Safety::safe, builder);
  });
}

}  // namespace

const Format clang_tidy_format{is_clang_tidy_report, read_clang_tidy_report};

// Each unit reports a badly named declaration in a header, with a fix that renames only the uses in that unit. If these
// were treated as plain duplicates, every fix but the first would be lost.
void merge_translation_units(Report& report) {
  std::unordered_map<std::uint64_t, std::vector<ReportedFinding*>> repeats;
  for (auto& finding : report.findings) {
    if (finding.tool != clang_tidy_name || finding.places.empty() || finding.options.empty()) continue;
    if (finding.options[0].safety == Safety::manual) continue;
    const auto& place = finding.places[0];
    const auto where = Digest().add(place.file).add(static_cast<std::uint64_t>(place.region.begin));
    repeats[Digest(where).add(finding.rule).add(finding.title).value()].push_back(&finding);
  }
  for (const auto& [key, findings] : repeats) {
    auto& merged = findings[0]->options[0];
    std::set<FileNumber> covered;
    for (const auto* finding : findings) {
      const auto& part = finding->options[0];
      if (&part != &merged) {
        std::ranges::copy_if(part.edits, std::back_inserter(merged.edits),
                             [&](const ReportedEdit& edit) { return !covered.contains(edit.file); });
      }
      for (const auto& edit : part.edits) covered.insert(edit.file);
      if (!is_at_least(part.safety, merged.safety)) merged.safety = part.safety;
    }
    // Fixes from separate reports cannot be merged. Hashing the edits outside the header keeps those findings distinct,
    // and they share the header's edits.
    std::uint64_t elsewhere = 0;
    for (const auto& edit : merged.edits) {
      if (edit.file == findings[0]->places[0].file) continue;
      const auto name = name_of(report.files[edit.file].path);
      elsewhere += Digest().add(name).add(static_cast<std::uint64_t>(edit.region.begin)).value();
    }
    for (auto* finding : findings) finding->distinction = elsewhere;
  }
}

}  // namespace fixwright
