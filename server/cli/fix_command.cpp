#include "server/cli/fix_command.hpp"

#include <algorithm>

#include "core/handoff/evaluator.hpp"
#include "core/output/markdown.hpp"
#include "core/output/questions.hpp"
#include "core/output/summary_output.hpp"
#include "core/system/paths.hpp"
#include "server/cli/dialogue.hpp"
#include "server/cli/hints.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"
#include "server/cli/text_output.hpp"

namespace fixwright::cli {
namespace {

int print_summary(const Summary& summary, const std::string& signal, const std::string& format) {
  if (format == "text" || format == "markdown") {
    const auto text = (format == "text" ? summary_text(summary) : summary_markdown(summary, render)) +
                      (signal.empty() ? "" : '\n' + signal + '\n');
    // A diff and Markdown must stay as they are.
    format == "text" && !summary.dry_run ? print_words(text) : print(text);
  } else {
    print_data(summary_json(summary, render, signal), format);
  }
  return summary.count(&Outcome::failed) > 0 ? exit_failed_fixes : exit_ok;
}

std::optional<std::vector<Answer>> answers_in(const Arguments& arguments) {
  if (arguments.select.empty() && arguments.selections.empty()) return std::nullopt;
  auto answers = arguments.selections.empty() ? std::vector<Answer>() : read_answers(arguments.selections);
  for (const auto& pair : arguments.select) {
    const auto equals = pair.rfind('=');
    if (equals == std::string::npos) fail("--select takes ID=OPTION, such as {}=A.", pair);
    answers.push_back({pair.substr(0, equals), pair.substr(equals + 1)});
  }
  return answers;
}

void check_usage(const Arguments& arguments, const FixRequest& request) {
  if (arguments.dry_run && !request.proposal_file.empty())
    fail("--propose runs fixers and checks, and --dry-run runs nothing. Give one of them.");
  if (request.policy && arguments.all) fail("--policy goes with --auto, not with --all.");
  for (const auto& target : {parent_of(request.proposal_file), request.results_directory}) {
    const auto kind = file_info(target, Links::follow).kind;
    if (kind != FileKind::missing && kind != FileKind::directory)
      fail("{} is not a folder. Check --out and --propose.", target);
  }
  if (file_info(request.proposal_file, Links::follow).kind == FileKind::directory)
    fail("{} is a folder. Give --propose the name of a file.", request.proposal_file);
  if (arguments.no_scan && (arguments.scan || request.until_clean))
    fail("--no-scan goes with neither --scan nor --until-clean.");
  if (!request.until_clean) return;
  if ((request.selecting == FixRequest::Selecting::none && !request.policy) || request.answers)
    fail("--until-clean chooses by itself. Give it --all or --auto, and no selection.");
  if (request.purpose != Purpose::land)
    fail("--until-clean has to change files, so it goes with neither --dry-run nor --propose.");
}

FixRequest request_for(const Arguments& arguments) {
  auto request = arguments.request;
  request.answers = answers_in(arguments);
  if (!arguments.policy.empty()) {
    request.policy = read_policy(Setting::load(arguments.policy));
    request.overrides.protected_files.push_back(real_path(arguments.policy));
  }
  if (arguments.all) request.selecting = FixRequest::Selecting::all;
  if (arguments.automatic) request.selecting = FixRequest::Selecting::by_policy;
  // The user's own change has mended the finding, so a new scan would no longer know its id.
  const bool by_hand = request.answers && std::ranges::any_of(*request.answers, [](const Answer& answer) {
                         return same_name(trim(answer.option), "manual");
                       });
  if (!arguments.no_scan && (arguments.scan || !by_hand))
    request.scan = arguments.scan ? FixRequest::Scan::always : FixRequest::Scan::unless_reports_are_named;
  if (arguments.dry_run) request.purpose = Purpose::preview;
  if (!request.proposal_file.empty()) request.purpose = Purpose::propose;
  check_usage(arguments, request);
  return request;
}

bool ask_or_print_questions(const Questions& questions, bool can_ask, const std::string& format) {
  const auto open = questions.selector.askable();
  if (!can_ask || format != "text") {
    print_data(questions_json(*questions.view.catalog(), open), format);
    print_note(
        open.empty()
            ? "No open finding has an option to choose. `fixwright list` shows their state; --fixer takes those "
              "without edits."
            : "Nothing was changed. Answer with --select ID=A or --selections FILE, or choose with --all or --auto.");
    return false;
  }
  if (open.empty()) return true;
  questions.require_committable();
  hold_dialogue(questions);
  print("\n");
  return true;
}

/// Reasons belong to findings; these are about the command as a whole.
void name_next_step(const FixRequest& request, const FixResult& result) {
  const auto& summary = *result.summary;
  const auto any = [&](Code code) {
    return std::ranges::any_of(summary.outcomes,
                               [&](const Outcome& each) { return each.refusal && each.refusal->code == code; });
  };
  const bool none_selected = std::ranges::all_of(summary.outcomes, &std::string::empty, &Outcome::option);
  if (const auto total = result.view->catalog()->findings.size();
      result.findings.empty() && summary.outcomes.empty() && total > 0)
    print_note(fmt::format("The filters leave out {}. See --severity, --rule, --path, --changed-since and --new-since.",
                           total == 1 ? "the one finding" : fmt::format("all {} findings", total)));
  if (none_selected && result.by_policy && any(Code::policy))
    print_note("The policy selects nothing. Give another with --policy FILE, or take every safe fix with --all.");
  if (any(Code::conflict) && result.from_sources && !result.until_clean && !summary.commits.empty())
    print_note("With --all or --auto, --until-clean scans again and takes the fixes that overlapped.");
  if (request.purpose != Purpose::land && !request.results_directory.empty())
    print_note("Nothing landed, so --out was not written. `fixwright plan --out` writes the plan.");
  if (any(Code::proposed))
    print_note(fmt::format("Nothing was committed. `fixwright fix {}` offers them.", request.proposal_file));
}

}  // namespace

int fix(Engine& engine, const Arguments& arguments) {
  auto request = request_for(arguments);
  const bool has_person = can_ask(std::ranges::count(request.load.reports, "-") > 0);
  if (request.selecting == FixRequest::Selecting::none && !request.answers)
    request.ask = [&](const Questions& questions) {
      return ask_or_print_questions(questions, has_person, arguments.format);
    };
  TerminalHost host({.asks = has_person && !arguments.yes, .suggests_batching = true});
  const auto result = engine.fix(request, host, Interruptible::token());
  if (!result.summary) leave(exit_ok);

  const auto signal =
      request.purpose == Purpose::land ? evaluator_signal(*result.view->catalog(), *result.summary) : "";
  const int status = print_summary(*result.summary, signal, arguments.format);
  result.trouble ? print_error(render_error(*result.trouble)) : name_next_step(request, result);
  if (!result.trouble) leave(status);
  leave(request.purpose != Purpose::land || result.summary->count(&Outcome::fixed) == 0 ? exit_refused
                                                                                        : exit_failed_fixes);
}

int undo_fixes(Engine& engine, const Arguments& arguments) {
  TerminalHost host({});
  const auto purpose = arguments.dry_run ? Purpose::preview : Purpose::land;
  return print_summary(engine.undo(arguments.request, arguments.ids, purpose, host, Interruptible::token()), {},
                       arguments.format);
}

}  // namespace fixwright::cli
