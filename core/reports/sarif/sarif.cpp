#include <algorithm>

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reported_fixes.hpp"
#include "core/reports/sarif/sarif_places.hpp"
#include "core/reports/sarif/sarif_rules.hpp"

// Reads SARIF 2.1.0.
namespace fixwright {
namespace {

bool is_hidden(Node result) {
  const auto kind = result["kind"].view();
  const auto suppressions = result["suppressions"].items();
  const auto accepted = [](Node suppression) {
    return !suppression["status"] || same_name(suppression["status"].view(), "accepted");
  };
  return same_name(kind, "pass") || same_name(kind, "notApplicable") ||
         same_name(result["baselineState"].view(), "absent") ||
         (!suppressions.empty() && std::ranges::all_of(suppressions, accepted));
}

/// Converts the results of one SARIF run to findings.
class RunReader {
public:
  RunReader(Node run, ReportBuilder& builder)
      : builder_(builder),
        tool_(run["tool"]["driver"]["name"].text()),
        rules_(run),
        places_(run, tool_, builder),
        shared_steps_(run["threadFlowLocations"].items()) {}

  void read(Node result) {
    if (is_hidden(result)) return builder_.hide();
    const auto rule = rules_.rule_of(result);
    ReportedFinding finding;
    finding.tool = tool_;
    finding.rule = rule.id;
    finding.severity = rules_.severity(result, rule);
    finding.rule_info = builder_.rule_info(tool_ + ' ' + rule.id, [&] {
      const auto help = rule.descriptor.first_of({"help", "fullDescription"});
      return RuleInfo{rule.descriptor["helpUri"].text(), builder_.repeated(help.first_of({"text", "markdown"}).view()),
                      SarifRules::security_score(result, rule) > 0};
    });
    read_places(result, finding);
    read_fixes(result, rule, finding);
    auto message = rules_.text(result["message"], rule, builder_);
    if (result["message"]["arguments"] || message.empty())
      finding.distinction += Digest().add(result["message"].json()).value();
    if (trim(message).empty()) {
      const auto fallback = rule.descriptor["shortDescription"]["text"].otherwise(rule.descriptor["name"]);
      message = builder_.repeated(fallback.view());
    }
    builder_.add(std::move(finding), message);
  }

private:
  void read_places(Node result, ReportedFinding& finding) {
    for (const auto location : result["locations"].items()) {
      auto place = places_.place(location);
      // Without a position, only the rest of the location distinguishes two results.
      if (!place || place->region.kind == Region::Kind::none || location["logicalLocations"])
        finding.distinction += Digest().add(location.json()).value();
      if (place) finding.places.push_back(std::move(*place));
    }
    const auto add_related = [&](Node location) {
      constexpr std::size_t max_related = 100;
      if (finding.related.size() == max_related) return;
      if (auto place = places_.place(location)) finding.related.push_back(std::move(*place));
    };
    for (const auto location : result["relatedLocations"].items()) add_related(location);
    const auto steps = result["codeFlows"].at(0)["threadFlows"].at(0)["locations"].items();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const auto shared = static_cast<std::size_t>(steps[i]["index"].integer().value_or(-1));
      const auto before = finding.related.size();
      add_related(
          steps[i]["location"].otherwise(shared < shared_steps_.size() ? shared_steps_[shared]["location"] : Node()));
      if (finding.related.size() == before) continue;
      auto& note = finding.related.back().note;
      note = fmt::format("Step {}{}{}", i + 1, note.empty() ? "" : ": ", note.view());
    }
  }

  void read_fixes(Node result, const SarifRules::Rule& rule, ReportedFinding& finding) {
    const auto fixes = result["fixes"].items();
    for (const auto fix : fixes) {
      ReportedOption option{{.safety = fixes.size() > 1 ? Safety::manual : Safety::unknown,
                             .label = rules_.text(fix["description"], rule, builder_)}};
      for (const auto change : fix["artifactChanges"].items()) places_.add_edits(change, option);
      if (tool_.starts_with("Snyk") && !contains(tool_, "Code")) {
        // Snyk's replacement is a package name and version aimed at the manifest's first line. Only the fix's
        // description is usable.
        option.edits.clear();
        option.unsupported_reason.clear();
      }
      if (!option.edits.empty() || !option.label.empty()) add_option_or_alternatives(std::move(option), finding);
    }
  }

  ReportBuilder& builder_;
  std::string tool_;
  SarifRules rules_;
  SarifPlaces places_;
  std::vector<Node> shared_steps_;
};

/// Warns about the tool's own errors and about what its SARIF leaves out, and records whether the run failed.
void report_run_problems(Node run, ReportBuilder& builder) {
  const auto tool = run["tool"]["driver"]["name"].text();
  bool failed = false;
  Strings errors;
  for (const auto invocation : run["invocations"].items()) {
    failed |= !invocation["executionSuccessful"].boolean().value_or(true);
    for (const auto* list : {"toolExecutionNotifications", "toolConfigurationNotifications"}) {
      for (const auto notice : invocation[list].items()) {
        if (!same_name(notice["level"].view(), "error")) continue;
        const auto where = notice["locations"].at(0)["physicalLocation"]["artifactLocation"]["uri"].view();
        errors.push_back(fmt::format("{} reported an error{}{}: {}", tool, where.empty() ? "" : " in ", where,
                                     shortened(notice["message"]["text"].view(), 300)));
        builder.warn(errors.back());
      }
    }
  }
  auto& report = builder.report();
  if (failed) {
    report.failures.push_back(tool + " did not finish its run");
    std::ranges::move(errors, std::back_inserter(report.failures));
  }
  report.lacks_results |= !run["results"];
  if (failed || !run["results"])
    builder.warn(fmt::format("{} did not finish its run, so findings may be missing", tool));
  if (run["results"].items().empty()) return;
  if (same_name(tool, "ruff"))
    builder.warn("SARIF does not say which of ruff's fixes are safe. Use `--output-format json` instead");
  if (same_name(tool, "eslint")) builder.warn("ESLint's SARIF has no fixes. Use `--format json` to get them");
}

void read_sarif_log(Node log, ReportBuilder& builder) {
  if (const auto version = log["version"].text(); starts_with_any(version, {"1", "2.0"}))
    fail("it is SARIF {}. Have the tool write SARIF 2.1.0", version);
  builder.report().lacks_results |= !log["runs"];
  if (!log["runs"]) builder.warn("it has no runs, so the tool may have failed");
  for (const auto run : log["runs"].items()) {
    report_run_problems(run, builder);
    RunReader reader(run, builder);
    builder.each(run["results"].items(), [&](Node result) { reader.read(result); });
  }
}

bool is_sarif_log(Node value) {
  return value["runs"].present() && (value["version"] || value["$schema"] || value["runs"].at(0)["tool"]);
}

}  // namespace

const Format sarif_format{is_sarif_log, read_sarif_log};

}  // namespace fixwright
