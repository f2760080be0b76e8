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
  if (format != "text") {
    print_data(arguments.by_rule ? to_json(count_by_rule(rows)) : to_json(rows, render), format);
  } else if (!base.empty() && findings.empty()) {
    print_prose(fmt::format("No new findings since {}.\n", base));
  } else {
    print_prose(arguments.by_rule ? rules_text(count_by_rule(rows)) : list_text(rows));
  }
}

std::string gate_failure_text(std::size_t failing, Severity fail_on, const std::string& base) {
  return fmt::format(
      "Failed: {} of severity {}{}. Fix with `fixwright fix{}`, or accept with `fixwright dismiss ID --shared --reason "
      "TEXT`.",
      counted(failing, base.empty() ? "finding" : "new finding"), name(fail_on),
      fail_on == Severity::critical ? "" : " or above", base.empty() ? "" : " --new-since " + base);
}

}  // namespace

int list(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  const auto result = engine.list(arguments.request, arguments.fail_on, host, Interruptible::token());
  if (result.gate_used_stored_scans)
    print_warning("--fail-on goes by the sources' last scan. Add --scan to judge the files as they are now.");
  print_list(*result.snapshot, result.findings, arguments);
  print_stored_warnings(*result.snapshot);

  if (!result.gate) return exit_ok;
  if (result.gate->error) throw Error(*result.gate->error);
  if (result.gate->failing == 0) return exit_ok;
  print_note(gate_failure_text(result.gate->failing, *arguments.fail_on, arguments.request.filter.new_since));
  return exit_failed_fixes;
}

}  // namespace fixwright::cli
