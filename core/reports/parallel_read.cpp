#include "core/reports/parallel_read.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/data/array_pieces.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"

namespace fixwright {
namespace {

/// The formats in which no entry depends on another entry or on the report as a whole.
constexpr std::array independent_formats{&ruff_format, &eslint_format, &gcc_format, &single_finding_format};

bool read_piece(std::string_view piece, const Format& format, const std::string& root, Report& part) {
  bool clean = true;
  try {
    const auto document = parse_piece(piece);
    if (!document) return false;
    ReportBuilder builder(part, root, [&](const std::string&) { clean = false; });
    builder.allow_text_for_piece(piece.size());
    builder.each(document->root().items(), [&](Node item) {
      if (!format.recognises(item)) fail("it is of another format");
      format.read(item, builder);
    });
  } catch (const Error&) {
    return false;
  }
  // A patch's blob id applies to its file throughout the report, so pieces with one cannot be read apart.
  return clean && std::ranges::all_of(part.files, [](const ReportedFile& file) { return file.blob.empty(); });
}

void join_part(Report part, ReportBuilder& whole) {
  auto& report = whole.report();
  std::vector<FileNumber> numbers;
  for (auto& file : part.files) {
    numbers.push_back(whole.file(file.path));
    if (file.source) report.files[numbers.back()].source = std::move(file.source);
  }
  const auto renumber = [&](auto& items) {
    for (auto& item : items) item.file = numbers[item.file];
  };
  for (auto& finding : part.findings) {
    renumber(finding.places);
    renumber(finding.related);
    for (auto& option : finding.options) renumber(option.edits);
    if (finding.rule_info) finding.rule_info = whole.rule_info(finding.rule, [&] { return *finding.rule_info; });
    report.findings.push_back(std::move(finding));
  }
  whole.hide(part.hidden);
}

}  // namespace

bool read_in_parallel(std::string& bytes, const std::string& root, Report& report) {
  const auto pieces = array_pieces(bytes);
  const auto first = pieces.empty() ? std::nullopt : parse_piece(pieces[0]);
  const auto* format = first ? format_of(first->root().at(0)) : nullptr;
  if (std::ranges::count(independent_formats, format) == 0) return false;

  std::vector<Report> parts(pieces.size());
  std::atomic<bool> clean = true;
  for_each_index(pieces.size(), [&](std::size_t i) {
    if (clean && !read_piece(pieces[i], *format, root, parts[i])) clean = false;
  });
  if (!clean) return false;

  const auto size = std::exchange(bytes, {}).size();
  ReportBuilder whole(report, root, {});
  whole.allow_text_for(size);
  for (auto& part : parts) join_part(std::move(part), whole);
  return true;
}

}  // namespace fixwright
