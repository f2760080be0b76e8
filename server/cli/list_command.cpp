#include "server/cli/list_command.hpp"

#include <map>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"
#include "server/cli/text_output.hpp"

namespace fixwright::cli {
namespace {

void print_list(const FindingsSnapshot& snapshot, const FindingIndexes& findings, const Arguments& arguments) {
  static const std::map<std::string, Exporter> exporters{{"sarif", to_sarif},
                                                         {"github", to_github_annotations},
                                                         {"gitlab", to_gitlab_code_quality},
                                                         {"rdjson", to_rdjson}};
  const auto& format = arguments.format;
  if (const auto exporter = exporters.find(format); exporter != exporters.end()) {
    print(snapshot.exported(findings, exporter->second));
    return;
  }
  const auto rows = snapshot.list(findings);
  const auto& base = arguments.request.filter.new_since;
  if (format == "json" && !arguments.by_rule) {
    print(to_json(rows, render, JsonWriter().stream_to(print)));
  } else if (format != "text") {
    print_data(arguments.by_rule ? to_json(count_by_rule(rows)) : to_json(rows, render), format);
  } else if (arguments.request.overrides.staged && findings.empty()) {
    print_prose("The staged changes add no new findings.\n");
  } else if (!base.empty() && findings.empty()) {
    print_prose(fmt::format("No new findings since {}.\n", base));
  } else if (arguments.by_rule) {
    print_prose(rules_text(count_by_rule(rows)));
  } else {
    print_findings(rows);
    print_prose(list_totals(rows));
  }
}

}  // namespace

int report_gate(const std::optional<GateResult>& gate, const Arguments& arguments) {
  if (!gate) return exit_ok;
  if (gate->error) throw Error(*gate->error);
  if (gate->failing.empty()) return exit_ok;
  const auto& request = arguments.request;
  const auto& base = request.filter.new_since;
  const bool staged = request.overrides.staged;
  const auto fail_on = request.fail_on.value();
  auto how_to_fix =
      fmt::format("Fix with `fixwright fix{}{}{}`", staged ? " --staged" : "",
                  base.empty() ? "" : " --new-since " + base, request.uses_merge_base ? "" : " --no-merge-base");
  if (arguments.command == "fix") how_to_fix = "Fix by hand";
  // After a refused `git commit -a`, the changes are not staged.
  const auto* accept = staged && arguments.command == "fix" ? "stage your changes and accept" : "accept";
  print_note(fmt::format("Failed: {} of severity {}{}. {}, or {} with `fixwright dismiss ID{} --shared --reason TEXT`.",
                         counted(gate->failing.size(), base.empty() && !staged ? "finding" : "new finding"),
                         name(fail_on), fail_on == Severity::critical ? "" : " or above", how_to_fix, accept,
                         staged ? " --staged" : ""));
  return exit_failed_fixes;
}

int list(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  const auto result = engine.list(arguments.request, arguments.request.fail_on, host, Interruptible::token());
  if (result.gate_used_stored_scans)
    print_warning("--fail-on uses the results of the last scan. Add --scan to check the files as they are now.");
  // With a source missing, the text for an empty list would call the staged changes clean.
  const bool would_mislead =
      result.snapshot->staged_scan_error() && result.findings.empty() && arguments.format == "text";
  if (!would_mislead) print_list(*result.snapshot, result.findings, arguments);
  print_stored_warnings(*result.snapshot);
  if (result.scan_error) throw Error(*result.scan_error);
  return report_gate(result.gate, arguments);
}

}  // namespace fixwright::cli
