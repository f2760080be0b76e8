#include "core/app/fixing.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/app/hosting.hpp"
#include "core/app/rounds.hpp"
#include "core/gate/filtering.hpp"
#include "core/handoff/evaluator.hpp"
#include "core/handoff/proposal.hpp"
#include "core/handoff/team_review.hpp"
#include "core/locate/tool_quirks.hpp"
#include "core/run/commit/committer.hpp"
#include "core/sources/scanning.hpp"

namespace fixwright {
namespace {

class Fixing {
public:
  Fixing(std::shared_ptr<const Workspace> workspace, const FixRequest& request, Previews& previews, Host& host,
         std::stop_token stop)
      : workspace_(std::move(workspace)), request_(request), previews_(previews), host_(host), stop_(std::move(stop)) {
    result_.from_sources = request.load.discovers() && !workspace_->config.sources.empty();
  }

  FixResult run() {
    if (request_.until_clean && !result_.from_sources) {
      fail({Hint::Kind::add_source_for_rounds},
           "scans again after fixing, so it needs a [[source]] in fixwright.toml and no named report. `fixwright init` "
           "writes one.");
    }
    // A dialogue may take long, and others should not wait for it.
    if (landing_) request_.ask ? WriteLock::recover_if_idle(workspace_) : void(lock_.emplace(workspace_, stop_));
    result_.until_clean =
        request_.until_clean || (workspace_->config.until_clean && result_.from_sources && landing_ &&
                                 request_.scan != FixRequest::Scan::never &&
                                 request_.selecting != FixRequest::Selecting::none && !request_.answers);
    result_.summary = result_.until_clean ? until_clean([&](std::size_t fixed) { return round(fixed).value(); },
                                                        workspace_->warn, stop_)
                                          : round(0);
    if (!result_.summary) return std::move(result_);
    try {
      hand_off(*result_.summary);
    } catch (const Error& error) {
      result_.trouble = error;
    }
    std::erase_if(result_.summary->outcomes,
                  [&](const Outcome& each) { return each.refusal && out_of_scope_.contains(each.id); });
    return std::move(result_);
  }

private:
  const Catalog& catalog() const { return *result_.view->catalog(); }

  std::optional<Summary> round(std::size_t fixed_so_far) {
    using enum FixRequest::Scan;
    if (request_.scan == always ||
        (request_.scan != never && result_.from_sources && request_.purpose != Purpose::preview)) {
      const Busy scanning(host_);
      scan(workspace_, consent_, activity_to(host_), stop_);
    }
    auto state = lock_ ? lock_->read() : RepoState(workspace_);
    result_.view = view_of(state, request_);
    result_.findings = [&] {
      const Busy comparing(host_);
      return filter_findings(state, catalog(), request_.filter, request_.load.directory, consent_, activity_to(host_),
                             stop_);
    }();
    rounds_.push_back({result_.view->catalog(), result_.findings});
    auto selection = select(state, fixed_so_far);
    if (!selection) return std::nullopt;
    auto repeated = take_out_paid_for(*selection);

    if (!busy_) busy_.emplace(host_);
    if (!lock_ && !selection->choices.empty() && request_.purpose != Purpose::preview)
      state = lock_.emplace(workspace_, stop_).read();
    auto done = run_selection(catalog(), *selection, strategy(),
                              {.purpose = request_.purpose,
                               .retries = request_.retries,
                               .max_calls = calls_left_,
                               .name = run_name_,
                               .before_step = request_.before_step,
                               .hunks = request_.hunks,
                               .previews = &previews_},
                              {state, lock_ ? &*lock_ : nullptr, consent_, host_, stop_});
    result_.preview = std::move(done.preview);
    if (calls_left_) *calls_left_ -= done.summary.fixer_calls;
    for (const auto& outcome : done.summary.fixer_calls > 0 ? std::span(done.summary.outcomes) : std::span<Outcome>()) {
      const bool met_other_work = outcome.refusal && (outcome.skipped() || outcome.refusal->code == Code::conflict ||
                                                      outcome.refusal->code == Code::stale);
      if (outcome.by_fixer && !met_other_work) paid_for_[outcome.id] = outcome;
    }
    std::ranges::move(repeated, std::back_inserter(done.summary.outcomes));
    return std::move(done.summary);
  }

  /// A later round does not call a fixer again for a finding that one has had. Gives how those ended then.
  std::vector<Outcome> take_out_paid_for(Selection& selection) const {
    std::vector<Outcome> repeated;
    std::erase_if(selection.choices, [&](const Choice& choice) {
      const auto earlier = paid_for_.empty() ? paid_for_.end() : paid_for_.find(catalog().findings[choice.finding].id);
      // What was proved gone is a new finding, though it has the old one's words and position.
      if (earlier == paid_for_.end() || earlier->second.proof == Proof::rescan) return false;
      if (earlier->second.refusal) repeated.push_back(earlier->second);
      return true;
    });
    return repeated;
  }

  /// The request beats the reports, and they beat the config. A policy counts as whichever of those gave it.
  CommitStrategy strategy() const {
    auto strategy = request_.strategy;
    for (const auto& next :
         {request_.policy ? policy_strategy_ : std::nullopt, options_requested_by(catalog()).commit_strategy,
          policy_strategy_, workspace_->config.commit_strategy}) {
      if (!strategy) strategy = next;
    }
    return !strategy || (request_.always_commits && strategy == CommitStrategy::none) ? CommitStrategy::per_fix
                                                                                      : *strategy;
  }

  void take_by_policy(Selector& selector, std::size_t fixed_so_far) {
    const auto policy =
        request_.policy ? *request_.policy : policy_in_force(*workspace_, options_requested_by(catalog()));
    policy_strategy_ = policy.commit_strategy;
    result_.by_policy = true;
    selector.take_by_policy(policy, request_.allow);
    if (fixed_so_far > 0)
      selector.limit(policy.max_total_fixes - std::min(policy.max_total_fixes, fixed_so_far), Code::policy,
                     "earlier rounds count towards the policy's max_total_fixes");
  }

  std::optional<Selection> select(const RepoState& state, std::size_t fixed_so_far) {
    using enum FixRequest::Selecting;
    const auto& view = *result_.view;
    const auto scope = request_.scope ? request_.scope(view) : result_.findings;
    Selector selector(catalog(), view.statuses(), workspace_->config, scope);
    for (const auto& answer : request_.answers.value_or(std::vector<Answer>())) selector.answer(answer, true);
    const bool is_automatic = request_.selecting == none && !request_.answers &&
                              (request_.policy || options_requested_by(catalog()).automatic);
    if (request_.selecting == all) selector.take_all(request_.allow, !request_.overrides.fixer.empty());
    if (request_.selecting == by_policy || is_automatic) take_by_policy(selector, fixed_so_far);
    if (request_.ask && !is_automatic && !request_.ask(questions(state, selector))) return std::nullopt;
    if (const auto limit = request_.limit)
      selector.limit(*limit - std::min(*limit, fixed_so_far), Code::not_selected,
                     fmt::format("it is past the limit of {}", *limit));

    auto selection = std::move(selector).finish();
    FindingIndexes others;
    std::ranges::set_difference(result_.findings, scope, std::back_inserter(others));
    for (const auto index : request_.scope ? scope : FindingIndexes())
      reports_in_scope_.insert(catalog().findings[index].report);
    for (const auto index : others) out_of_scope_.insert(catalog().findings[index].id);
    std::ranges::move(Selector(catalog(), view.statuses(), workspace_->config, others).finish().skipped,
                      std::back_inserter(selection.skipped));
    return selection;
  }

  Questions questions(const RepoState& state, Selector& selector) {
    const auto preview = [this, &state](FindingIndex index, const Option& option) {
      return run_selection(catalog(), {{{index, &option}}}, CommitStrategy::per_fix, {.purpose = Purpose::preview},
                           {state, nullptr, consent_, host_, {}})
          .summary.outcomes[0];
    };
    return {*result_.view, selector, preview, [this, &state] {
              if (landing_ && strategy() != CommitStrategy::none) require_committable(state);
            }};
  }

  void hand_off(const Summary& summary) {
    if (request_.purpose == Purpose::propose) replace_file(request_.proposal_file, proposal_json(catalog(), summary));
    if (!landing_) return;
    record_corrections(*workspace_, catalog(), summary);
    write_review_files(rounds_, workspace_->config, &summary, request_.results_directory, reports_in_scope_);
  }

  std::shared_ptr<const Workspace> workspace_;
  const FixRequest& request_;
  Previews& previews_;

  Host& host_;
  std::stop_token stop_;
  const bool landing_ = request_.purpose == Purpose::land;
  const AskConsent consent_ = consent_from(host_, *workspace_);
  const std::string run_name_ = new_run_name();
  std::optional<std::size_t> calls_left_ = request_.max_calls;
  std::unordered_map<std::string, Outcome> paid_for_;
  std::optional<Busy> busy_;
  std::optional<WriteLock> lock_;
  std::optional<CommitStrategy> policy_strategy_;
  std::vector<RoundFindings> rounds_;
  std::unordered_set<std::string_view> out_of_scope_;
  std::set<std::size_t> reports_in_scope_;
  FixResult result_;
};

/// A twin that nobody selected is fixed with its task, and else passed over like the others.
void add_skipped(const Catalog& catalog, const Schedule& schedule, const Selection& selection,
                 std::vector<Outcome>& outcomes) {
  std::unordered_set<std::string> twins;
  for (const auto& task : schedule.tasks) {
    for (const auto& target : task.targets) {
      if (target.choice == nullptr) twins.insert(target.finding->id);
    }
  }
  std::unordered_set<std::string> settled;
  for (const auto& outcome : outcomes) {
    if (!twins.empty() && twins.contains(outcome.id)) settled.insert(outcome.id);
  }
  for (const auto& [index, refusal] : selection.skipped) {
    const auto& finding = catalog.findings[index];
    if (!settled.contains(finding.id))
      outcomes.push_back({.id = finding.id,
                          .title = finding.title,
                          .refusal = std::make_shared<Refusal>(refusal),
                          .phase = catalog.phase_of(index)});
  }
}

}  // namespace

std::shared_ptr<const FindingsSnapshot> view_of(const RepoState& state, const Request& request) {
  return std::make_shared<FindingsSnapshot>(
      state, request.catalog ? request.catalog : std::make_shared<Catalog>(load_catalog(state, request.load)));
}

RunResult run_selection(const Catalog& catalog, const Selection& selection, CommitStrategy strategy, RunOptions options,
                        const RunSetting& setting) {
  const auto& workspace = setting.state.workspace();
  const bool landing = options.purpose == Purpose::land;
  options.committing = strategy != CommitStrategy::none;
  const auto is_worded = [](const Choice& choice) {
    return choice.option != nullptr && choice.option->is_prose_only();
  };
  const bool one_unit = landing && !options.committing && workspace.config.checks.empty() &&
                        std::ranges::none_of(selection.choices, is_worded);
  const auto schedule =
      make_schedule(catalog, selection, workspace,
                    options.purpose == Purpose::propose ? CommitStrategy::per_fix : strategy, one_unit);
  auto result = run(schedule, options, setting);
  if (landing) {
    const auto read = [now = setting.state.with_disk_now()](const std::string& path) { return now.disk_text(path); };
    warn_of_missing_includes(catalog, result.summary, read, workspace.warn);
  }
  add_skipped(catalog, schedule, selection, result.summary.outcomes);
  return result;
}

FixResult fix_findings(const std::shared_ptr<const Workspace>& workspace, const FixRequest& request, Previews& previews,
                       Host& host, const std::stop_token& stop) {
  return Fixing(workspace, request, previews, host, stop).run();
}

}  // namespace fixwright
