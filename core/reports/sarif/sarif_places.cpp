#include "core/reports/sarif/sarif_places.hpp"

#include <algorithm>

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/reports/reported_fixes.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

bool is_semgrep(std::string_view tool) {
  return lower(tool).starts_with("semgrep") || lower(tool).starts_with("opengrep");
}

/// Returns how the run counts lines and columns. `columnKind` has no default in the standard, and the tools that omit
/// it use different units.
Counting counting_of(Node run, std::string_view tool) {
  Counting counting;
  if (same_name(tool, "ruff")) counting.breaks = LineBreaks::lf_cr;
  if (same_name(tool, "eslint")) counting = {Unit::utf16, LineBreaks::javascript};
  if (is_semgrep(tool)) counting = {Unit::byte, LineBreaks::lf, true};
  // gcc names itself after the language, as in "GNU C17".
  if (tool.starts_with("GNU ")) counting = {Unit::cell, LineBreaks::lf_cr};
  if (const auto kind = run["columnKind"])
    counting.unit = same_name(kind.view(), "utf16CodeUnits") ? Unit::utf16 : Unit::code_point;
  if (const auto sequences = run["newlineSequences"].texts(); !sequences.empty()) {
    counting.breaks = std::ranges::count(sequences, "\r") > 0 ? LineBreaks::lf_cr : LineBreaks::lf;
    if (std::ranges::count(sequences, "\u2028") > 0) counting.breaks = LineBreaks::javascript;
  }
  return counting;
}

std::string content_of(Node content) {
  if (const auto text = content["text"]) return replacement_text(text);
  if (content && !content.is_object()) return replacement_text(content);
  if (content["rendered"] && !content["binary"]) fail("its fix shows its new text only in rendered form");
  return from_base64(content["binary"].view());
}

/// For a region with a missing column, returns why the tool probably did not mean what the standard says. The result is
/// empty if there is no sign of that.
std::string_view why_region_is_suspect(Node region) {
  if (region["startColumn"].integer() == 0 || region["endColumn"].integer() == 0)
    return "its fix counts columns from 0, and SARIF counts them from 1";
  if (!region["endColumn"] && region.first_of({"charLength", "byteLength"}).integer() > 0)
    return "its fix gives a length with no offset";
  return {};
}

bool is_absolute(std::string_view uri) {
  const auto colon = uri.find(':');
  return uri.starts_with('/') || (colon != std::string_view::npos && colon < uri.find('/'));
}

std::string_view snippet_of(Node region) {
  const auto text = region["snippet"]["text"].view();
  return text == "requires login" ? "" : text;  // Semgrep writes this placeholder instead of the snippet.
}

}  // namespace

SarifPlaces::SarifPlaces(Node run, std::string_view tool, ReportBuilder& builder)
    : builder_(builder),
      default_encoding_(run["defaultEncoding"]),
      artifacts_(run["artifacts"].items()),
      counting_(counting_of(run, tool)),
      repeats_lines_(is_semgrep(tool)) {
  for (const auto& [id, base] : run["originalUriBaseIds"].members()) bases_.try_emplace(lower(id), base);
  for (const auto artifact : artifacts_) {
    const auto entry = artifacts_by_path_.try_emplace(path(artifact["location"]), artifact).first;
    builder_.charge_budget(entry->first.size());
  }
  // With several repositories, the first is the one that was scanned.
  revision_ = run["versionControlProvenance"].at(0)["revisionId"].text();
}

std::string SarifPlaces::path(Node artifact_location) const {
  constexpr int max_chain = 32;
  auto uri = artifact_location["uri"].text();
  const auto base_of = [&](Node location) {
    const auto found = bases_.find(lower(location["uriBaseId"].view()));
    return found == bases_.end() ? Node() : found->second;
  };
  auto base = base_of(artifact_location);
  for (int links = 0; base && !uri.empty() && !is_absolute(uri); base = base_of(base)) {
    if (++links > max_chain) fail("its uriBaseId entries form a loop");
    uri = join_path(base["uri"].view(), uri);
  }
  return path_of_uri(uri);
}

void SarifPlaces::note_evidence(Node artifact, FileNumber file) {
  auto& reported = builder_.report().files[file];
  reported.revision = revision_;
  reported.sha256 = lower(artifact["hashes"].first_of({"sha-256", "sha256"}).view());
  reported.sha1 = lower(artifact["hashes"].first_of({"sha-1", "sha1"}).view());
  if (const auto contents = artifact["contents"]; contents["text"] || contents["binary"])
    reported.source.emplace(content_of(contents));
  builder_.charge_budget(revision_.size() + reported.sha256.size() + reported.sha1.size() +
                         (reported.source ? reported.source->size() : 0));
}

std::optional<FileNumber> SarifPlaces::file(Node artifact_location) {
  if (artifact_location["uri"].view().empty()) {
    const auto index = static_cast<std::size_t>(artifact_location["index"].integer().value_or(-1));
    artifact_location = index < artifacts_.size() ? artifacts_[index]["location"] : Node();
  }
  key_.assign(artifact_location["uri"].view());
  if (key_.empty()) return std::nullopt;
  key_.append(1, '\0').append(artifact_location["uriBaseId"].view());
  if (const auto known = files_.find(key_); known != files_.end()) return known->second;

  const auto whole = path(artifact_location);
  const auto number = builder_.file(whole);
  const auto artifact = artifacts_by_path_.find(whole);
  note_evidence(artifact == artifacts_by_path_.end() ? Node() : artifact->second, number);
  files_[key_] = number;
  return number;
}

Region SarifPlaces::region(Node region) const {
  const auto by_offset = [&](const char* offset, const char* length, Counting counting) {
    if (region[offset].integer().value_or(-1) < 0) return Region();
    const auto begin = required_offset(region[offset], offset);
    return Region::of_offsets(counting, begin, begin + (region[length] ? required_offset(region[length], length) : 0));
  };
  const auto lines =
      Region::of_lines(counting_, region["startLine"], region["startColumn"], region["endLine"], region["endColumn"]);
  // The standard requires lines and offsets to agree where both are given. But tools often give only a line beside
  // exact offsets, so lines are preferred only if they come with both columns.
  if (lines.column > 0 && lines.end_column > 0) return lines;
  for (const auto& exact : {by_offset("byteOffset", "byteLength", {Unit::byte, counting_.breaks, true}),
                            by_offset("charOffset", "charLength", counting_)}) {
    // Serialisers write 0 for an offset that was never set.
    if (exact.kind != Region::Kind::none && (exact.end > 0 || (lines.line <= 1 && lines.column <= 1))) return exact;
  }
  return lines;
}

std::optional<ReportedPlace> SarifPlaces::place(Node location) {
  const auto physical = location["physicalLocation"];
  const auto number = file(physical["artifactLocation"]);
  if (!number) return std::nullopt;
  const auto where = physical["region"];
  // A shortened snippet would not match the file, so a snippet that exceeds the budget is dropped.
  const auto snippet = snippet_of(where);
  return ReportedPlace{*number, region(where), builder_.may_repeat(snippet.size()) ? snippet : "",
                       builder_.repeated(location["message"]["text"].view())};
}

void SarifPlaces::add_edits(Node change, ReportedOption& option) {
  const auto number = file(change["artifactLocation"]);
  if (!number) {
    option.unsupported_reason = "its fix names no file";
    return;
  }
  const auto artifact = artifacts_by_path_.find(builder_.report().files[*number].path);
  const auto described = artifact == artifacts_by_path_.end() ? Node() : artifact->second;
  const auto encoding = lower(described["encoding"].otherwise(default_encoding_).view());
  if (!encoding.empty() && !encoding.starts_with("utf-8") && encoding != "utf8" && !encoding.ends_with("ascii")) {
    option.unsupported_reason = fmt::format("the file is in {}, and only UTF-8 text can be inserted", encoding);
  }
  for (const auto replacement : change["replacements"].items()) {
    const auto deleted = replacement["deletedRegion"];
    option.edits.push_back({.file = *number,
                            .region = region(deleted),
                            .text = content_of(replacement["insertedContent"]),
                            .old = std::string(snippet_of(deleted)),
                            .whole_lines = repeats_lines_,
                            .own_line_ends = repeats_lines_});
    const auto& where = option.edits.back().region;
    if (where.kind == Region::Kind::none) option.unsupported_reason = "its fix does not say which text to replace";
    if (where.kind == Region::Kind::lines && (where.column == 0 || where.end_column == 0)) {
      if (const auto reason = why_region_is_suspect(deleted); !reason.empty()) option.unsupported_reason = reason;
    }
  }
}

}  // namespace fixwright
