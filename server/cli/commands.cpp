#include "server/cli/commands.hpp"

#include <algorithm>
#include <map>

#include "core/app/engine.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"
#include "core/output/plan_output.hpp"
#include "core/system/paths.hpp"
#include "server/cli/agents/connect_command.hpp"
#include "server/cli/agents/hook_command.hpp"
#include "server/cli/fix_command.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/list_command.hpp"
#include "server/cli/own_change_commands.hpp"
#include "server/cli/reply_command.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"
#include "server/cli/text_output.hpp"
#include "server/cli/verbose.hpp"
#include "server/lsp/server.hpp"
#include "server/mcp/server.hpp"

namespace fixwright::cli {
namespace {

int plan(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  const auto result = engine.plan(arguments.request, host, Interruptible::token());
  const auto& catalog = *result.snapshot->catalog();
  if (arguments.format == "text") {
    print_prose(plan_text(result));
  } else if (arguments.format == "mermaid") {
    print(plan_mermaid(catalog, *result.plan));
  } else {
    print_data(whole_plan_json(catalog, *result.plan), arguments.format);
  }
  return exit_ok;
}

/// The operands of `dismiss` are ids and not reports, so its errors must point to --report.
[[noreturn]] void rethrow_for_dismiss(const Arguments& arguments) {
  try {
    throw;
  } catch (const NoReport& error) {
    if (error.next().kind == Hint::Kind::scan) throw;
    fail("there is no report to read. Name the one that has {} with --report FILE.", arguments.ids[0]);
  } catch (const Error& error) {
    if (error.next().kind != Hint::Kind::unknown_id) throw;
    fail("{} `fixwright list` shows the ids; name another report with --report.", error.what());
  }
}

int dismiss_findings(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  std::shared_ptr<const FindingsSnapshot> snapshot;
  FindingIndexes findings;
  try {
    snapshot = engine.load(arguments.request, host, Interruptible::token());
    for (const auto& id : arguments.ids) findings.push_back(finding_with_id(*snapshot->catalog(), id));
  } catch (const Error&) {
    rethrow_for_dismiss(arguments);
  }
  const auto reason = arguments.undo ? std::nullopt : std::optional(arguments.reason);
  const auto audience = arguments.shared ? Audience::team : Audience::user;
  const auto result = Engine::dismiss(*snapshot, findings, reason, audience, host);

  if (arguments.format != "text") {
    print_data(to_json(result.snapshot->list(findings), render), arguments.format);
    print_stored_warnings(*result.snapshot);
    return exit_ok;
  }
  for (const auto index : findings) {
    const auto& finding = snapshot->catalog()->findings[index];
    print(fmt::format("{} {}  {}\n", arguments.undo ? "Reopened" : "Dismissed", finding.id, finding.title));
  }
  if (!result.file_to_commit.empty()) {
    const auto* step = arguments.request.overrides.staged ? "Stage" : "Commit";
    print(fmt::format("{} {} to share {}.{}\n", step, result.file_to_commit, findings.size() == 1 ? "it" : "them",
                      arguments.reason.empty() ? " Add --reason to tell reviewers why." : ""));
  }
  return exit_ok;
}

int init(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  if (const auto notes = engine.init(arguments.request, arguments.agent, host, Interruptible::token())) {
    print(fmt::format(
        "Wrote {}:\n{}\nNext: run `fixwright doctor` to test this setup, and `fixwright fix` to scan and fix.\n",
        config_files[0], indented(join(*notes, "\n"), "  ")));
  } else {
    print(fmt::format("Added the fixer {} to {}.\n", arguments.agent, config_files[0]));
  }
  return exit_ok;
}

int doctor(Engine& engine, const Arguments& arguments) {
  TerminalHost host({.prints_diagnoses = arguments.format == "text"});
  const auto diagnoses = engine.doctor(arguments.request, arguments.quick, host, Interruptible::token());
  if (arguments.format != "text") {
    JsonWriter out;
    out.open('{').key("diagnoses").objects(diagnoses, [&](const Diagnosis& diagnosis) {
      out.field("verdict", level_name(diagnosis.level))
          .field("subject", diagnosis.subject)
          .field("text", render(diagnosis.text, diagnosis.next));
    });
    print_data(out.close('}').finish(), arguments.format);
  }
  const bool has_problem = std::ranges::count(diagnoses, Diagnosis::Level::problem, &Diagnosis::level) > 0;
  return has_problem ? exit_failed_fixes : exit_ok;
}

int trust(Engine& engine, const Arguments& arguments) {
  const auto root = Engine::root_of(arguments.request.load.directory);
  if (arguments.revoke) {
    Engine::revoke_trust(root);
    print("Editors will ask again before they run this repository's commands.\n");
    return exit_ok;
  }
  TerminalHost host;
  const auto commands = engine.commands(arguments.request, host);
  if (commands.empty()) {
    print("This repository has no commands, so there is nothing to allow.\n");
    return exit_ok;
  }
  print(fmt::format("The commands of {}:\n{}", printable(root), indented(printable(join(commands, "\n")), "  ")));
  if (!arguments.yes) {
    if (!can_ask(false)) fail("there is no terminal to ask on. Read the commands, and give --yes to allow them.");
    const auto answer =
        lower(ask("Let editors and the MCP server run them? [y/N] ", Interruptible::token()).value_or(""));
    if (answer != "y" && answer != "yes") fail("nothing was allowed.");
  }
  Engine::trust(root, commands);
  print("Editors may run them until they change. `fixwright trust --revoke` withdraws the permission.\n");
  return exit_ok;
}

}  // namespace

int run_command(Arguments arguments) {
  if (arguments.verbose) log_commands();
  if (arguments.command == "lsp") return lsp::serve();
  if (arguments.command == "mcp") return mcp::serve(std::chrono::seconds(arguments.answer_within_seconds));
  const bool staged = arguments.request.overrides.staged;
  if (staged && Engine::runs_inside_own_commit()) return exit_ok;
  watch_for_interrupts();
  if (arguments.command == "hook") exit_program(answer_hook(arguments));
  if (arguments.format == "github") expect_workflow_log();
  arguments.request.load.directory = current_directory();
  if (arguments.scan && !staged) arguments.request.scan = Request::Scan::always;
  Engine engine(arguments.request.load.directory);
  const std::map<std::string, int (*)(Engine&, const Arguments&)> commands{{"list", list},
                                                                           {"plan", plan},
                                                                           {"fix", fix},
                                                                           {"undo", undo_fixes},
                                                                           {"dismiss", dismiss_findings},
                                                                           {"init", init},
                                                                           {"doctor", doctor},
                                                                           {"trust", trust},
                                                                           {"reply", reply},
                                                                           {"show", show},
                                                                           {"verify", verify},
                                                                           {"commit", commit},
                                                                           {"log", log_fixes},
                                                                           {"connect", connect_to_agent}};
  try {
    exit_program(commands.at(arguments.command)(engine, arguments));
  } catch (const Error& error) {
    print_error(render_error(error));
    exit_program(exit_refused);
  }
}

}  // namespace fixwright::cli
