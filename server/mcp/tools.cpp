#include "server/mcp/tools.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/output/verify_output.hpp"

namespace fixwright::mcp {
namespace {

/// Describes only the next steps that an agent can take with the tools. The others are the user's to decide.
std::string render_hint(const std::string& cause, const Hint& next) {
  using enum Hint::Kind;
  if (next.kind == unknown_id || next.kind == scan) return cause + " list_findings scans, and shows the ids.";
  if (next.kind == allow || next.kind == select || next.kind == add_fixer || next.kind == use_fixer ||
      next.kind == raise_budget)
    return cause + ". Edit the code yourself, and call commit_fix";
  return next.kind == invalid_new_since ? fmt::format("{}: {}", next.subject, cause) : cause;
}

std::string text_argument(const ToolCall& call, const char* name) {
  return call.arguments.value(name, std::string());
}

template <typename Kind>
Kind request_for(const ToolCall& call) {
  Kind request;
  request.load.directory = call.root;
  return request;
}

Filter filter_of(const ToolCall& call) {
  Filter filter{.rules = split_copies(text_argument(call, "rule"), ','), .new_since = text_argument(call, "new_since")};
  if (const auto path = text_argument(call, "path"); !path.empty()) filter.paths = {path};
  for (const auto& word : split_copies(text_argument(call, "severity"), ',')) {
    const auto severity = parse_severity(trim(word));
    if (!severity) fail("`severity` takes critical, high, medium, low or info, not `{}`.", word);
    filter.severities.push_back(*severity);
  }
  return filter;
}

Json finding_row(const FindingList::Row& row) {
  const auto& finding = row.finding;
  Json json{{"id", finding.id}, {"severity", name(finding.severity)}, {"title", shortened(finding.title, 160)}};
  if (!finding.rule.empty()) json["rule"] = finding.rule;
  if (!finding.place.path.empty()) json["file"] = finding.place.path;
  if (row.line > 0) json["line"] = row.line;
  for (const auto& option : finding.options) {
    if (option.fix.empty() || option.problem) continue;
    if (option.safety == Safety::safe || !json.contains("fix")) json["fix"] = name(option.safety);
  }
  return json;
}

/// The cursor is the id of the page's first finding, so fixes between two calls make no finding slip through.
Json list_page(const ToolCall& call) {
  constexpr std::size_t max_page_size = 6000;  // The rest of an answer is left for warnings.
  const auto cursor = text_argument(call, "cursor");
  auto request = request_for<FilteredRequest>(call);
  request.filter = filter_of(call);
  if (cursor.empty()) request.scan = Request::Scan::if_configured;
  const auto result = call.engine.list(request, std::nullopt, call.host, call.stop);
  if (result.scan_error) call.host.warn(result.scan_error->what());
  const auto list = result.snapshot->list(result.findings);

  auto row = list.rows.begin();
  if (!cursor.empty()) {
    row = std::ranges::find_if(list.rows, [&](const FindingList::Row& each) { return each.finding.id == cursor; });
    if (row == list.rows.end()) fail("the findings have changed. Call list_findings without a cursor.");
  }
  Json answer{{"total", std::ranges::count_if(list.rows, &FindingList::Row::is_pending)}, {"findings", Json::array()}};
  for (std::size_t size = 0; row != list.rows.end(); ++row) {
    if (!row->is_pending()) continue;
    auto json = finding_row(*row);
    size += compact(json).size() + 1;
    if (size > max_page_size && !answer["findings"].empty()) {
      answer["next_cursor"] = row->finding.id;
      break;
    }
    answer["findings"].push_back(std::move(json));
  }
  return answer;
}

Json show_finding(const ToolCall& call) {
  return Json::parse(
      call.engine.show_json(request_for<Request>(call), text_argument(call, "id"), call.host, call.stop, render_hint));
}

/// Returns the first few reasons for the outcomes of one `kind`, each with the findings that it applies to.
Json first_reasons(const Summary& summary, bool (Outcome::*kind)() const) {
  constexpr std::size_t few = 5;
  auto reasons = Json::array();
  for (const auto& group : summary.by_reason(kind)) {
    if (reasons.size() == few) break;
    const auto& refusal = *group.front()->refusal;
    Json reason{{"code", name(refusal.code)}, {"message", refusal.message(render_hint)}, {"count", group.size()}};
    for (std::size_t i = 0; i < std::min(few, group.size()); ++i) reason["ids"].push_back(group[i]->id);
    reasons.push_back(std::move(reason));
  }
  return reasons;
}

Json summary_counts(const Summary& summary) {
  Json answer{{"fixed", summary.count(&Outcome::fixed)},
              {"failed", summary.count(&Outcome::failed)},
              {"skipped", summary.count(&Outcome::skipped)},
              {"commits", summary.commits.size()}};
  if (!summary.commits.empty()) answer["last_commit"] = summary.commits.back();
  if (const auto count = summary.count(&Outcome::fixed_in_place); count > 0) answer["fixed_in_place"] = count;
  if (answer["failed"] != 0) answer["failures"] = first_reasons(summary, &Outcome::failed);
  if (answer["skipped"] != 0) answer["skips"] = first_reasons(summary, &Outcome::skipped);
  return answer;
}

Json apply_fixes(const ToolCall& call) {
  auto request = request_for<FixRequest>(call);
  request.filter = filter_of(call);
  request.scan = Request::Scan::before_fixing;
  request.selecting = FixRequest::Selecting::all;
  request.max_calls = 0;  // One agent must not start another at the user's cost.
  request.spares_earlier_work = !call.arguments.contains("ids");
  if (call.arguments.contains("ids")) {
    if (call.arguments["ids"].empty()) fail("`ids` is empty. Leave it out to apply every safe fix.");
    request.scope = FindingScope{.ids = call.arguments["ids"].get<Strings>()};
  }
  const auto result = call.engine.fix(request, call.host, call.stop);
  if (result.scan_error) call.host.warn(result.scan_error->what());
  if (result.handoff_error) call.host.warn(result.handoff_error->what());
  return summary_counts(result.summary.value());
}

Json verify_changes(const ToolCall& call) {
  auto request = request_for<VerifyRequest>(call);
  request.since = text_argument(call, "since");
  request.runs_checks = call.arguments.value("checks", true);
  return Json::parse(verify_json(call.engine.verify(request, call.host, call.stop)));
}

Json commit_fix(const ToolCall& call) {
  auto request = request_for<OwnFixRequest>(call);
  request.files = call.arguments["files"].get<Strings>();
  request.message = text_argument(call, "message");
  request.ids = call.arguments.value("ids", Strings());
  const auto summary = call.engine.commit(request, call.host, call.stop);
  auto answer = summary_counts(summary);
  if (summary.commits.empty()) answer["error"] = "nothing was committed. Your changes are still in the files.";
  return answer;
}

std::vector<Tool> make_tools() {
  using enum Parameter::Type;
  const auto with_filters = [](Parameter first) {
    return std::vector<Parameter>{
        std::move(first),
        {"new_since", text, "Only findings that are new since this git revision"},
        {"path", text, "Only this file, directory or glob"},
        {"rule", text, "Only these rules or globs, separated by commas"},
        {"severity", text, "Only these severities, separated by commas: critical,high,medium,low,info"}};
  };
  std::vector<Tool> table{
      {"list_findings",
       "Runs the repository's linters and lists the open findings, a page at a time. apply_fixes can fix those whose "
       "`fix` is `safe`.",
       with_filters({"cursor", text, "The last answer's next_cursor. Repeat the filters with it"}), true, list_page},
      {"show_finding",
       "Shows one finding in full: its location, the code around it, its rule's link and the diff of each proposed "
       "fix.",
       {{"id", text, "An id from list_findings", true}},
       true,
       show_finding},
      {"apply_fixes",
       "Applies the linters' own safe fixes, checks them and commits them. A finding in uncommitted work is fixed in "
       "place, with no commit. With no arguments it applies every safe fix, except in what the user had left "
       "uncommitted before this turn.",
       with_filters({"ids", texts, "Only these findings"}), false, apply_fixes},
      {"verify_changes",
       "Compares the working tree with HEAD, and changes nothing. Reports new findings, added suppressions, skipped or "
       "deleted tests and failed checks, and the findings that are fixed. Call it before you finish.",
       {{"since", text, "Compare with the merge base with this git revision instead"},
        {"checks", flag, "Whether to run the checks, such as the tests. Default: true"}},
       true,
       verify_changes},
      {"commit_fix",
       "Commits your edits of some files as a fix, if a rescan shows that findings are gone, none are new, nothing was "
       "suppressed and the checks pass. Other changes stay out of the commit.",
       {{"files", texts, "The files whose changes make up the fix, relative to the repository root", true},
        {"message", text, "The commit message"},
        {"ids", texts, "Findings that must be gone"}},
       false,
       commit_fix}};
  for (auto& tool : table)
    tool.parameters.push_back({"root", text, "The repository root. Default: the project's directory"});
  return table;
}

}  // namespace

const std::vector<Tool>& tools() {
  static const auto table = make_tools();
  return table;
}

Json run_tool(const Tool& tool, const ToolCall& call) {
  constexpr std::size_t max_warnings = 3;
  Json answer;
  try {
    answer = tool.run(call);
  } catch (const Error& error) {
    answer = {{"error", render_hint(error.what(), error.next())}};
  } catch (const std::exception& error) {
    answer = {{"error", error.what()}};
  }
  if (call.host.lacked_consent()) {
    return {{"error", fmt::format("the user has not allowed this repository's commands, or they have changed. Ask the "
                                  "user to run `fixwright trust` in {}. Do not run it yourself.",
                                  call.root)}};
  }
  const auto& warnings = call.host.warnings();
  for (std::size_t i = 0; i < std::min(max_warnings, warnings.size()); ++i)
    answer["warnings"].push_back(shortened(warnings[i], 300));
  if (warnings.size() > max_warnings) answer["warnings_omitted"] = warnings.size() - max_warnings;
  return answer;
}

}  // namespace fixwright::mcp
