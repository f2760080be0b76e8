#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/rescans.hpp"
#include "core/verify/workers.hpp"

namespace fixwright {

/// What rescans show about a change that a fixer or the user wrote.
struct ProofResult {
  Targets proved;          ///< The targets that are gone, and other selected findings that the change removed as well.
  Targets unprovable;      ///< The targets that no source can confirm or deny.
  Targets still_reported;  ///< The targets that are still reported.
  FindingAnchors introduced;       ///< New parse errors, and new findings that are at least as severe as some target.
  std::optional<Refusal> failure;  ///< Set if a source fails only with the change, or was cancelled or not allowed.
  Strings warnings;

  bool is_provable() const { return !proved.empty() || !still_reported.empty() || failure; }
};

/// Tests whether a change fixes its findings, by running their sources on the top of the stack without and with the
/// change. It only gathers the facts; `apply_proof_rules` decides whether the change is accepted.
///
/// Say a fixer was asked to fix the findings A, B and C, and D is selected for later in the run:
///
///     scan without the change:  A  B  D
///     scan with the change:        B     N
///
/// A is proved, and B is still reported. C is unprovable, since the source does not report it even without the change.
/// N counts as introduced if it is at least as severe as A or B. D is proved along with A, unless N is at least as
/// severe as D.
class Prover {
public:
  Prover(const Schedule& schedule, Stack& stack, Rescans& rescans, ShowActivity show);

  ProofResult prove(const Targets& targets, const Patch& change);
  /// Returns the scans with the change that `prove` will need, so that workers can start on them.
  std::vector<Query> queries(const Targets& targets, const Patch& change) const;

private:
  struct SourceProof;

  /// Groups targets by their source. The key is null for targets that have no usable source.
  std::map<const Source*, Targets> by_source(const Targets& targets) const;
  ProofResult prove_with(const Source& source, const Targets& targets, const Patch& change);
  ProofResult scan_and_compare(const SourceProof& proof);
  ProofResult compare(const SourceProof& proof, const FindingAnchors& before, const FindingAnchors& after) const;
  /// Maps the index of each of `anchors` to the catalog's findings that it matches. Only findings in `paths` are
  /// matched.
  std::unordered_map<std::size_t, FindingIndexes> findings_among(const FindingAnchors& anchors,
                                                                 const std::set<std::string>& paths) const;
  /// Returns the target of a finding that is selected, belongs to `source` and is still to be fixed, or else null.
  const Target* waiting_target(FindingIndex index, const Source& source) const;

  const Schedule& schedule_;
  Stack& stack_;
  Rescans& rescans_;
  ShowActivity show_;
  std::unordered_map<std::string_view, FindingIndexes> by_path_;
  std::unordered_map<FindingIndex, const Target*> selected_;
  std::map<const Source*, Strings> upcoming_;  ///< The files of all findings that each source will have to prove.
};

}  // namespace fixwright
