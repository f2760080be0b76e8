#include "server/cli/commands.hpp"

#include <algorithm>
#include <map>

#include "core/app/engine.hpp"
#include "core/base/unicode.hpp"
#include "core/config/shared_dismissals.hpp"
#include "core/data/json_writer.hpp"
#include "core/handoff/team_review.hpp"
#include "core/output/plan_output.hpp"
#include "core/plan/planning.hpp"
#include "core/state/trusted.hpp"
#include "core/system/paths.hpp"
#include "server/cli/fix_command.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/list_command.hpp"
#include "server/cli/reply_command.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"
#include "server/cli/text_output.hpp"
#include "server/cli/verbose.hpp"
#include "server/lsp/server.hpp"

namespace fixwright::cli {
namespace {

void scan_if_asked(Engine& engine, const Arguments& arguments) {
  TerminalHost host({});
  if (arguments.scan) engine.scan(arguments.request, host, Interruptible::token());
}

std::shared_ptr<const FindingsSnapshot> load(Engine& engine, const Arguments& arguments) {
  scan_if_asked(engine, arguments);
  return engine.load(arguments.request);
}

FindingIndexes filtered(const FindingsSnapshot& view, const Arguments& arguments) {
  TerminalHost host({});
  return Engine::filter(view, arguments.request.filter, arguments.request.load.directory, host, Interruptible::token());
}

int list(Engine& engine, const Arguments& arguments) {
  const auto view = load(engine, arguments);
  const auto shown = filtered(*view, arguments);
  if (const auto& directory = arguments.request.results_directory; !directory.empty())
    write_review_files({{view->catalog(), shown}}, view->config(), nullptr, directory);
  return print_and_gate(*view, shown, arguments);
}

int plan(Engine& engine, const Arguments& arguments) {
  const auto& request = arguments.request;
  const auto view = load(engine, arguments);
  const auto& catalog = *view->catalog();
  const auto findings = filtered(*view, arguments);
  const auto narrowed =
      findings.size() == catalog.findings.size() ? std::nullopt : std::optional(narrow_plan(catalog, findings));
  const auto& shown = narrowed ? *narrowed : catalog.plan;
  write_review_files({{view->catalog(), findings}}, view->config(), nullptr, request.results_directory);
  if (arguments.format == "text") {
    print_words(plan_text(catalog, shown));
  } else if (arguments.format == "mermaid") {
    print(plan_mermaid(catalog, shown));
  } else {
    print_data(whole_plan_json(catalog, shown), arguments.format);
  }
  return exit_ok;
}

int dismiss_findings(Engine& engine, const Arguments& arguments) {
  const auto view = [&] {
    try {
      return load(engine, arguments);
    } catch (const NoReport& error) {
      if (error.next().kind == Hint::Kind::scan) throw;
      fail("there is no report to read. Name the one that has {} with --report FILE.", arguments.ids[0]);
    }
  }();
  const auto& catalog = *view->catalog();
  FindingIndexes findings;
  for (const auto& id : arguments.ids) {
    const auto index = catalog.find(id);
    if (!index)
      fail("no finding has the id {}. `fixwright list` shows the ids; name another report with --report.", id);
    findings.push_back(*index);
  }
  const auto after = Engine::dismiss(*view, findings, arguments.undo ? std::nullopt : std::optional(arguments.reason),
                                     arguments.shared ? Audience::team : Audience::user);
  if (arguments.format != "text") {
    print_data(to_json(after->list(findings), render), arguments.format);
    return exit_ok;
  }
  for (const auto index : findings)
    print(fmt::format("{} {}  {}\n", arguments.undo ? "Reopened" : "Dismissed", catalog.findings[index].id,
                      catalog.findings[index].title));
  if (arguments.shared && !arguments.undo) {
    print(fmt::format("Commit {} to share {}.{}\n", shared_dismissals_file, findings.size() == 1 ? "it" : "them",
                      arguments.reason.empty() ? " A --reason would help its reviewers." : ""));
  }
  return exit_ok;
}

int init(Engine& engine, const Arguments& arguments) {
  if (const auto notes = engine.init(arguments.request, arguments.agent)) {
    print(
        fmt::format("Wrote {}:\n{}\nNext: `fixwright doctor` tries the checks, and `fixwright fix` scans and fixes.\n",
                    config_files[0], indented(join(*notes, "\n"), "  ")));
  } else {
    print(fmt::format("Added the fixer {} to {}.\n", arguments.agent, config_files[0]));
  }
  return exit_ok;
}

int doctor(Engine& engine, const Arguments& arguments) {
  constexpr std::array words{"ok", "note", "problem"};
  constexpr std::array colours{Colour::green, Colour::yellow, Colour::red};
  scan_if_asked(engine, arguments);
  std::vector<Diagnosis> all;
  const auto tell = [&](Diagnosis diagnosis) {
    diagnosis.text = render(diagnosis.text, diagnosis.next);
    const auto verdict = static_cast<std::size_t>(diagnosis.verdict);
    const auto text = indented(printable(diagnosis.subject + ": " + diagnosis.text), "         ");
    if (arguments.format == "text")
      print(paint(colours.at(verdict), fmt::format("{:<9}", words.at(verdict))) + text.substr(9));
    all.push_back(std::move(diagnosis));
  };
  TerminalHost host({});
  engine.doctor(arguments.request, tell, host, Interruptible::token());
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

int trust(Engine& engine, const Arguments& arguments) {
  const auto root = Engine::root_of(arguments.request.load.directory);
  if (arguments.revoke) {
    forget_trust(root);
    print("Editors will ask again before they run this repository's commands.\n");
    return exit_ok;
  }
  const auto commands = engine.commands(arguments.request);
  if (commands.empty()) {
    print("This repository has no commands, so there is nothing to allow.\n");
    return exit_ok;
  }
  print(fmt::format("The commands of {}:\n{}", printable(root), indented(printable(join(commands, "\n")), "  ")));
  if (!arguments.yes) {
    if (!can_ask(false)) fail("there is no terminal to ask on. Read the commands, and give --yes to allow them.");
    const auto answer = lower(ask("Let editors run them? [y/N] ", Interruptible::token()).value_or(""));
    if (answer != "y" && answer != "yes") fail("nothing was allowed.");
  }
  remember_trust(root, commands);
  print("Editors may run them until they change. `fixwright trust --revoke` takes that back.\n");
  return exit_ok;
}

}  // namespace

int run_command(Arguments arguments) {
  if (arguments.verbose) tell_of_commands();
  if (arguments.command == "lsp") return lsp::serve();
  watch_for_interrupts();
  if (arguments.format == "github") expect_workflow_log();
  arguments.request.load.directory = current_directory();
  arguments.request.warn = print_warning;
  Engine engine(arguments.request.load.directory);
  const std::map<std::string, int (*)(Engine&, const Arguments&)> commands{
      {"list", list}, {"plan", plan},     {"fix", fix},     {"undo", undo_fixes}, {"dismiss", dismiss_findings},
      {"init", init}, {"doctor", doctor}, {"trust", trust}, {"reply", reply}};
  try {
    leave(commands.at(arguments.command)(engine, arguments));
  } catch (const Error& error) {
    print_error(render_error(error));
    leave(exit_refused);
  }
}

}  // namespace fixwright::cli
