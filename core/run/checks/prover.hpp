#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/rescans.hpp"
#include "core/verify/workers.hpp"

namespace fixwright {

/// What the sources say of a change that no tool wrote.
struct ProofResult {
  Targets proved;                  ///< Gone. Other selected findings that went with them come last.
  Targets unprovable;              ///< No source can tell.
  Targets left;                    ///< Still there.
  FindingAnchors fresh;            ///< New, and as severe as a target.
  std::optional<Refusal> failure;  ///< A source that finishes without the change does not with it.
  Strings warnings;

  bool is_provable() const { return !proved.empty() || !left.empty() || failure; }
};

/// Asks the findings' sources again, without and with a change on top of the stack.
class Prover {
public:
  Prover(const Schedule& schedule, Stack& stack, Rescans::Scan scan, ShowActivity show);

  ProofResult prove(const Targets& targets, const Patch& change);
  /// The scans with the change that `prove` will ask for.
  std::vector<Query> queries(const Targets& targets, const Patch& change) const;

private:
  struct Inquiry;

  /// Those that no source can be asked about are under null.
  std::map<const Source*, Targets> by_source(const Targets& targets) const;
  void ask(const Source& source, const Targets& targets, const Patch& change, ProofResult& proof_result);
  /// For each of `anchors` in these files, the finding of the catalog that it is.
  std::unordered_map<std::size_t, FindingIndexes> findings_among(const FindingAnchors& anchors,
                                                                 const std::set<std::string>& paths) const;
  ProofResult compare(const Inquiry& inquiry, const FindingAnchors& before, const FindingAnchors& after) const;
  bool ignores_checkout(const Inquiry& inquiry, const Finding& finding);

  const Schedule& schedule_;
  Stack& stack_;
  Rescans rescans_;
  ShowActivity show_;
  std::unordered_map<std::string_view, FindingIndexes> by_path_;
  std::unordered_map<FindingIndex, const Target*> selected_;
  std::map<const Source*, Strings> upcoming_;  ///< The files of all that it will be asked about.
  std::map<const Source*, bool> blind_;        ///< Whether its answer does not depend on the checkout.
};

}  // namespace fixwright
