#include "core/app/fixing.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

#include "core/app/own_changes.hpp"
#include "core/app/rounds.hpp"
#include "core/git/changes/uncommitted_files.hpp"
#include "core/handoff/evaluator.hpp"
#include "core/handoff/proposal.hpp"
#include "core/handoff/team_review.hpp"
#include "core/own_changes/earlier_work.hpp"
#include "core/own_changes/head_findings.hpp"
#include "core/run/commit/committer.hpp"

namespace fixwright {
namespace {

/// The state of one `Engine::fix`, which lasts through all its rounds.
class FixOperation {
public:
  FixOperation(const EngineCall& call, const FixRequest& request, SelectionInputs inputs, PreviewCache& previews,
               ScanTurns& scan_turns)
      : call_(call), request_(request), inputs_(std::move(inputs)), previews_(previews), scan_turns_(scan_turns) {
    result_.from_sources = request.load.discovers() && !config().sources.empty();
    result_.until_clean = runs_until_clean();
  }

  FixResult run() {
    if (request_.until_clean && !result_.from_sources) {
      fail({Hint::Kind::add_source_for_rounds},
           "each round starts with a scan, which needs a [[source]] in fixwright.toml and no named report. "
           "`fixwright init` writes one.");
    }
    if (landing_ && request_.asking == Asking::nothing && !staged_) {
      lock_.emplace(call_.workspace(), call_.stop());
    } else if (landing_) {
      // The user may take long to answer, and a hook usually has nothing to fix. So the lock is taken only when needed.
      WriteLock::recover_if_idle(call_.workspace());
    }

    if (result_.until_clean) {
      const auto round = [&](std::size_t fixed_so_far) { return run_round(fixed_so_far).value(); };
      result_.summary = repeat_until_clean(round, call_.workspace()->warn, call_.stop());
    } else {
      result_.summary = run_round(0);
    }
    if (result_.summary) finish(*result_.summary);
    return std::move(result_);
  }

private:
  using Asking = FixRequest::Asking;
  using Selecting = FixRequest::Selecting;

  const Config& config() const { return call_.workspace()->config; }
  const Catalog& catalog() const { return *result_.snapshot->catalog(); }

  /// The config's `until_clean` applies only to a run that scans and selects by itself. A hook always runs in rounds,
  /// because a fix can bring a new finding into the commit.
  bool runs_until_clean() const {
    if (request_.until_clean) return true;
    return (config().until_clean || staged_) && result_.from_sources && landing_ &&
           request_.scan != Request::Scan::never && request_.selecting != Selecting::none && !request_.has_answers();
  }

  bool should_scan() const {
    if (staged_) return false;  // Loading the staged findings scans the index.
    if (request_.scan != Request::Scan::before_fixing) return request_.scan == Request::Scan::always;
    // With `manual` the user has fixed the finding already, so a new scan would no longer have its id.
    return result_.from_sources && request_.purpose != Purpose::preview && !inputs_.has_manual_answer();
  }

  /// A scan drops a finding once the user has fixed it in the working file, which is just when they select `manual`.
  bool names_unlisted_finding() const {
    const auto is_unlisted = [&](const Answer& answer) { return !catalog().find(answer.id); };
    return result_.from_sources && !staged_ && request_.purpose != Purpose::preview &&
           std::ranges::all_of(inputs_.answers, is_manual) && std::ranges::any_of(inputs_.answers, is_unlisted);
  }

  void load_from_head(const RepoState& state) {
    const Busy busy(call_.host());
    Strings ids;
    for (const auto& answer : inputs_.answers) ids.push_back(answer.id);
    auto checkout = call_.base_checkout();
    auto request = request_;
    request.catalog = std::make_shared<Catalog>(
        load_findings_of_head(state, request_.load, state.uncommitted_files(), ids, checkout));
    result_.snapshot = call_.load(state, request);
  }

  /// Returns nothing if the request ends with its questions.
  std::optional<Summary> run_round(std::size_t fixed_so_far) {
    if (should_scan()) result_.scan_error = call_.scan(scan_turns_, call_.scan_options_for(request_));
    auto state = lock_ ? lock_->read() : RepoState(call_.workspace());
    // A hook's round gives each fix to the index and the working file alike, so no further file comes to differ.
    if (staged_ && first_state_) state.reuse_uncommitted_files(*first_state_);
    if (staged_ && !first_state_) first_state_ = state;
    // Without the lock, a run that changes anything reads the state again.
    if (!config().sources.empty() && (lock_ || !landing_)) state.prefetch_uncommitted_files();
    Request request = request_;
    request.load.is_later_round = !rounds_.empty();
    result_.snapshot = call_.load(state, request);
    if (staged_) result_.scan_error = result_.snapshot->staged_scan_error();
    if (names_unlisted_finding()) load_from_head(state);
    result_.findings = call_.filter(*result_.snapshot, request_, request_.fail_on);
    if (request_.fail_on && result_.from_sources && !staged_ && !result_.scan_error)
      call_.require_scans(catalog(), request_);
    rounds_.push_back({result_.snapshot->catalog(), result_.findings});

    auto selection = select(state, fixed_so_far);
    if (!selection) {
      judge_what_is_left({});
      return std::nullopt;
    }
    auto earlier_failures = fixer_attempts_.remove_attempted(catalog(), *selection);

    if (!busy_) busy_.emplace(call_.host());
    if (!lock_ && !selection->choices.empty() && request_.purpose != Purpose::preview) {
      lock_.emplace(call_.workspace(), call_.stop());
      state = lock_->read();
    }
    auto done = run_selection(catalog(), std::move(*selection), {commit_strategy(), request_.filter.new_since},
                              {.purpose = request_.purpose,
                               .base = staged_ ? Layer::index : Layer::head,
                               .retries = request_.retries,
                               .max_calls = calls_left_,
                               .name = run_name_,
                               .hunks = request_.hunks},
                              call_.run_environment(state, lock_), &previews_);
    warn_of_staged_files_left(state, done.summary);
    result_.preview = std::move(done.preview);
    if (calls_left_) *calls_left_ -= done.summary.fixer_calls;
    fixer_attempts_.record(done.summary);
    std::ranges::move(earlier_failures, std::back_inserter(done.summary.outcomes));
    judge_what_is_left(done.summary);
    return std::move(done.summary);
  }

  void judge_what_is_left(const Summary& round) {
    if (!request_.fail_on) return;
    auto statuses = result_.snapshot->statuses();
    for (const auto& outcome : round.outcomes) {
      const auto index = catalog().find(outcome.id);
      if (index && (outcome.fixed() || outcome.refusal->code == Code::already_fixed)) statuses[*index] = Status::fixed;
    }
    const GateRule rule{.fail_on = *request_.fail_on, .compared_with_base = !request_.filter.new_since.empty()};
    result_.gate = judge_gate(catalog(), statuses, result_.findings, rule);
    if (result_.scan_error) result_.gate->error = std::exchange(result_.scan_error, std::nullopt);
  }

  /// The request overrides the reports, which override the config. A policy ranks with whichever of them supplied it.
  CommitStrategy commit_strategy() const {
    auto strategy = request_.strategy;
    if (!strategy && inputs_.policy) strategy = policy_strategy_;
    if (!strategy) strategy = options_requested_by(catalog()).commit_strategy;
    if (!strategy) strategy = policy_strategy_;
    if (!strategy) strategy = config().commit_strategy;
    if (!strategy || (request_.always_commits && strategy == CommitStrategy::none)) return CommitStrategy::per_fix;
    // Without a branch's base, no commit can be named for a fixup.
    if (strategy == CommitStrategy::fixup && request_.filter.new_since.empty()) return CommitStrategy::per_fix;
    return *strategy;
  }

  /// Returns nothing if the request ends with its questions.
  std::optional<Selection> select(const RepoState& state, std::size_t fixed_so_far) {
    const auto& statuses = result_.snapshot->statuses();
    auto in_scope =
        request_.scope ? findings_in_scope(catalog(), statuses, *request_.scope, result_.findings) : result_.findings;
    const auto spared =
        request_.spares_earlier_work ? open_findings_of_earlier_work(state, in_scope) : FindingIndexes();
    std::erase_if(in_scope, [&](FindingIndex index) { return std::ranges::binary_search(spared, index); });
    Selector selector(catalog(), statuses, config(), in_scope);
    for (const auto& answer : inputs_.answers) selector.answer(answer, true);

    const bool policy_is_implied = request_.selecting == Selecting::none && !request_.has_answers() &&
                                   (inputs_.policy || options_requested_by(catalog()).automatic);
    if (request_.selecting == Selecting::all) {
      selector.take_all(request_.allow, !request_.overrides.fixer.empty());
    } else if (request_.selecting == Selecting::by_policy || policy_is_implied) {
      const auto policy =
          inputs_.policy ? *inputs_.policy : policy_in_force(*call_.workspace(), options_requested_by(catalog()));
      policy_strategy_ = policy.commit_strategy;
      result_.by_policy = true;
      select_by_policy(selector, policy, request_, fixed_so_far);
    }
    if (!policy_is_implied && !ask(selector, state)) return std::nullopt;
    if (const auto limit = request_.limit) {
      selector.limit(*limit - std::min(*limit, fixed_so_far), Code::not_selected,
                     fmt::format("the run has reached its limit of {}", *limit));
    }

    auto selection = std::move(selector).finish();
    if (request_.scope) skip_out_of_scope(in_scope, selection);
    const auto refusal = std::make_shared<Refusal>(Refusal{
        Code::not_selected,
        "it was in the user's uncommitted work before this turn. Name its id only if the user wants that fixed"});
    for (const auto index : spared) selection.skipped.emplace_back(index, refusal);
    return selection;
  }

  FindingIndexes open_findings_of_earlier_work(const RepoState& state, FindingIndexes findings) const {
    std::erase_if(findings, [&](FindingIndex index) { return result_.snapshot->statuses()[index] != Status::open; });
    const Busy busy(call_.host());
    auto checkout = call_.base_checkout();
    return findings_of_earlier_work(state, catalog(), std::move(findings), checkout);
  }

  bool has_findings_in_place() const {
    std::vector<Choice> choices;
    for (const auto index : result_.findings) {
      const auto& options = catalog().findings[index].options;
      if (!options.empty()) choices.push_back({index, options.data()});
    }
    const auto in_place = result_.snapshot->are_in_place(choices);
    return std::ranges::count(in_place, true) > 0;
  }

  /// Returns whether the round goes on.
  bool ask(Selector& selector, const RepoState& state) {
    // If no commit can be made, the user should learn that before answering fifty questions.
    const auto check_committable = [&] {
      if (landing_ && !staged_ && commit_strategy() != CommitStrategy::none && !has_findings_in_place())
        require_committable(state);
    };
    switch (request_.asking) {
      case Asking::nothing: break;
      case Asking::each_finding:
        ask_about_each_finding(selector, *result_.snapshot, call_.host(), check_committable);
        break;
      case Asking::confirm_all:
        return ask_to_confirm(selector, *result_.snapshot, result_.by_policy, *call_.workspace(), call_.host(),
                              check_committable);
      case Asking::return_questions: result_.questions = selector.undecided_findings(); return false;
    }
    return true;
  }

  /// The hand-off files need an outcome for every finding, so the findings outside the scope are added as skipped.
  /// `finish` removes them from the summary again.
  void skip_out_of_scope(const FindingIndexes& in_scope, Selection& selection) {
    for (const auto index : in_scope) reports_in_scope_.insert(catalog().findings[index].report);
    FindingIndexes others;
    std::ranges::set_difference(result_.findings, in_scope, std::back_inserter(others));
    for (const auto index : others) out_of_scope_.insert(catalog().findings[index].id);
    auto skipped = Selector(catalog(), result_.snapshot->statuses(), config(), others).finish().skipped;
    std::ranges::move(skipped, std::back_inserter(selection.skipped));
  }

  void finish(Summary& summary) {
    try {
      write_handoff_files(summary);
    } catch (const Error& error) {
      result_.handoff_error = error;
    }
    std::erase_if(summary.outcomes,
                  [&](const Outcome& outcome) { return outcome.refusal && out_of_scope_.contains(outcome.id); });
    if (landing_) result_.evaluator_signal = evaluator_signal(catalog(), summary);
    result_.has_emptied_index = staged_ && landing_ && summary.count(&Outcome::fixed) > 0 && would_commit_nothing();
  }

  bool would_commit_nothing() const {
    const auto& repository = call_.workspace()->repository();
    const auto head = repository.head();
    return staged_changes(repository, head.commit).empty() && next_parents(repository, head).size() < 2;
  }

  void write_handoff_files(const Summary& summary) const {
    if (request_.purpose == Purpose::propose) replace_file(request_.proposal_file, proposal_json(catalog(), summary));
    if (!landing_) return;
    record_corrections(*call_.workspace(), catalog(), summary);
    write_review_files(rounds_, config(), &summary, request_.results_directory, reports_in_scope_);
  }

  const EngineCall& call_;
  const FixRequest& request_;
  const SelectionInputs inputs_;
  PreviewCache& previews_;
  ScanTurns& scan_turns_;
  const bool landing_ = request_.purpose == Purpose::land;
  const bool staged_ = request_.overrides.staged;
  const std::string run_name_ = new_run_name();  ///< All rounds share a name, so that they are one run to `undo`.

  std::optional<std::size_t> calls_left_ = request_.max_calls;
  FixerAttempts fixer_attempts_;
  std::optional<Busy> busy_;
  std::optional<WriteLock> lock_;
  std::optional<RepoState> first_state_;  ///< This is set only for the staged files.
  std::optional<CommitStrategy> policy_strategy_;
  std::vector<RoundFindings> rounds_;
  std::unordered_set<std::string_view> out_of_scope_;  ///< These ids point into the catalogs of `rounds_`.
  std::set<std::size_t> reports_in_scope_;
  FixResult result_;
};

}  // namespace

FixResult fix_findings(const EngineCall& call, const FixRequest& request, SelectionInputs inputs,
                       PreviewCache& previews, ScanTurns& scan_turns) {
  return FixOperation(call, request, std::move(inputs), previews, scan_turns).run();
}

}  // namespace fixwright
