#include "server/cli/commands.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"
#include "core/handoff/plan_output.hpp"
#include "core/handoff/team_review.hpp"
#include "core/load/scanning.hpp"
#include "core/plan/planning.hpp"
#include "core/publish/recovery.hpp"
#include "core/setup/agent_presets.hpp"
#include "core/setup/doctor.hpp"
#include "core/setup/starter_config.hpp"
#include "server/cli/fix_command.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/text_output.hpp"
#include "server/cli/wording.hpp"
#include "server/lsp/server.hpp"

namespace fixwright::cli {
namespace {

Catalog look(Project& project, const Arguments& arguments) {
  recover_if_idle(project);
  if (arguments.scan) scan_with_status(project);
  return load_catalog(project, arguments.load);
}

int list(Project& project, const Arguments& arguments) {
  const auto catalog = look(project, arguments);
  const auto shown = apply_filter(project, catalog, arguments.filter, arguments.load.folder);
  const auto findings = list_findings(project, catalog, shown);
  if (!arguments.out.empty()) write_review_files(catalog, project.config(), shown, nullptr, arguments.out);
  if (arguments.format == "text") {
    print(list_text(findings));
  } else if (arguments.format == "sarif") {
    print(to_sarif(project, findings));
  } else {
    print_data(to_json(findings, worded), arguments.format);
  }
  return exit_ok;
}

int plan(Project& project, const Arguments& arguments) {
  const auto catalog = look(project, arguments);
  const auto findings = apply_filter(project, catalog, arguments.filter, arguments.load.folder);
  const auto narrowed =
      findings.size() == catalog.findings.size() ? std::nullopt : std::optional(narrow_plan(catalog, findings));
  const auto& shown = narrowed ? *narrowed : catalog.plan;
  write_review_files(catalog, project.config(), findings, nullptr, arguments.out);
  if (arguments.format == "text") {
    print(plan_text(catalog, shown));
  } else if (arguments.format == "mermaid") {
    print(plan_mermaid(catalog, shown));
  } else {
    print_data(whole_plan_json(catalog, shown), arguments.format);
  }
  return exit_ok;
}

int dismiss_findings(Project& project, const Arguments& arguments) {
  const auto catalog = [&] {
    try {
      return look(project, arguments);
    } catch (const NoReport&) {
      if (!project.config().sources.empty()) throw;
      fail("there is no report to read. Name the one that has {} with --report FILE.", arguments.ids[0]);
    }
  }();
  FindingIndexes findings;
  for (const auto& id : arguments.ids) {
    const auto index = catalog.find(id);
    if (!index)
      fail("no finding has the id {}. `fixwright list` shows the ids; name another report with --report.", id);
    findings.push_back(*index);
  }
  arguments.undo ? undismiss(project, catalog, findings) : dismiss(project, catalog, findings, arguments.reason);
  if (arguments.format != "text") {
    print_data(to_json(list_findings(project, catalog, findings), worded), arguments.format);
    return exit_ok;
  }
  for (const auto index : findings) {
    print(fmt::format("{} {}  {}\n", arguments.undo ? "Reopened" : "Dismissed", catalog.findings[index].id,
                      catalog.findings[index].title));
  }
  return exit_ok;
}

int init(Project& project, const Arguments& arguments) {
  const auto path = join_path(project.root(), config_files[0]);
  if (exists(path) && arguments.agent.empty())
    fail("{} exists already. Edit it, or remove it and run this again.", config_files[0]);
  if (exists(path)) {
    if (std::ranges::count(project.config().fixers, arguments.agent, &Fixer::name) > 0)
      fail("{} has a fixer named {} already.", config_files[0], arguments.agent);
    append_file(path, agent_config(arguments.agent));
    print(fmt::format("Added the fixer {} to {}.\n", arguments.agent, config_files[0]));
    return exit_ok;
  }
  const auto starter = starter_config(project, arguments.agent);
  write_file(path, starter.text);
  print(fmt::format("Wrote {}:\n{}\nNext: `fixwright doctor` tries the checks, and `fixwright fix` scans and fixes.\n",
                    config_files[0], indented(join(starter.notes, "\n"), "  ")));
  return exit_ok;
}

int doctor(Project& project, const Arguments& arguments) {
  constexpr std::array words{"ok", "note", "problem"};
  constexpr std::array colours{Colour::green, Colour::yellow, Colour::red};
  const Interruptible interruptible;
  if (arguments.scan) scan_with_status(project);
  std::vector<Diagnosis> all;
  examine(
      project, arguments.load,
      [&](Diagnosis diagnosis) {
        diagnosis.text = worded(diagnosis.text, diagnosis.next);
        const auto verdict = static_cast<std::size_t>(diagnosis.verdict);
        const auto text = indented(printable(diagnosis.subject + ": " + diagnosis.text), "         ");
        if (arguments.format == "text")
          print(paint(colours.at(verdict), fmt::format("{:<9}", words.at(verdict))) + text.substr(9));
        all.push_back(std::move(diagnosis));
      },
      show_activity, Interruptible::token());
  if (arguments.format != "text") {
    JsonWriter out;
    out.open('{').key("diagnoses").objects(all, [&](const Diagnosis& each) {
      out.field("verdict", words.at(static_cast<std::size_t>(each.verdict)))
          .field("subject", each.subject)
          .field("text", each.text);
    });
    print_data(out.close('}').finish(), arguments.format);
  }
  return std::ranges::count(all, Diagnosis::Verdict::problem, &Diagnosis::verdict) > 0 ? exit_failed_fixes : exit_ok;
}

void apply_flags(Config& config, const Arguments& arguments) {
  for (const auto& command : arguments.checks) {
    if (trim(command).empty()) fail("--check needs a command.");
    config.checks.push_back({{shortened(one_line(command), 60), command}, {}, false, false, CheckMode::each, true});
  }
  for (auto& check : config.checks) check.mode = arguments.check_mode.value_or(check.mode);
  if (arguments.fixer.empty()) return;
  const auto named = std::ranges::find(config.fixers, arguments.fixer, &Fixer::name);
  config.fixers = {named != config.fixers.end() ? *named
                                                : Fixer{{shortened(one_line(arguments.fixer), 60), arguments.fixer}}};
}

}  // namespace

int run_command(Arguments arguments) {
  if (arguments.command == "lsp") return lsp::serve();
  watch_for_interrupts();
  arguments.load.folder = current_folder();
  Project project(arguments.load.folder, print_warning);
  project.require_repository();
  apply_flags(project.config(), arguments);

  const std::map<std::string, int (*)(Project&, const Arguments&)> commands{
      {"list", list}, {"plan", plan},    {"fix", fix}, {"undo", undo_fixes}, {"dismiss", dismiss_findings},
      {"init", init}, {"doctor", doctor}};
  try {
    leave(commands.at(arguments.command)(project, arguments));
  } catch (const Error& error) {
    print_error(worded_error(error));
    leave(exit_refused);
  }
}

}  // namespace fixwright::cli
