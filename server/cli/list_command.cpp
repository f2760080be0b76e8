#include "server/cli/list_command.hpp"

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/text_output.hpp"

namespace fixwright::cli {
namespace {

/// A source that has not run has found nothing, and its last scan knows nothing of later changes.
void check_scans(const FindingsSnapshot& view, const Arguments& arguments) {
  const auto& reports = view.catalog()->reports;
  const bool uses_scans = std::ranges::any_of(reports, [](const ReportInfo& each) { return !each.source.empty(); });
  if (arguments.scan || !arguments.request.load.discovers()) return;
  for (const auto& source : view.config().sources) {
    if (std::ranges::count(reports, source.name, &ReportInfo::source) == 0)
      fail({Hint::Kind::scan}, "the source `{}` has not been run yet.", source.name);
  }
  if (uses_scans)
    print_warning("--fail-on goes by the sources' last scan. Add --scan to judge the files as they are now.");
}

/// A comparison with the base has let through only what a source could not do there either.
void require_finished(const FindingsSnapshot& view, const Arguments& arguments) {
  for (const auto& report : view.catalog()->reports) {
    if (!report.failures.empty() && (report.source.empty() || arguments.request.filter.new_since.empty()))
      fail("{} is of a run that did not finish, so findings may be missing: {}. Mend that, and run the tool again.",
           report.name, shortened(one_line(report.failures[0]), 300));
  }
}

void print_list(const FindingsSnapshot& view, const FindingIndexes& shown, const Arguments& arguments) {
  static const std::map<std::string, Exporter> exporters{{"sarif", to_sarif},
                                                         {"github", to_github_annotations},
                                                         {"gitlab", to_gitlab_code_quality},
                                                         {"rdjson", to_rdjson}};
  const auto& format = arguments.format;
  if (const auto exporter = exporters.find(format); exporter != exporters.end())
    return print(view.exported(shown, exporter->second));
  const auto list = view.list(shown);
  if (format != "text")
    return print_data(arguments.by_rule ? to_json(count_by_rule(list)) : to_json(list, render), format);
  if (const auto& base = arguments.request.filter.new_since; !base.empty() && shown.empty())
    return print_words(fmt::format("No new findings since {}.\n", base));
  print_words(arguments.by_rule ? rules_text(count_by_rule(list)) : list_text(list));
}

}  // namespace

int print_and_gate(const FindingsSnapshot& view, const FindingIndexes& shown, const Arguments& arguments) {
  if (arguments.fail_on) check_scans(view, arguments);
  print_list(view, shown, arguments);
  if (!arguments.fail_on) return exit_ok;
  const auto failing = std::ranges::count_if(view.list(shown).rows, [&](const FindingList::Row& row) {
    return row.is_pending() && row.finding.severity <= *arguments.fail_on;
  });
  if (failing == 0) {
    require_finished(view, arguments);
    return exit_ok;
  }
  const auto& base = arguments.request.filter.new_since;
  print_note(fmt::format(
      "Failed: {} of severity {}{}. Fix with `fixwright fix{}`, or accept with `fixwright dismiss ID --shared --reason "
      "TEXT`.",
      counted(static_cast<std::size_t>(failing), base.empty() ? "finding" : "new finding"), name(*arguments.fail_on),
      arguments.fail_on == Severity::critical ? "" : " or above", base.empty() ? "" : " --new-since " + base));
  return exit_failed_fixes;
}

}  // namespace fixwright::cli
