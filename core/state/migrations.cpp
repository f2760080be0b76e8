#include "core/state/migrations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/git/objects.hpp"
#include "core/state/text_store.hpp"
#include "core/system/files.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {
namespace {

/// Format 1 kept each scan in a file without an extension.
Strings format_1_scan_stems(const StateDirectory& directory) {
  Strings stems;
  for (const auto& name : list_directory(directory.path("scans"))) {
    if (!contains(name, ".")) stems.push_back("scans/" + name);
  }
  return stems;
}

/// Converts the scans and writes the new format number. Returns false if another process has done so meanwhile.
bool raise_format(const StateDirectory& directory) {
  const auto lock = directory.lock_briefly();
  if (!directory.is_of_earlier_format()) return false;
  const auto stems = format_1_scan_stems(directory);
  for (const auto& stem : stems) {
    if (const auto scan = load_format_1_scan(directory, stem)) write_scan_file(directory, stem, *scan);
  }
  // Nothing is removed before this write, so a kill leaves a directory that the earlier release can still use.
  directory.write("format", fmt::format("{}\n", state_format), Flush::now);
  for (const auto& stem : stems) directory.remove(stem);
  return true;
}

/// Returns the offsets at which `marked` occurs in `line`, other than as part of a longer word.
std::vector<std::size_t> whole_word_offsets(std::string_view line, std::string_view marked) {
  const auto splits_word = [&](std::size_t at) {
    return at > 0 && at < line.size() && is_word_byte(line[at - 1]) && is_word_byte(line[at]);
  };
  std::vector<std::size_t> offsets;
  if (marked.empty()) return offsets;
  for (auto at = line.find(marked); at != std::string_view::npos; at = line.find(marked, at + marked.size())) {
    if (!splits_word(at) && !splits_word(at + marked.size())) offsets.push_back(at);
  }
  return offsets;
}

/// The other findings of the scan were not stored, so this assumes that the tool reported the marked text wherever it
/// occurs on an equal line. If that is wrong, `match` still recognises the finding by its neighbouring lines.
void estimate_look_alikes(Fingerprint& fingerprint, const Text& text, Range range) {
  const LineIndex lines(text, {Unit::byte});
  const auto own_number = lines.position(range.begin).line;
  const auto own_line = lines.line(own_number);
  const auto code = text.view(own_line);

  std::size_t equal_lines = 0;
  std::size_t equal_lines_above = 0;
  for (std::size_t number = 0; number < lines.line_count(); ++number) {
    if (trim(text.view(lines.line(number))) != trim(code)) continue;
    ++equal_lines;
    if (number < own_number) ++equal_lines_above;
  }

  std::size_t per_line = 1;
  std::size_t earlier_on_line = 0;
  for (const auto offset : whole_word_offsets(code, text.view(range))) {
    if (own_line.begin + offset != range.begin) ++per_line;
    if (own_line.begin + offset < range.begin) ++earlier_on_line;
  }
  fingerprint.number = equal_lines_above * per_line + earlier_on_line + 1;
  fingerprint.count = equal_lines * per_line;
}

}  // namespace

void migrate(const StateDirectory& directory, const Repository& repository) {
  if (!directory.writable() || !directory.is_of_earlier_format()) return;
  if (!raise_format(directory) || !directory.has_file(dismissals_file)) return;
  // Loading converts the dismissals, and saving them now means that their texts need not survive. This comes after the
  // new format number, so that an earlier release never rewrites the converted file.
  Objects objects(repository);
  TextStore texts(directory, &objects);
  const auto find_text = [&](const std::string& id) { return texts.find(id); };
  update_dismissals(directory, find_text, [](Dismissals& /*unchanged*/) {});
}

std::string format_1_scan_file(const StateDirectory& directory, const std::string& stem) {
  return exists(directory.path(stem)) ? directory.path(stem) : "";
}

std::optional<StoredScan> load_format_1_scan(const StateDirectory& directory, const std::string& stem) {
  auto report = directory.read(stem);
  if (!report) return std::nullopt;
  return StoredScan{.started_ns = file_info(directory.path(stem)).modified_ns, .report = std::move(*report)};
}

std::int64_t format_1_report_time(const StateDirectory& directory, const std::string& name) {
  return file_info(directory.path(name)).modified_ns;
}

bool is_format_1_biome_dismissal(const Dismissal& dismissal, const FindingAnchor& finding) {
  return finding.tool == "biome" && dismissal.tool == "reviewdog" && dismissal.rule.empty() &&
         dismissal.path == finding.path && dismissal.title == finding.title;
}

std::optional<Range> format_2_range(Node dismissal) {
  const auto begin = dismissal["begin"].integer();
  const auto end = dismissal["end"].integer();
  if (!begin || !end || *begin < 0 || *end < *begin) return std::nullopt;
  return Range{static_cast<std::size_t>(*begin), static_cast<std::size_t>(*end)};
}

void add_fingerprint(Dismissal& dismissal, Range range, const FindText& find_text) {
  if (dismissal.text.empty()) return;
  const auto text = find_text(dismissal.text);
  if (!text || text->size() == 0 || range.end > text->size()) return;
  auto anchor = dismissal.anchor();
  anchor.text = text;
  anchor.range = range;
  auto fingerprint = fingerprints_of({&anchor, 1}, CountedIn::file).front();
  estimate_look_alikes(fingerprint, *text, range);
  dismissal.fingerprint = std::move(fingerprint);
}

Strings with_short_hashes(Strings commands) {
  constexpr std::size_t suffix_size = std::string_view(" (content 0123456789abcdef)").size();
  constexpr std::size_t extra_digits = 8;
  for (auto& line : commands) {
    const bool ends_with_hash = line.size() > suffix_size && line.rfind(" (content ") == line.size() - suffix_size;
    if (ends_with_hash) line.erase(line.size() - 1 - extra_digits, extra_digits);
  }
  return commands;
}

}  // namespace fixwright
