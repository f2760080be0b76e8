#include "server/cli/hints.hpp"

namespace fixwright::cli {

std::string render(const std::string& cause, const Hint& next) {
  using enum Hint::Kind;
  const auto& subject = next.subject;
  // There is no `default`, so that the compiler reports a new kind of hint.
  switch (next.kind) {
    case none: break;
    case rescan_or_name_base:
      return cause + ". Run the tool again, or name the version that it scanned with --base REV or --base worktree";
    case name_base: return cause + ". Name the version that the tool scanned with --base REV or --base worktree";
    case fetch_or_name_base: return fmt::format("{}. Run `git fetch origin {}`, or give --base", cause, subject);
    case invalid_base: return fmt::format("--base {}: {}", subject, cause);
    case invalid_changed_since: return fmt::format("--changed-since {}: {}", subject, cause);
    case invalid_new_since: return fmt::format("--new-since {}: {}", subject, cause);
    case invalid_pull_request: return fmt::format("--pr {}: {}", subject, cause);
    case unknown_id: return cause + " `fixwright list` shows the ids.";
    case select_outsider: return cause + ". Read the thread, and choose it with --select ID=LETTER";
    case map_path: return cause + ". If it has another path, give --map-path FROM=TO";
    case choose_path: return cause + ". Say which with --map-path FROM=TO";
    case choose_start:
      return fmt::format(
          "{}. Give --map-path .=. for the first or --map-path .={} for the second, and add --base worktree if the "
          "file has not changed",
          cause, subject);
    case map_lost_paths: return cause + ". If the report uses other paths, give --map-path FROM=TO";
    case add_fixer: return cause + ". Give --fixer, or fix it yourself and use --select ID=manual";
    case add_fixer_or_skip: return cause + " Give --fixer, or select `manual` or `skip`.";
    case use_fixer: return fmt::format("{}. To have a fixer write the fix, add --fixer {}", cause, subject);
    case select: return cause + ". Choose it with --select ID=LETTER";
    case select_information: return cause + ". To fix it anyway, use --select ID=LETTER";
    case select_protected: return cause + ". Read the fix, and choose it with --select ID=LETTER";
    case allow: return fmt::format("{}. To apply it anyway, add --allow {}", cause, subject);
    case fix_whole_file:
      return cause + ". Fix the remaining findings first, or fix the whole file at once with --commit per-file --fixer";
    case finish_by_hand:
      return cause + ". Make the fixes with --commit none, correct what the hook still rejects, and commit the result";
    case fix_before_committing:
      return cause + ". Fix all of those files with --commit none, and then commit them together";
    case fix_rounds_before_committing:
      return cause +
             ". To make all of these fixes at once, use --all --until-clean --commit none, and commit the result";
    case undo_without_hooks: return cause + ". To skip the hooks, run this undo again with --no-verify";
    case add_check: return cause + ". Give --check, or add a [[check]] to fixwright.toml";
    case raise_budget: return cause + ". Run this again, or raise --max-calls";
    case approve_suppression:
      return cause + ". To allow it, run this in a terminal without --yes, and approve the diff";
    case dismiss: return cause + ". If you agree, `fixwright dismiss ID` hides it";
    case undismiss: return cause + ". To reopen it, run `fixwright dismiss --undo ID`";
    case scan: return cause + " Add --scan.";
    case try_sources: return cause + ". `fixwright fix` runs them, and `fixwright doctor` without --quick tests them";
    case use_as_feature: return cause + " Use --feature, or name the evaluation report.";
    case use_as_policy: return cause + " Give it with --policy.";
    case use_as_selections: return cause + " Give it with --selections.";
    case name_results_directory: return cause + " Give --out to say where its files go.";
    case invalid_agent: return "--agent: " + cause;
    case add_source_for_rounds: return "--until-clean: " + cause;
  }
  return cause;
}

}  // namespace fixwright::cli
