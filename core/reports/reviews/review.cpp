#include <algorithm>
#include <set>

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/base/regex_search.hpp"
#include "core/config/policy.hpp"
#include "core/config/setting.hpp"
#include "core/data/yaml.hpp"
#include "core/reports/records.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reviews/review_finding.hpp"
#include "core/reports/reviews/review_option.hpp"
#include "core/system/files.hpp"

// Reads the envelopes around lists of review findings: fixwright's own format, team-review runs and red-team files.
namespace fixwright {
namespace {

/// Records the directory of a team review's run. Results are written there, so for a discovered report it must not be a
/// symbolic link that leads out of the repository.
void record_review_run(const std::string& run, ReportBuilder& builder) {
  if (builder.report().named || path_below(builder.root(), real_path(run))) builder.report().review_run = run;
}

/// Finds copies of a finding in a team review's other files, which often have fields that the report lacks.
class SiblingFiles {
public:
  SiblingFiles(const std::string& path, ReportBuilder& builder) {
    const auto stage = parent_of(path);
    const auto run = parent_of(stage);
    const auto name = name_of(stage);
    if ((name != "review" && name != "scan") ||
        (!exists(run + "/review/review-report.json") && !exists(run + "/scan/scan-results.json")))
      return;
    if (name_of(run).starts_with("RV-") || name_of(run).starts_with("RC-")) record_review_run(run, builder);
    for (const auto* sibling : {"/review/enriched-findings.json", "/scan/scan-results.json"}) {
      if (run + sibling == path) continue;
      try {
        if (auto bytes = builder.read_beside(run + sibling, run))
          index(files_.emplace_back(parse_saved(std::move(*bytes))));
      } catch (const Error& error) {
        builder.warn(fmt::format("{} is not joined: {}", name_of(sibling), error.what()));
      }
    }
  }

  std::vector<Node> versions_of(Node finding) const {
    const auto found = by_id_.find(finding["id"].text());
    auto versions = found == by_id_.end() ? std::vector<Node>() : found->second;
    versions.insert(versions.begin(), finding);
    return versions;
  }

private:
  void index(const ParsedValues& file) {
    for (const auto root : file.roots) {
      for (const auto finding : root["findings"].otherwise(root).items()) {
        if (finding["id"]) by_id_[finding["id"].text()].push_back(finding);
      }
    }
  }

  std::vector<ParsedValues> files_;
  std::unordered_map<std::string, std::vector<Node>> by_id_;
};

ReportOptions read_report_options(Node envelope, ReportBuilder& builder) {
  const auto& report = builder.report();
  const Setting input(envelope, report.name, [&](Strings keys) {
    keys.insert(keys.begin(), "orchestrator_input");
    return line_of_key(decoded(read_file(report.path).value_or("")), keys);
  });
  ReportOptions requested;
  // Only the mode "auto" counts. Scanners write other modes here, which have nothing to do with fixing.
  requested.automatic = same_name(trim(envelope["mode"].view()), "auto");
  if (input["policy"]) requested.policy = read_policy(input["policy"]);
  requested.commit_strategy = input["commit_strategy"].commit_strategy();
  if (input["max_parallel"]) requested.max_parallel = input["max_parallel"].count(0);
  return requested;
}

Node envelope_of(Node value) {
  return value.first_of({"orchestrator_input", "attack_results"}).otherwise(value);
}

bool has_description(Node value) {
  return value.first_of({"title", "description", "summary", "issue", "body", "content", "comment"}).is_string();
}

bool has_place(Node value) {
  return value.first_of({"location", "code_location", "affected_files"}) || file_in(value).is_string();
}

/// Returns the envelope's list of findings. Other tools also use keys such as `issues`, so a list under any key but
/// `findings` counts only if its first item looks like a finding.
Node findings_list(Node envelope) {
  if (envelope["findings"].present()) return envelope["findings"];
  Node empty;
  for (const auto* key : {"issues", "comments", "review_comments", "problems"}) {
    const auto list = envelope[key];
    if (!list.is_array()) continue;
    const auto first = list.at(0);
    const bool has_text = has_description(first) || first["message"].is_string();
    if (has_text && (has_place(first) || first["severity"])) return list;
    if (first.present()) return {};
    if (!has_place(envelope) && !has_edits(envelope) && !envelope["options"]) empty = list;
  }
  return empty;
}

/// Reads further lists, such as `security_issues` beside `issues`, but for the items that `findings` has too.
void read_other_lists(Node envelope, Node findings, ReviewContext context, ReportBuilder& builder) {
  static const BytePattern list_key(
      R"((?i)(?:issues|comments|findings|bugs|problems|suggestions|vulnerabilities|concerns|nits)$)");
  static const BytePattern not_open(R"((?i)^(?:resolved|fixed|dismissed|suppressed|ignored|excluded|false|positive))");
  std::set<std::string> known;
  const auto key_of = [](Node item) { return item["id"] ? item["id"].json() : item.json(); };
  for (const auto& [key, list] : envelope.members()) {
    if (!matches(key, list_key) || matches(key, not_open) || list.is_same(findings)) continue;
    if (known.empty()) std::ranges::transform(findings.items(), std::inserter(known, known.end()), key_of);
    context.severity = severity_of_key(key).value_or(Severity::medium);
    auto items = list.items();
    std::erase_if(items, [&](Node item) { return !has_place(item) || !known.insert(key_of(item)).second; });
    builder.each(items, [&](Node item) { read_review_finding({item}, context, builder); });
  }
}

void read_envelope(Node value, const std::string& path, ReviewContext context, ReportBuilder& builder) {
  const auto envelope = envelope_of(value);
  auto& report = builder.report();
  if (report.named) report.requested = read_report_options(envelope, builder);
  report.requested.import_conflicts = envelope["pal_available"].boolean().value_or(false);
  if (envelope["tool"].is_string()) context.tool = envelope["tool"].text();
  context.target = normal_path(envelope["target"].view());

  const SiblingFiles siblings(path, builder);
  const auto read_list = [&](Node list) {
    builder.each(list.items(),
                 [&](Node finding) { read_review_finding(siblings.versions_of(finding), context, builder); });
  };
  const auto findings = findings_list(envelope);
  record_tool_errors(envelope, findings, builder);
  if (!findings.is_object() || findings["id"] || findings["title"]) {
    read_list(findings);
  } else {
    for (const auto& [level, list] : findings.members()) {
      const auto severity = parse_severity(level);
      if (!severity) fail("`findings` must be a list, or a map from severities to lists; it has the key `{}`", level);
      context.severity = *severity;
      read_list(list);
    }
  }
  read_other_lists(envelope, findings, context, builder);
}

bool is_envelope(Node value) {
  const auto findings = findings_list(envelope_of(value));
  return findings.present() && (!findings || findings.is_array() || findings.is_object());
}

void read_findings(Node value, ReportBuilder& builder) {
  read_envelope(value, builder.report().path, {}, builder);
}

bool is_finding(Node value) {
  // A value with a list of issues that `findings_list` rejected is a review's summary, and not a finding.
  if (value["issues"].at(0).is_object()) return false;
  const bool has_line = value.first_of({"line", "start_line", "line_start", "line_number", "lineNumber"}).present();
  return has_description(value) &&
         (value.first_of({"severity", "location", "code_location", "affected_files", "edits", "patch"}) ||
          (file_in(value) && has_line));
}

void read_finding(Node value, ReportBuilder& builder) {
  read_review_finding({value}, {}, builder);
}

bool is_manifest(Node value) {
  return value["source"].is_string() && value["scope"] && !value["findings"] && !value["title"];
}

/// Reads a team review's fix manifest, which names a review report and the severities to fix.
void read_manifest(Node manifest, ReportBuilder& builder) {
  auto& report = builder.report();
  ReviewContext context;
  report.review_scope = join(manifest["scope"].texts(), ",");
  if (!same_name(trim(report.review_scope), "all")) {
    for (const auto word : split(report.review_scope, ',')) {
      const auto severity = parse_severity(word);
      if (!severity) fail("its scope has `{}`. Use `all`, or severities such as critical,high", word);
      context.scope.push_back(*severity);
    }
  }
  const auto run = parent_of(parent_of(report.path));
  auto source = join_path(builder.root(), manifest["source"].view());
  // If the run was moved or made on another machine, its report is still at the usual place inside the run's directory.
  if (!exists(source)) source = fmt::format("{}/{}/{}", run, name_of(parent_of(source)), name_of(source));
  auto bytes = builder.read_beside(source, run);
  if (!bytes)
    fail("its source {} is not in the work tree. Fix the path, or name the review report", manifest["source"].view());
  report.digest = Digest().add(*bytes).hex();
  ParsedValues values;
  try {
    values = parse_saved(std::move(*bytes));
  } catch (const Error& error) {
    fail("{}: {}", manifest["source"].view(), error.what());
  }
  if (values.roots.size() != 1 || !is_envelope(values.roots[0]))
    fail("its source {} is not a review report", manifest["source"].view());
  read_envelope(values.roots[0], source, context, builder);
  if (name_of(parent_of(report.path)) == "fix") record_review_run(run, builder);
}

}  // namespace

const Format findings_format{is_envelope, read_findings};
const Format single_finding_format{is_finding, read_finding};
const Format manifest_format{is_manifest, read_manifest};

}  // namespace fixwright
