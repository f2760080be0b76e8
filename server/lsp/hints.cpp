#include "server/lsp/hints.hpp"

#include "core/base/error.hpp"

namespace fixwright::lsp {

std::string render(const std::string& cause, const Hint& next) {
  using enum Hint::Kind;
  // There is no `default`, so that the compiler reports a new kind of hint.
  switch (next.kind) {
    case none:
    // Only the command line can make the requests that these hints are about.
    case use_as_feature:
    case use_as_selections:
    case name_results_directory:
    case invalid_agent:
    case add_source_for_rounds: break;
    case rescan_or_name_base:
      return cause + ". Run the tool again, or choose the quick fix \"Say which version the report saw\"";
    case name_base: return cause + ". Choose the quick fix \"Say which version the report saw\"";
    case fetch_or_name_base:
      return fmt::format("{}. Run `git fetch origin {}`, or choose the quick fix \"Say which version the report saw\"",
                         cause, next.subject);
    case map_path: return cause + ". If it has another path, set `map_path` in fixwright.toml";
    case choose_path: return cause + ". Say which with `map_path` in fixwright.toml";
    case choose_start:
      return fmt::format(R"({}. Say which with map_path = [".=."] or [".={}"] in fixwright.toml)", cause, next.subject);
    case add_fixer:
      return cause + ". Edit the code and choose \"Commit my own fix\", or add a [[fixer]] to fixwright.toml";
    case add_fixer_or_skip: return cause + " Choose \"Commit my own fix\", or add a [[fixer]] to fixwright.toml.";
    case use_fixer:
    case select:
    case select_information:
    case allow: return cause + ". Choose its quick fix to apply it";
    case select_protected: return cause + ". Read the fix, and choose its quick fix";
    case select_outsider: return cause + ". Read the thread, and choose its quick fix";
    case invalid_base:
    case invalid_changed_since:
    case invalid_new_since: return fmt::format("{}: {}", next.subject, cause);
    case invalid_pull_request: return fmt::format("Pull request {}: {}", next.subject, cause);
    case unknown_id: return cause + " Its report may have changed.";
    case fix_whole_file: return cause + ". Fix the remaining findings first, or fix all of the file's findings at once";
    case finish_by_hand: return cause + ". Edit the file until the hook accepts it, and choose \"Commit my own fix\"";
    case fix_before_committing:
      return cause + ". Run `fixwright fix --all --commit none` in a terminal, and commit those files together";
    case fix_rounds_before_committing:
      return cause + ". Run `fixwright fix --all --until-clean --commit none` in a terminal, and commit the result";
    case undo_without_hooks:
      return fmt::format("{}. To skip the hooks, run `fixwright undo --no-verify {}` in a terminal", cause,
                         next.subject);
    case add_check: return cause + ". Add a [[check]] to fixwright.toml";
    case scan: return cause + " Run fixwright's Scan command.";
    case try_sources: return cause + ". Run fixwright's Scan command";
    case map_lost_paths: return cause + ". See `map_path` in fixwright.toml";
    case raise_budget: return cause + ". Run the command again";
    case approve_suppression: return cause + ". To allow it, run `fixwright fix` in a terminal and agree to its diff";
    case dismiss: return cause + ". If you agree, dismiss the finding";
    case undismiss: return cause + ". Undo the dismissal to bring it back";
    case use_as_policy: return cause + " Put its settings under [policy] in fixwright.toml.";
  }
  return cause;
}

std::string render_error(const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  return own != nullptr ? render(own->what(), own->next()) : error.what();
}

}  // namespace fixwright::lsp
