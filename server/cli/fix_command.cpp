#include "server/cli/fix_command.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/handoff/evaluator.hpp"
#include "core/handoff/markdown.hpp"
#include "core/handoff/proposal.hpp"
#include "core/handoff/questions.hpp"
#include "core/handoff/summary_output.hpp"
#include "core/handoff/team_review.hpp"
#include "core/load/scanning.hpp"
#include "core/publish/recovery.hpp"
#include "core/run/rounds.hpp"
#include "core/run/undo.hpp"
#include "server/cli/dialogue.hpp"
#include "server/cli/interrupts.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/terminal_host.hpp"
#include "server/cli/text_output.hpp"
#include "server/cli/wording.hpp"

namespace fixwright::cli {
namespace {

int print_summary(const Summary& summary, const std::string& signal, const std::string& format) {
  if (format == "text" || format == "markdown") {
    print((format == "text" ? summary_text(summary) : summary_markdown(summary, worded)) +
          (signal.empty() ? "" : '\n' + signal + '\n'));
  } else {
    print_data(summary_json(summary, worded, signal), format);
  }
  return summary.count(&Outcome::failed) > 0 ? exit_failed_fixes : exit_ok;
}

class FixCommand {
public:
  FixCommand(Project& project, const Arguments& arguments)
      : project_(project),
        arguments_(arguments),
        can_ask_(can_ask(std::ranges::count(arguments.load.reports, "-") > 0)) {
    if (!arguments.selections.empty()) answers_ = read_answers(arguments.selections);
    for (const auto& pair : arguments.select) {
      const auto equals = pair.rfind('=');
      if (equals == std::string::npos) fail("--select takes ID=OPTION, such as {}=A.", pair);
      answers_.push_back({pair.substr(0, equals), pair.substr(equals + 1)});
    }
    if (!arguments.policy.empty()) policy_file_ = read_policy(Setting::load(arguments.policy));
    if (const auto inside = policy_file_ ? path_below(project.root(), real_path(arguments.policy)) : std::nullopt)
      project.config().protected_paths.push_back('/' + *inside);
    if (arguments.dry_run) purpose_ = Purpose::preview;
    if (!arguments.propose.empty()) purpose_ = Purpose::propose;
    check_usage();
  }

  int run() {
    // A dialogue may take long, and others should not wait for it.
    if (purpose_ == Purpose::land) has_rule() || has_answers() ? take_turn(project_, {}) : recover_if_idle(project_);
    const auto summary = arguments_.until_clean ? until_clean([&](std::size_t fixed) { return round(fixed).value(); },
                                                              print_warning, Interruptible::token())
                                                : round(0);
    if (!summary) return exit_ok;
    const int status = print_summary(*summary, purpose_ == Purpose::land ? evaluator_signal(catalog_, *summary) : "",
                                     arguments_.format);
    try {
      hand_off(*summary);
      name_next_step(*summary);
    } catch (const Error& error) {
      if (summary->commits.empty()) throw;
      print_error(worded_error(error));
      return exit_failed_fixes;
    }
    return status;
  }

private:
  bool has_rule() const { return arguments_.all || arguments_.automatic; }
  bool has_answers() const { return !arguments_.select.empty() || !arguments_.selections.empty(); }
  bool uses_sources() const {
    return arguments_.load.reports.empty() && arguments_.load.feature.empty() && !project_.config().sources.empty();
  }

  void check_usage() const {
    if (arguments_.dry_run && !arguments_.propose.empty())
      fail("--propose runs fixers and checks, and --dry-run runs nothing. Give one of them.");
    if (!arguments_.policy.empty() && arguments_.all) fail("--policy goes with --auto, not with --all.");
    for (const auto& target : {parent_of(arguments_.propose), arguments_.out}) {
      const auto kind = file_info(target, Links::follow).kind;
      if (kind != FileKind::missing && kind != FileKind::folder)
        fail("{} is not a folder. Check --out and --propose.", target);
    }
    if (file_info(arguments_.propose, Links::follow).kind == FileKind::folder)
      fail("{} is a folder. Give --propose the name of a file.", arguments_.propose);
    if (arguments_.no_scan && (arguments_.scan || arguments_.until_clean))
      fail("--no-scan goes with neither --scan nor --until-clean.");
    if (!arguments_.until_clean) return;
    if (!uses_sources())
      fail(
          "--until-clean scans again after fixing, so it needs a [[source]] in fixwright.toml and no named report. "
          "`fixwright init` writes one.");
    if ((!has_rule() && !policy_file_) || has_answers())
      fail("--until-clean chooses by itself. Give it --all or --auto, and no selection.");
    if (purpose_ != Purpose::land)
      fail("--until-clean has to change files, so it goes with neither --dry-run nor --propose.");
  }

  /// Empty if it only printed questions.
  std::optional<Summary> round(std::size_t fixed_so_far) {
    if (arguments_.scan || (uses_sources() && purpose_ != Purpose::preview && !arguments_.no_scan))
      scan_with_status(project_);
    catalog_ = load_catalog(project_, arguments_.load);
    findings_ = apply_filter(project_, catalog_, arguments_.filter, arguments_.load.folder);
    const auto statuses = statuses_of(project_, catalog_);
    const auto wishes = wishes_of(catalog_);
    const auto& config = project_.config();
    auto strategy = arguments_.commit ? arguments_.commit : wishes.commit_strategy;

    Selector selector(catalog_, statuses, config, findings_);
    for (const auto& answer : answers_) selector.answer(answer);
    if (arguments_.all) {
      selector.take_all(arguments_.allow, !arguments_.fixer.empty());
    } else if (arguments_.automatic || (!has_answers() && (wishes.automatic || policy_file_))) {
      auto policy = policy_file_ ? *policy_file_ : policy_in_force(project_, wishes);
      if (policy.commit_strategy && (!strategy || (policy_file_ && !arguments_.commit)))
        strategy = policy.commit_strategy;
      by_policy_ = true;
      selector.take_by_policy(policy, arguments_.allow);
      if (fixed_so_far > 0)
        selector.limit(policy.max_total_fixes - std::min(policy.max_total_fixes, fixed_so_far), Code::policy,
                       "earlier rounds count towards the policy's max_total_fixes");
    } else if (!has_answers() && !ask_or_print_questions(selector)) {
      return std::nullopt;
    }
    if (const auto limit = arguments_.limit)
      selector.limit(*limit - std::min(*limit, fixed_so_far), Code::not_selected,
                     fmt::format("it is past --limit {}", *limit));

    const RunOptions options{purpose_,
                             strategy.value_or(config.commit_strategy.value_or(CommitStrategy::per_fix)),
                             arguments_.retries,
                             {},
                             run_name_};
    TerminalHost host(
        {.asks = can_ask_ && !arguments_.yes, .suggests_batching = options.strategy == CommitStrategy::per_fix});
    interruptible_.emplace();
    return fixwright::run(project_, catalog_, std::move(selector).finish(), options, host, Interruptible::token())
        .summary;
  }

  bool ask_or_print_questions(Selector& selector) {
    const auto open = selector.askable();
    if (!can_ask_ || arguments_.format != "text") {
      print_data(questions_json(catalog_, open), arguments_.format);
      print_note(
          open.empty()
              ? "No open finding has an option to choose. `fixwright list` shows their state; --fixer takes those "
                "without edits."
              : "Nothing was changed. Answer with --select ID=A or --selections FILE, or choose with --all or --auto.");
      return false;
    }
    // A refusal must not come after the user has answered fifty questions.
    if (!open.empty() && purpose_ == Purpose::land && arguments_.commit != CommitStrategy::none)
      require_committable(project_);
    hold_dialogue(project_, catalog_, selector);
    if (!open.empty()) print("\n");
    return true;
  }

  /// Reasons belong to findings; these are about the command as a whole.
  void name_next_step(const Summary& summary) const {
    const auto any = [&](Code code) {
      return std::ranges::any_of(summary.outcomes,
                                 [&](const Outcome& each) { return each.refusal && each.refusal->code == code; });
    };
    const bool none_selected = std::ranges::all_of(summary.outcomes, &std::string::empty, &Outcome::option);
    if (findings_.empty() && !catalog_.findings.empty())
      print_note(fmt::format("The filters leave out {}. See --severity, --rule, --path and --changed-since.",
                             catalog_.findings.size() == 1 ? "the one finding"
                                                           : fmt::format("all {} findings", catalog_.findings.size())));
    if (none_selected && by_policy_ && any(Code::policy))
      print_note("The policy selects nothing. Give another with --policy FILE, or take every safe fix with --all.");
    if (any(Code::conflict) && uses_sources() && !arguments_.until_clean && !summary.commits.empty())
      print_note("With --all or --auto, --until-clean scans again and takes the fixes that overlapped.");
    if (purpose_ != Purpose::land && !arguments_.out.empty())
      print_note("Nothing landed, so --out was not written. `fixwright plan --out` writes the plan.");
    if (any(Code::proposed))
      print_note(fmt::format("Nothing was committed. `fixwright fix {}` offers them.", arguments_.propose));
  }

  void hand_off(const Summary& summary) {
    if (purpose_ == Purpose::propose) replace_file(arguments_.propose, proposal_json(catalog_, summary));
    if (purpose_ != Purpose::land) return;
    record_corrections(project_, catalog_, summary);
    write_review_files(catalog_, project_.config(), findings_, &summary, arguments_.out);
  }

  Project& project_;
  const Arguments& arguments_;
  bool can_ask_;
  bool by_policy_ = false;
  std::string run_name_ = new_run_name();
  Purpose purpose_ = Purpose::land;
  std::vector<Answer> answers_;
  std::optional<Policy> policy_file_;
  Catalog catalog_;
  FindingIndexes findings_;
  std::optional<Interruptible> interruptible_;
};

}  // namespace

void scan_with_status(Project& project) {
  const Interruptible interruptible;
  scan(project, show_activity, Interruptible::token());
  show_status({});
}

int fix(Project& project, const Arguments& arguments) {
  leave(FixCommand(project, arguments).run());
}

int undo_fixes(Project& project, const Arguments& arguments) {
  const Interruptible interruptible;
  TerminalHost host({});
  return print_summary(
      undo(project, arguments.ids, arguments.dry_run ? Purpose::preview : Purpose::land, host, Interruptible::token()),
      {}, arguments.format);
}

}  // namespace fixwright::cli
