#include "core/handoff/team_review.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/output/plan_output.hpp"
#include "core/plan/planning.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

struct Row {
  const Finding* finding;
  const Outcome* outcome;
};

struct Results {
  std::vector<Row> fixed;
  std::vector<Row> failed;
  std::vector<Row> skipped;
};

Results results_of(const std::vector<RoundFindings>& rounds, const Summary& summary) {
  std::unordered_map<std::string_view, const Outcome*> by_id;
  for (const auto& outcome : summary.outcomes) by_id[outcome.id] = &outcome;
  Results results;
  for (const auto& [catalog, findings] : rounds) {
    const auto plan = narrow_plan(*catalog, findings);
    for (const auto& group : plan.groups) {
      for (const auto index : group.findings) {
        const auto found = by_id.extract(catalog->findings[index].id);
        if (!found) continue;
        const Row row{&catalog->findings[index], found.mapped()};
        // These files describe the review, so a second run must not turn its earlier fixes into skips.
        if (!row.outcome->refusal || row.outcome->refusal->code == Code::already_fixed) {
          results.fixed.push_back(row);
        } else if (row.outcome->failed()) {
          results.failed.push_back(row);
        } else {
          results.skipped.push_back(row);
        }
      }
    }
  }
  return results;
}

std::string execution_results(const Results& results) {
  JsonWriter out;
  const auto write_list = [&](std::string_view key, const std::vector<Row>& rows) {
    out.key(key).objects(rows, [&](const Row& row) {
      write_plan_finding(out, *row.finding);
      if (key != "fixed") out.field("error", row.outcome->refusal->message());
    });
  };
  out.object([&] {
    write_list("fixed", results.fixed);
    write_list("failed", results.failed);
    write_list("skipped", results.skipped);
  });
  return out.finish();
}

/// The format knows four kinds of check, and a check with any other name counts as `tests`. Only fixes that passed have
/// landed, so a check that ran on any of them has passed.
void write_verification(JsonWriter& out, const Config& config, const Results& results) {
  const Strings kinds{"tsc", "eslint", "tests", "semgrep"};
  for (const auto& kind : kinds) {
    const bool ran = std::ranges::any_of(config.checks, [&](const Check& check) {
      const auto passed = [&](const Row& row) {
        return row.outcome->validation == Validation::success && check.applies({}, row.outcome->files);
      };
      return (std::ranges::count(kinds, check.name) > 0 ? check.name : "tests") == kind &&
             std::ranges::any_of(results.fixed, passed);
    });
    if (!ran) {
      out.key(kind).null();
      continue;
    }
    out.key(kind).object([&] {
      out.field("pass", true);
      if (kind == "tsc" || kind == "eslint") out.field("errors", 0);
    });
  }
}

std::string fix_summary(const Config& config, const Plan& plan, const std::string& scope, const Results& results) {
  const auto total = results.fixed.size() + results.failed.size() + results.skipped.size();
  JsonWriter out;
  const auto write_id = [&](const Row& row) { out.string(row.finding->id); };
  out.object([&] {
    out.field("fix_id", fmt::format("fix-{}", now_ms())).field("fix_date", now_iso8601()).field("scope", scope);
    out.field("quick_path", is_quick_path(plan)).field("total", total).field("fixed", results.fixed.size());
    out.field("failed", results.failed.size()).field("skipped", results.skipped.size());
    out.field("fix_rate", total == 0 ? 0 : (200 * results.fixed.size() + total) / (2 * total));
    out.key("verification").object([&] { write_verification(out, config, results); });
    out.key("fixed_ids").array(results.fixed, write_id);
    out.key("failed_ids").objects(results.failed, [&](const Row& row) {
      out.field("id", row.finding->id).field("error", row.outcome->refusal->message());
    });
    out.key("skipped_ids").array(results.skipped, write_id);
  });
  return out.finish();
}

void write_into(const std::string& directory, const std::vector<RoundFindings>& rounds, const Config& config,
                const Summary* summary, const std::string& scope) {
  const auto& catalog = *rounds[0].catalog;
  const auto plan = narrow_plan(catalog, rounds[0].findings);
  replace_file(directory + "/fix-plan.json", fix_plan_json(catalog, plan));
  if (summary == nullptr) return;
  const auto results = results_of(rounds, *summary);
  replace_file(directory + "/execution-results.json", execution_results(results));
  replace_file(directory + "/fix-summary.json", fix_summary(config, plan, scope, results));
}

}  // namespace

void write_review_files(const std::vector<RoundFindings>& rounds, const Config& config, const Summary* summary,
                        const std::string& directory, const std::set<std::size_t>& only_reports) {
  const auto& catalog = *rounds.at(0).catalog;
  if (!directory.empty()) {
    const auto scope = catalog.reports.size() == 1 ? catalog.reports[0].review_scope : "all";
    write_into(directory, rounds, config, summary, scope);
    return;
  }
  for (std::size_t i = 0; i < catalog.reports.size(); ++i) {
    const auto& report = catalog.reports[i];
    if (report.review_run.empty() || (!only_reports.empty() && !only_reports.contains(i))) continue;
    if (file_info(report.review_run + "/fix").kind == FileKind::link)
      fail({Hint::Kind::name_results_directory}, "{}/fix is a symbolic link.", report.review_run);
    auto report_findings = rounds[0].findings;
    std::erase_if(report_findings, [&](FindingIndex index) { return catalog.findings[index].report != i; });
    write_into(report.review_run + "/fix", {{rounds[0].catalog, report_findings}}, config, summary,
               report.review_scope);
  }
}

}  // namespace fixwright
