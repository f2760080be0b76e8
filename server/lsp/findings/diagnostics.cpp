#include "server/lsp/findings/diagnostics.hpp"

#include <fmt/core.h>

#include "server/lsp/hints.hpp"

namespace fixwright::lsp {
namespace {

void write_range(JsonWriter& out, Position start, Position end) {
  out.key("range").raw(fmt::format(R"({{"start":{{"line":{},"character":{}}},"end":{{"line":{},"character":{}}}}})",
                                   start.line, start.column, end.line, end.column));
}

void write_range(JsonWriter& out, const LineIndex& lines, Range range) {
  write_range(out, lines.position(range.begin), lines.position(range.end));
}

void write_related(JsonWriter& out, const EditorModel& model, const Finding& finding, PlaceFollower& follower) {
  out.key("relatedInformation").array(finding.related, [&](const Place& place) {
    if (!place.resolved) return;
    out.object([&] {
      out.field("message", place.note.empty() ? "Related place" : place.note.view()).key("location").object([&] {
        out.field("uri", model.scope.uri_of(join_path(model.scope.root, place.path)));
        if (place.path == finding.place.path) return write_range(out, follower.lines(), follower.range_of(place));
        const Position line{std::max<std::size_t>(place.line, 1) - 1, 0};
        write_range(out, line, line);
      });
    });
  });
}

std::string message_of(const Finding& finding, Status status) {
  auto message = finding.title;
  if (finding.path_problem()) message += fmt::format(" ({})", finding.path_problem()->message(render));
  if (status == Status::stale) message += " (its fix is stale: it no longer fits the code)";
  if (status == Status::fixed) message += " (its fix was taken out of this file)";
  return message;
}

void write_finding(JsonWriter& out, const EditorModel& model, FindingIndex index, PlaceFollower& follower) {
  const auto& finding = model.catalog->findings[index];
  out.field("id", finding.id)
      .field("tool", finding.tool)
      .field("rule", finding.rule)
      .field("severity", name(finding.severity));
  out.field("title", finding.title)
      .field("path", finding.place.path)
      .field("uri", model.scope.uri_of(model.diagnostic_path(finding)));
  write_range(out, follower.lines(), range_in(follower, finding));
  out.field("phase", model.catalog->phase_of(index)).field("status", name(model.statuses[index]));
  out.field("needsBase", finding.needs_base())
      .field("label", label_of(finding))
      .field("description", finding.description);
  if (finding.rule_info) out.field_if_any("url", finding.rule_info->url);
  out.field_if_any("commit", model.snapshot->commit_of(index));
  out.key("options").objects(finding.options, [&](const Option& option) {
    out.field("letter", {&option.letter, 1}).field("heading", option.heading()).field("safety", name(option.safety));
    out.field("worded", option.is_prose_only()).field("usable", model.is_usable(finding, option));
  });
}

}  // namespace

Range range_in(PlaceFollower& follower, const Finding& finding) {
  return finding.place.resolved ? follower.range_of(finding.place) : follower.lines().line(0);
}

std::string diagnostics_json(const EditorModel& model, const FindingIndexes& findings, PlaceFollower& follower) {
  const auto& parts = model.scope.diagnostic_parts;
  using enum protocol::DiagnosticSeverity;
  constexpr std::array severities{error, error, warning, information, hint};
  JsonWriter out(JsonWriter::Layout::compact);
  out.objects(findings, [&](FindingIndex index) {
    const auto& finding = model.catalog->findings[index];
    write_range(out, follower.lines(), range_in(follower, finding));
    out.field("severity", static_cast<int>(severities.at(static_cast<std::size_t>(finding.severity))))
        .field("source", finding.tool);
    out.field("code", finding.rule_or_id()).field("message", message_of(finding, model.statuses[index]));
    if (parts.code_description && finding.rule_info && !finding.rule_info->url.empty())
      out.key("codeDescription").object([&] { out.field("href", finding.rule_info->url); });
    if (parts.related_information && !finding.related.empty()) write_related(out, model, finding, follower);
    if (parts.data) out.key("data").object([&] { out.field("id", finding.id); });
  });
  return out.finish();
}

std::string findings_json(const std::vector<std::shared_ptr<const EditorModel>>& models, Counting counting) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.open('{').key("workspaces").objects(models, [&](const std::shared_ptr<const EditorModel>& model) {
    out.field("root", model->scope.uri_of(model->scope.root)).field_or_null("problem", model->problem);
    out.field("configured", model->is_configured);
    out.field_or_null("newSince", model->scope.new_since ? model->scope.new_since->revision : std::string());
    const auto reasons = model->snapshot ? model->snapshot->dismissal_reasons() : DismissalReasons();
    const auto by_team = reasons.empty() ? std::set<FindingIndex>() : model->snapshot->dismissed_by_team();
    out.key("reports").array(model->catalog->reports, [&](const ReportInfo& report) { out.string(report.name); });
    std::unordered_map<std::string_view, PlaceFollower> followers;
    out.key("findings").objects(model->shown_findings(), [&](FindingIndex index) {
      const auto& finding = model->catalog->findings[index];
      auto follower = followers.find(finding.place.path);
      if (follower == followers.end()) {
        const auto& text = model->files.at(model->diagnostic_path(finding)).disk;
        follower = followers.try_emplace(finding.place.path, text.value_or(Text()), counting).first;
      }
      write_finding(out, *model, index, follower->second);
      if (model->statuses[index] == Status::dismissed && reasons.contains(index))
        out.field("reason", reasons.at(index)).field("shared", by_team.contains(index));
    });
  });
  return out.close('}').finish();
}

}  // namespace fixwright::lsp
