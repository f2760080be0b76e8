#include "server/cli/agents/hook_command.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "core/app/engine.hpp"
#include "core/base/unicode.hpp"
#include "core/data/json_writer.hpp"
#include "core/data/node.hpp"
#include "core/exec/shell.hpp"
#include "core/output/verify_output.hpp"
#include "core/system/files.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"

namespace fixwright::cli {
namespace {

constexpr auto no_objection = "{}\n";

/// The parts of an event that matter here, whichever agent has sent it.
struct AgentEvent {
  enum class Kind : std::uint8_t { other, turn_begins, turn_ends };
  Kind kind = Kind::other;
  std::string session_id;
  std::string directory;
  bool was_interrupted = false;
};

AgentEvent read_agent_event(const Arguments& arguments) {
  if (::isatty(STDIN_FILENO) != 0)
    fail(
        "`hook` is run by a coding agent, which sends an event on standard input. To check your own changes, run "
        "`fixwright verify`.");
  const auto document = Document::parse(read_all(STDIN_FILENO, "the event"));
  if (!document) fail("the agent's event on standard input is not JSON.");
  const auto root = document->root();
  const auto first_of = [&](const Strings& keys) {
    for (const auto& key : keys) {
      if (!root[key].text().empty()) return root[key].text();
    }
    return std::string();
  };
  AgentEvent event{.session_id = first_of({"session_id", "sessionId", "conversation_id"}),
                   .directory = first_of({"cwd"})};
  for (const auto workspace_root : root["workspace_roots"].items()) {
    if (event.directory.empty()) event.directory = workspace_root.text();
  }
  if (event.directory.empty()) event.directory = current_directory();
  const auto status = first_of({"status"});
  event.was_interrupted = status == "aborted" || status == "error";

  static const std::set<std::string> beginnings{"sessionstart", "userpromptsubmit", "userpromptsubmitted",
                                                "beforesubmitprompt", "beforeagent"};
  static const std::set<std::string> ends{"stop", "agentstop", "afteragent"};
  const auto name = lower(arguments.event.empty() ? first_of({"hook_event_name", "hookEventName"}) : arguments.event);
  // An agent that shortens its context starts a session in the middle of a turn.
  if (beginnings.contains(name) && first_of({"source"}) != "compact") event.kind = AgentEvent::Kind::turn_begins;
  if (ends.contains(name)) event.kind = AgentEvent::Kind::turn_ends;
  return event;
}

std::size_t size_in_json(const std::string& text) {
  return JsonWriter().string(text).finish().size();
}

/// Returns the command that applies the safe fixes of the verdict's problems, or an empty string if there are none.
std::string safe_fix_command(const TurnVerdict& verdict) {
  constexpr std::size_t max_size_of_paths = 800;
  std::set<std::string> files;
  for (const auto& problem : verdict.problems) {
    if (problem.has_safe_fix) files.insert(problem.file);
  }
  if (files.empty()) return {};
  std::string command = "fixwright fix --all --commit none --severity critical,high,medium,low";
  // A merge base would lack the user's uncommitted work, whose findings would then be fixed too.
  if (!verdict.base.empty()) command += fmt::format(" --new-since {:.12} --no-merge-base", verdict.base);
  // The paths spare the sources that have nothing to fix.
  std::string paths;
  for (const auto& file : files) paths += " --path " + shell_quoted(file);
  return size_in_json(paths) <= max_size_of_paths ? command + paths : command;
}

std::string line_for_agent(const Problem& problem) {
  const std::size_t limit = problem.code == Code::check_failed ? 1200 : 400;
  return fmt::format("- {} [{}]\n", shortened(printable(problem_line(problem)), limit), name(problem.code));
}

/// The reason is so short that an answer can hold it twice and stay under 8 KB.
std::string reason_for_agent(const TurnVerdict& verdict) {
  constexpr std::size_t max_size_of_list = 2600;
  // The rare kinds come first, so that a long list of findings cannot push them out.
  auto problems = verdict.problems;
  std::ranges::stable_partition(problems, [](const Problem& each) { return each.code != Code::new_findings; });
  std::string list;
  std::size_t shown = 0;
  for (const auto& problem : problems) {
    const auto line = line_for_agent(problem);
    if (size_in_json(list + line) > max_size_of_list) break;
    list += line;
    ++shown;
  }
  if (shown < problems.size()) list += fmt::format("- and {} more\n", problems.size() - shown);
  auto reason =
      fmt::format("fixwright found {} in the changes of this turn:\n{}", counted(problems.size(), "problem"), list);
  if (const auto command = safe_fix_command(verdict); !command.empty())
    reason += fmt::format("This applies the safe fixes: `{}`\n", command);
  return reason +
         "Fix the causes. Do not suppress a finding, skip a test or change a linter's settings. If the user asked for "
         "such a change, keep it and say so.";
}

std::string block_answer(const std::string& reason, const std::string& agent) {
  JsonWriter out;
  const auto write_block = [&] { out.field("decision", "block").field("reason", reason); };
  out.object([&] {
    if (agent != "vscode") write_block();
    // VS Code reads Copilot's hook files too, so that agent gets both forms.
    if (agent != "vscode" && agent != "copilot") return;
    out.key("hookSpecificOutput").object([&] {
      out.field("hookEventName", "Stop");
      write_block();
    });
  });
  return out.finish();
}

std::string answer_to_event(const Arguments& arguments) {
  const auto event = read_agent_event(arguments);
  if (event.kind == AgentEvent::Kind::other || Engine::runs_inside_fixer()) return no_objection;
  Engine engine(event.directory);
  TerminalHost host;
  if (event.kind == AgentEvent::Kind::turn_begins) {
    engine.begin_turn(event.session_id, host);
    return no_objection;
  }
  TurnRequest request;
  request.load.directory = event.directory;
  request.session_id = event.session_id;
  request.runs_checks = arguments.hook_runs_checks;
  request.was_interrupted = event.was_interrupted;
  const auto verdict = engine.end_turn(request, host, Interruptible::token());
  if (verdict.sends_back) return block_answer(reason_for_agent(verdict), lower(arguments.agent));
  if (!verdict.problems.empty())
    print_warning(fmt::format("the agent has used up its attempts, and leaves {}. Run `fixwright verify` for details.",
                              counted(verdict.problems.size(), "problem")));
  return no_objection;
}

}  // namespace

int answer_hook(const Arguments& arguments) {
  std::string answer = no_objection;
  try {
    answer = answer_to_event(arguments);
  } catch (const Error& error) {
    print_warning("the agent's changes were not verified: " + render_error(error));
  } catch (const std::exception& error) {
    print_warning(fmt::format("the agent's changes were not verified: {}", error.what()));
  }
  print(answer);
  return exit_ok;
}

}  // namespace fixwright::cli
