#include <algorithm>
#include <span>

#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"
#include "core/data/node.hpp"
#include "core/output/exports.hpp"
#include "core/output/working_places.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

using Rows = std::vector<const FindingList::Row*>;

std::string_view level_of(Severity severity) {
  constexpr std::array levels{"error", "error", "warning", "note", "none"};
  return levels.at(static_cast<std::size_t>(severity));
}

/// GitHub lists every rule that has a score as a security alert. So a rule below high severity gets a score only if its
/// report says that it is about security.
bool has_security_score(const Finding& worst) {
  return is_at_least(worst.severity, Severity::high) || (worst.rule_info && worst.rule_info->is_about_security);
}

std::string_view score_of(Severity severity) {
  constexpr std::array scores{"9.0", "7.0", "4.0", "0.1", "0.0"};
  return scores.at(static_cast<std::size_t>(severity));
}

std::string title_of(const Finding& finding) {
  return finding.title.empty() ? finding.rule_or_id() : finding.title;
}

/// Returns the tools that produced a report without findings, if the report or its source names them.
Strings tools_of_clean_report(const ReportInfo& report) {
  if (!report.source.empty()) return {tool_of_source(report.source)};
  if (file_info(report.path, Links::follow).kind != FileKind::regular) return {};
  const auto log = Document::parse(std::string(without_bom(read_file(report.path).value_or(""))));
  Strings tools;
  for (const auto run : (log ? log->root()["runs"] : Node()).items()) {
    // A run that failed must not close the alerts.
    if (run["invocations"].at(0)["executionSuccessful"].boolean() == false) continue;
    if (auto tool = run["tool"]["driver"]["name"].text(); !tool.empty()) tools.push_back(std::move(tool));
  }
  return tools;
}

class SarifWriter {
public:
  SarifWriter(const RepoState& state, const Catalog& catalog) : places_(state, catalog, {Unit::utf16}) {}

  std::string write(const std::map<std::string, Rows>& by_tool) {
    out_.object([&] {
      out_.field("$schema", "https://json.schemastore.org/sarif-2.1.0.json").field("version", "2.1.0");
      out_.key("runs").objects(by_tool, [&](const auto& tool) { write_run(tool.first, tool.second); });
    });
    return out_.finish();
  }

private:
  void text(std::string_view key, std::string_view words) {
    out_.key(key).object([&] { out_.field("text", words); });
  }

  void write_region(std::string_view key, const WorkingPlaces::Span& span) {
    out_.key(key).object([&] {
      out_.field("startLine", span.begin.line).field("startColumn", span.begin.column);
      out_.field("endLine", span.end.line).field("endColumn", span.end.column);
    });
  }

  void write_file(const std::string& path) {
    out_.key("artifactLocation").object([&] { out_.field("uri", file_uri(path)); });
  }

  void write_place(const Place& place) {
    out_.key("physicalLocation").object([&] {
      write_file(place.path);
      if (const auto span = places_.span_of(place)) {
        write_region("region", *span);
      } else {
        out_.key("region").object([&] { out_.field("startLine", std::max<std::size_t>(place.line, 1)); });
      }
    });
    if (!place.note.empty()) text("message", place.note);
  }

  void write_fixes(const Finding& finding) {
    bool has_fixes = false;
    for (const auto& option : finding.options) {
      const auto changes = places_.edits_of(option);
      if (changes.empty()) continue;
      if (!has_fixes) out_.key("fixes").open('[');
      has_fixes = true;
      out_.object([&] {
        text("description", option.label);
        out_.key("artifactChanges").objects(changes, [&](const auto& change) {
          write_file(change.first);
          out_.key("replacements").objects(change.second, [&](const WorkingPlaces::Edit& edit) {
            write_region("deletedRegion", edit.span);
            text("insertedContent", edit.text);
          });
        });
        out_.key("properties").object([&] {
          out_.field("letter", {&option.letter, 1}).field("safety", name(option.safety));
        });
      });
    }
    if (has_fixes) out_.close(']');
  }

  void write_result(const Finding& finding, const Finding& worst) {
    out_.field("ruleId", finding.rule_or_id()).field("level", level_of(finding.severity));
    // The level `none` is only for results that are not failures.
    if (finding.severity == Severity::info) out_.field("kind", "informational");
    text("message", whole_message(finding));
    out_.key("locations").objects(std::span(&finding.place, 1), [&](const Place& place) { write_place(place); });
    auto related = finding.related;
    std::erase_if(related, [](const Place& place) { return place.path.empty(); });
    if (!related.empty()) {
      out_.key("relatedLocations").objects(related, [&](const Place& place) {
        out_.field("id", &place - related.data());
        write_place(place);
      });
    }
    write_fixes(finding);
    out_.key("properties").object([&] {
      out_.field("id", finding.id).field("severity", name(finding.severity));
      if (has_security_score(worst)) out_.field("security-severity", score_of(finding.severity));
    });
  }

  /// A rule is described by the worst of its findings.
  void write_rule(const Finding& worst) {
    constexpr std::size_t max_description = 1000;
    const auto info = worst.rule_info ? *worst.rule_info : RuleInfo();
    const auto full = worst.description.empty() ? title_of(worst) : worst.description;
    out_.field("id", worst.rule_or_id());
    text("shortDescription", shortened(one_line(title_of(worst)), max_description));
    text("fullDescription", shortened(full, max_description));
    text("help", info.help.empty() ? full : info.help);
    out_.field_if_any("helpUri", replace_all(info.url, " ", "%20"));
    if (has_security_score(worst))
      out_.key("properties").object([&] { out_.field("security-severity", score_of(worst.severity)); });
  }

  void write_run(const std::string& tool, const Rows& rows) {
    std::map<std::string, const Finding*> rules;
    for (const auto* row : rows) {
      auto& worst = rules[row->finding.rule_or_id()];
      if (worst == nullptr || is_more_severe(row->finding.severity, worst->severity)) worst = &row->finding;
    }
    out_.key("tool").open('{').key("driver").object([&] {
      out_.field("name", tool).key("rules").objects(rules, [&](const auto& rule) { write_rule(*rule.second); });
    });
    out_.close('}').field("columnKind", "utf16CodeUnits").field("newlineSequences", Strings{"\r\n", "\n"});
    out_.key("results").objects(
        rows, [&](const auto* row) { write_result(row->finding, *rules.at(row->finding.rule_or_id())); });
  }

  WorkingPlaces places_;
  JsonWriter out_;
};

/// GitHub refuses a whole upload that has too many runs, or too many results in one run.
void fit_github_limits(std::map<std::string, Rows>& by_tool, const Warn& warn) {
  constexpr std::size_t max_runs = 20;
  constexpr std::size_t max_results = 25000;
  if (by_tool.size() > max_runs) {
    warn(fmt::format("the SARIF has runs of {} tools, and GitHub accepts {}. Export fewer tools at a time.",
                     by_tool.size(), max_runs));
  }
  for (auto& [tool, rows] : by_tool) {
    if (rows.size() <= max_results) continue;
    warn(fmt::format("the SARIF has only the {} most severe of {} findings of {}, because GitHub accepts no more.",
                     max_results, rows.size(), one_line(tool)));
    std::ranges::stable_sort(rows, is_more_severe, [](const auto* row) { return row->finding.severity; });
    rows.resize(max_results);
  }
}

}  // namespace

std::string to_sarif(const RepoState& state, const FindingList& list) {
  std::map<std::string, Rows> by_tool;
  // GitHub closes a tool's alerts only when a later run of that tool lacks them, so every tool gets a run.
  std::vector<bool> has_findings(list.catalog.reports.size());
  for (const auto& finding : list.catalog.findings) {
    by_tool.try_emplace(finding.tool);
    has_findings.at(finding.report) = true;
  }
  for (std::size_t i = 0; i < has_findings.size(); ++i) {
    if (has_findings[i]) continue;
    for (const auto& tool : tools_of_clean_report(list.catalog.reports[i])) by_tool.try_emplace(tool);
  }
  for (const auto& row : list.rows) {
    // GitHub refuses a whole upload for one result that has no file.
    if (row.is_pending() && !row.finding.place.path.empty()) by_tool[row.finding.tool].push_back(&row);
  }
  if (by_tool.empty()) by_tool.try_emplace("fixwright");
  fit_github_limits(by_tool, state.workspace().warn);
  return SarifWriter(state, list.catalog).write(by_tool);
}

}  // namespace fixwright
