#include "core/base/paths.hpp"
#include "core/reports/reading.hpp"

// `clang-tidy --export-fixes`.
namespace fixwright {
namespace {

Region bytes_at(Node offset, std::int64_t length) {
  const auto begin = required_offset(offset, "offset");
  return Region::of_offsets({Unit::byte, Breaks::lf_cr, true}, begin, begin + length);
}

void read_diagnostic(Node diagnostic, Reading& reading) {
  const auto file_of = [&](Node node) {
    return reading.file(normal_path(join_path(diagnostic["BuildDirectory"].view(), node["FilePath"].view())));
  };
  const auto place_of = [&](Node message) {
    auto region = bytes_at(message["FileOffset"], 0);
    for (const auto range : message["Ranges"].items()) {
      if (range["FileOffset"].integer() == region.begin) region.end += range["Length"].integer().value_or(0);
    }
    return ReportedPlace{file_of(message), region};
  };
  ReportedFinding finding;
  const auto offer = [&](Node message, Safety safety, std::string label) {
    ReportedOption option{{.safety = safety, .label = std::move(label)}};
    for (const auto replacement : message["Replacements"].items()) {
      option.edits.push_back(
          {.file = file_of(replacement),
           .region = bytes_at(replacement["Offset"], required_offset(replacement["Length"], "length")),
           .text = replacement["ReplacementText"].text()});
    }
    if (!option.edits.empty()) finding.options.push_back(std::move(option));
  };

  finding.tool = "clang-tidy";
  finding.rule = diagnostic["DiagnosticName"].text();
  finding.severity = tool_severity(diagnostic["Level"].view());
  // Before LLVM 9 the message's fields stood on the diagnostic itself.
  const auto message = diagnostic["DiagnosticMessage"].otherwise(diagnostic);
  if (!message["FilePath"].view().empty()) finding.places.push_back(place_of(message));
  // The compiler's own fix-its are guesses, which clang-tidy applies only when told to with --fix-errors.
  offer(message, finding.rule == "clang-diagnostic-error" ? Safety::unknown : Safety::safe, "Apply clang-tidy's fix");
  for (const auto note : diagnostic["Notes"].items()) {
    offer(note, Safety::manual, note["Message"].text());
    if (note["FilePath"].view().empty()) {
      finding.description += note["Message"].text() + '\n';
    } else {
      finding.related.push_back(place_of(note));
      finding.related.back().note = note["Message"].text();
    }
  }
  reading.add(std::move(finding), message["Message"].text());
}

bool recognises(Node value) {
  return value["MainSourceFile"].present() && value["Diagnostics"].present();
}

void read(Node value, Reading& reading) {
  reading.each(value["Diagnostics"].items(), [&](Node diagnostic) { read_diagnostic(diagnostic, reading); });
}

}  // namespace

const Format clang_tidy_format{recognises, read};

}  // namespace fixwright
