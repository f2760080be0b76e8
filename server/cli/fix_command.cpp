#include "server/cli/fix_command.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/output/markdown.hpp"
#include "core/output/questions.hpp"
#include "core/output/summary_output.hpp"
#include "core/system/paths.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/list_command.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"
#include "server/cli/text_output.hpp"

namespace fixwright::cli {
namespace {

Answer parse_answer(const std::string& pair) {
  const auto equals = pair.rfind('=');
  if (equals == std::string::npos) fail("--select takes ID=OPTION, such as {}=A.", pair);
  return {pair.substr(0, equals), pair.substr(equals + 1)};
}

void check_usage(const Arguments& arguments, const FixRequest& request) {
  if (arguments.dry_run && !request.proposal_file.empty())
    fail("--propose runs fixers and checks, and --dry-run runs nothing. Give one of them.");
  if (!request.policy_file.empty() && arguments.all) fail("--policy works with --auto, not with --all.");
  for (const auto& target : {parent_of(request.proposal_file), request.results_directory}) {
    const auto kind = file_info(target, Links::follow).kind;
    if (kind != FileKind::missing && kind != FileKind::directory)
      fail("{} is not a directory. Check --out and --propose.", target);
  }
  if (file_info(request.proposal_file, Links::follow).kind == FileKind::directory)
    fail("{} is a directory. Give --propose the name of a file.", request.proposal_file);
  if (arguments.no_scan && (arguments.scan || request.until_clean))
    fail("--no-scan cannot be combined with --scan or --until-clean.");
  if (!request.until_clean) return;
  if ((request.selecting == FixRequest::Selecting::none && request.policy_file.empty()) || request.has_answers())
    fail("--until-clean needs --all or --auto, and cannot be combined with --select or --selections.");
  if (request.purpose != Purpose::land)
    fail("--until-clean has to change files, so it cannot be combined with --dry-run or --propose.");
}

FixRequest request_for(const Arguments& arguments, bool has_person) {
  auto request = arguments.request;
  for (const auto& pair : arguments.select) request.answers.push_back(parse_answer(pair));
  if (arguments.all) request.selecting = FixRequest::Selecting::all;
  if (arguments.automatic) request.selecting = FixRequest::Selecting::by_policy;
  if (request.selecting == FixRequest::Selecting::none && !request.has_answers()) {
    const bool holds_dialogue = has_person && arguments.format == "text";
    request.asking = holds_dialogue ? FixRequest::Asking::each_finding : FixRequest::Asking::return_questions;
  }
  if (!arguments.scan && !arguments.no_scan) request.scan = Request::Scan::before_fixing;
  if (arguments.dry_run) request.purpose = Purpose::preview;
  if (!request.proposal_file.empty()) request.purpose = Purpose::propose;
  check_usage(arguments, request);
  return request;
}

void print_questions(const FixResult& result, const std::string& format) {
  print_data(questions_json(*result.snapshot->catalog(), result.questions), format);
  if (result.questions.empty()) {
    print_note(
        "No open finding has an option to choose. Run `fixwright list` to see their state. For findings without edits, "
        "add --fixer.");
  } else {
    print_note("Nothing was changed. Answer with --select ID=A or --selections FILE, or choose with --all or --auto.");
  }
}

/// Prints advice on the command as a whole. Advice on a single finding is part of its outcome.
void print_next_steps(const FixRequest& request, const FixResult& result) {
  const auto& summary = *result.summary;
  const auto any_refused_as = [&](Code code) {
    return std::ranges::any_of(summary.outcomes,
                               [&](const Outcome& each) { return each.refusal && each.refusal->code == code; });
  };
  const bool none_selected = std::ranges::all_of(summary.outcomes, &std::string::empty, &Outcome::option);
  const auto total = result.snapshot->catalog()->findings.size();
  if (result.findings.empty() && summary.outcomes.empty() && total > 0) {
    print_note(fmt::format("The filters leave out {}. See --severity, --rule, --path, --changed-since and --new-since.",
                           total == 1 ? "the one finding" : fmt::format("all {} findings", total)));
  }
  if (none_selected && result.by_policy && any_refused_as(Code::policy))
    print_note("The policy selects nothing. Give another with --policy FILE, or apply every safe fix with --all.");
  if (any_refused_as(Code::conflict) && result.from_sources && !result.until_clean && !summary.commits.empty())
    print_note("To scan again and apply the fixes that overlapped, use --until-clean with --all or --auto.");
  if (request.purpose != Purpose::land && !request.results_directory.empty())
    print_note("No fix was made, so --out was not written. `fixwright plan --out` writes the plan.");
  if (any_refused_as(Code::proposed))
    print_note(fmt::format("Nothing was committed. Run `fixwright fix {}` to review and apply the saved fixes.",
                           request.proposal_file));
}

/// Lists the findings that fail the gate and the sources that could not run, and returns the exit status.
int gate_status(const FixResult& result, const Arguments& arguments) {
  if (result.gate && !result.gate->failing.empty() && arguments.format == "text" && result.summary) {
    print("\n");
    print_findings(result.snapshot->list(result.gate->failing));
  }
  try {
    if (result.scan_error) throw Error(*result.scan_error);
    return report_gate(result.gate, arguments);
  } catch (const Error& error) {
    // Fixes may have landed, and the status for a refusal would say that nothing has changed.
    print_error(render_error(error));
    return exit_failed_fixes;
  }
}

/// Git looks for an empty commit before it runs the hook, so it would make one that the hook's fixes have emptied.
int empty_commit_status(const FixResult& result) {
  const bool runs_in_hook = std::getenv("GIT_INDEX_FILE") != nullptr;
  if (!result.has_emptied_index || !runs_in_hook) return exit_ok;
  print_note("Stopped the commit: the fixes have taken back all of its changes, so nothing is left to commit.");
  return exit_failed_fixes;
}

}  // namespace

int print_summary(const Summary& summary, const std::string& signal, const Arguments& arguments) {
  const auto& format = arguments.format;
  const bool staged = arguments.request.overrides.staged;
  if (format == "text" || format == "markdown") {
    const auto text = (format == "text" ? summary_text(summary, staged) : summary_markdown(summary, render)) +
                      (signal.empty() ? "" : '\n' + signal + '\n');
    if (format == "text" && !summary.dry_run) {
      print_prose(text);
    } else {
      print(text);  // Other programs read diffs and Markdown, so these must not be escaped.
    }
  } else {
    print_data(summary_json(summary, render, signal), format);
  }
  return summary.count(&Outcome::failed) > 0 ? exit_failed_fixes : exit_ok;
}

int fix(Engine& engine, const Arguments& arguments) {
  const bool reads_standard_input = std::ranges::count(arguments.request.load.reports, "-") > 0;
  const bool has_person = can_ask(reads_standard_input);
  const auto request = request_for(arguments, has_person);
  TerminalHost host({.asks_for_approval = has_person && !arguments.yes, .suggests_batching = true});
  const auto result = engine.fix(request, host, Interruptible::token());
  // Each path ends the program here, because returning would first free the result, which can be large.
  if (!result.summary) {
    print_questions(result, arguments.format);
    exit_program(gate_status(result, arguments));
  }
  // A hook that has nothing to say should not add a line to every commit.
  const bool is_silent = request.overrides.staged && arguments.format == "text" && result.summary->outcomes.empty();
  const int status = is_silent ? exit_ok : print_summary(*result.summary, result.evaluator_signal, arguments);
  if (result.handoff_error) {
    print_error(render_error(*result.handoff_error));
    const bool changed_something = request.purpose == Purpose::land && result.summary->count(&Outcome::fixed) > 0;
    exit_program(changed_something ? exit_failed_fixes : exit_refused);
  }
  print_next_steps(request, result);
  exit_program(std::max({status, gate_status(result, arguments), empty_commit_status(result)}));
}

int undo_fixes(Engine& engine, const Arguments& arguments) {
  TerminalHost host;
  const auto purpose = arguments.dry_run ? Purpose::preview : Purpose::land;
  return print_summary(engine.undo(arguments.request, arguments.ids, purpose, host, Interruptible::token()), {},
                       arguments);
}

}  // namespace fixwright::cli
