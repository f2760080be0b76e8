#include "core/output/exports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"
#include "core/identity/fingerprint.hpp"
#include "core/output/working_places.hpp"

namespace fixwright {
namespace {

std::vector<const FindingList::Row*> pending_rows(const FindingList& list) {
  std::vector<const FindingList::Row*> rows;
  for (const auto& row : list.rows) {
    if (row.is_pending()) rows.push_back(&row);
  }
  return rows;
}

/// `words` are a format's names for the severities, from critical to info.
std::string_view severity_name(Severity severity, const std::array<std::string_view, 5>& words) {
  return words.at(static_cast<std::size_t>(severity));
}

std::string annotation_text(std::string_view text) {
  return replace_all(replace_all(printable(text), "%", "%25"), "\n", "%0A");
}

std::string annotation_property(std::string_view text) {
  return replace_all(replace_all(annotation_text(text), ":", "%3A"), ",", "%2C");
}

/// GitHub's runner obeys `##[` anywhere in a log. In JSON that text can only be in a string, so it can be escaped.
std::string finish_safe_for_ci_log(JsonWriter& out) {
  return replace_all(out.finish(), "##[", "#\\u0023[");
}

void write_rdjson_range(JsonWriter& out, const WorkingPlaces::Span& span) {
  out.key("range").object([&] {
    out.key("start").object([&] { out.field("line", span.begin.line).field("column", span.begin.column); });
    out.key("end").object([&] { out.field("line", span.end.line).field("column", span.end.column); });
  });
}

/// Writes the first option that rdjson can express. The format cannot flag an unsafe fix, or edit another file.
void write_suggestions(JsonWriter& out, const Finding& finding, WorkingPlaces& places) {
  for (const auto& option : finding.options) {
    if (!is_at_least(option.safety, Safety::unknown)) continue;
    const auto files = places.edits_of(option);
    if (files.size() != 1 || files[0].first != finding.place.path) continue;
    out.key("suggestions").objects(files[0].second, [&](const WorkingPlaces::Edit& edit) {
      write_rdjson_range(out, edit.span);
      out.field("text", edit.text);
    });
    return;
  }
}

}  // namespace

std::string whole_message(const Finding& finding) {
  if (finding.description.empty()) return finding.title.empty() ? finding.rule_or_id() : finding.title;
  return finding.description.starts_with(finding.title) ? finding.description
                                                        : finding.title + '\n' + finding.description;
}

std::string to_github_annotations(const RepoState& state, const FindingList& list) {
  constexpr std::size_t max_message = 4000;
  auto rows = pending_rows(list);
  std::ranges::stable_sort(rows, {}, [](const auto* row) { return row->finding.severity; });
  WorkingPlaces places(state, list.catalog, {Unit::code_point});
  std::string text;
  for (const auto* row : rows) {
    const auto& finding = row->finding;
    const auto& place = finding.place;
    text += fmt::format("::{} ", severity_name(finding.severity, {"error", "error", "warning", "notice", "notice"}));
    if (place.resolved) text += fmt::format("file={},", annotation_property(place.path));
    if (const auto span = places.span_of(place)) {
      const auto& [begin, end] = *span;
      const auto last_line = end.line > begin.line && end.column == 1 ? end.line - 1 : end.line;
      text += fmt::format("line={},endLine={},", begin.line, last_line);
      if (end.line == begin.line) text += fmt::format("col={},endColumn={},", begin.column, end.column);
    }
    // The job's log shows only the message, so the message repeats the location.
    const auto where = place.path.empty() ? "" : place.where(row->line) + ": ";
    text += fmt::format("title={}::{}\n", annotation_property(trim(finding.tool.str() + ' ' + finding.id)),
                        annotation_text(shortened(where + whole_message(finding), max_message)));
  }
  return text;
}

std::string to_gitlab_code_quality(const RepoState& /*state*/, const FindingList& list) {
  const auto fingerprints = fingerprints_of(anchors_of(list.catalog.findings), CountedIn::file);
  JsonWriter out;
  out.objects(pending_rows(list), [&](const auto* row) {
    const auto& finding = row->finding;
    out.field("description", whole_message(finding)).field("check_name", finding.rule_or_id());
    out.field_if_any("engine_name", finding.tool);
    out.field("fingerprint", fingerprints[row->index].hash());
    out.field("severity", severity_name(finding.severity, {"blocker", "critical", "major", "minor", "info"}));
    out.key("location").object([&] {
      out.field("path", finding.place.path.empty() ? "." : finding.place.path);
      out.key("lines").object([&] { out.field("begin", std::max<std::size_t>(row->line, 1)); });
    });
  });
  return finish_safe_for_ci_log(out);
}

std::string to_rdjson(const RepoState& state, const FindingList& list) {
  WorkingPlaces places(state, list.catalog, {Unit::byte, LineBreaks::lf, true});
  JsonWriter out;
  out.open('{').key("source").object([&] { out.field("name", "fixwright"); });
  out.key("diagnostics").objects(pending_rows(list), [&](const auto* row) {
    const auto& finding = row->finding;
    out.field("message", whole_message(finding));
    out.field("severity", severity_name(finding.severity, {"ERROR", "ERROR", "WARNING", "INFO", "INFO"}));
    if (!finding.tool.empty()) out.key("source").object([&] { out.field("name", finding.tool); });
    out.key("code").object([&] {
      out.field("value", finding.rule_or_id()).field_if_any("url", finding.rule_info ? finding.rule_info->url : "");
    });
    out.key("location").object([&] {
      out.field("path", finding.place.path);
      if (const auto span = places.span_of(finding.place)) write_rdjson_range(out, *span);
    });
    write_suggestions(out, finding, places);
  });
  return finish_safe_for_ci_log(out.close('}'));
}

}  // namespace fixwright
