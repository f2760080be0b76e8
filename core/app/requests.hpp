#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/app/findings_snapshot.hpp"
#include "core/load/loading.hpp"
#include "core/plan/filter.hpp"
#include "core/run/driver.hpp"

// A request holds every choice in which front ends differ.
namespace fixwright {

struct Request {
  LoadRequest load;
  Overrides overrides;
  Warn warn;  ///< It must outlive the result.
  /// The findings that the user was looking at. If set, no report is read.
  std::shared_ptr<const Catalog> catalog;
};

/// The findings that are still undecided, for a person to choose among.
struct Questions {
  const FindingsSnapshot& view;
  Selector& selector;
  /// What an option with edits would do.
  std::function<Outcome(FindingIndex, const Option&)> preview;
  /// Throws if no commit can be made. A refusal must not come after the user has answered fifty questions.
  std::function<void()> require_committable;
};

struct FixRequest : Request {
  enum class Scan : std::uint8_t { never, unless_reports_are_named, always };
  /// What decides the findings that have no answer. With `none`, a report or `policy` may still call for `by_policy`.
  enum class Selecting : std::uint8_t { none, all, by_policy };

  Scan scan = Scan::never;
  Filter filter;
  /// Narrows what is chosen from and summed up, but not the hand-off files. In rising order.
  std::function<FindingIndexes(const FindingsSnapshot&)> scope;

  std::optional<std::vector<Answer>> answers;
  Selecting selecting = Selecting::none;
  std::optional<Policy> policy;
  std::vector<Safety> allow;
  std::optional<std::size_t> limit;
  /// If set, it is called for what is left. False ends the request with nothing done.
  std::function<bool(const Questions&)> ask;

  Purpose purpose = Purpose::land;
  std::optional<CommitStrategy> strategy;
  bool always_commits = false;  ///< Even where the config or the policy has the strategy `none`.
  Hunks hunks = Hunks::all;
  int retries = 2;
  std::optional<std::size_t> max_calls;
  bool until_clean = false;
  std::string results_directory;
  std::string proposal_file;
  StepObserver before_step;
};

struct FixResult {
  std::shared_ptr<const FindingsSnapshot> view;  ///< As it was before the last round.
  FindingIndexes findings;                       ///< Those that the filter let through.
  std::optional<Summary> summary;                ///< Empty if `ask` ended the request.
  Patch preview;
  bool by_policy = false;
  bool from_sources = false;
  bool until_clean = false;
  /// Why the hand-off files could not be written.
  std::optional<Error> trouble;
};

}  // namespace fixwright
