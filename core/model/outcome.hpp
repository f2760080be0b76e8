#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/destination.hpp"
#include "core/model/plan.hpp"
#include "core/model/refusal.hpp"

namespace fixwright {

/// What one call of a fixer has left besides its change.
struct FixerNotes {
  std::string log;      ///< The path of the file that holds the fixer's output.
  std::string summary;  ///< The fixer's own words for its change, if it gave any.
};

/// The cause for skipping a finding that the user has simply not asked about.
inline constexpr auto not_selected_cause = "it was not selected";

/// How a run ended for one finding.
struct Outcome {
  std::string id;
  std::string title;
  std::string option;  ///< An option's letter, "manual" or "undo". Empty if none was selected.
  SharedRefusal refusal;
  /// The tree that the fix was placed on. It is not HEAD if only uncommitted work has the finding.
  Layer base = Layer::head;
  Destination destination = Destination::commit;
  std::string commit;
  Strings files;
  Validation validation = Validation::none;
  std::string validation_note;
  Proof proof = Proof::none;
  bool by_fixer = false;
  std::shared_ptr<const FixerNotes> fixer_notes;  ///< From the last call. Null if no fixer has run.
  int retries = 0;
  bool rewritten_by_hook = false;
  Strings warnings;
  std::size_t phase = 0;
  std::string diff;  ///< Set only for a dry run or a proposal.

  std::string fixer_log() const { return fixer_notes ? fixer_notes->log : ""; }
  bool fixed() const { return !refusal; }
  bool fixed_in_place() const { return fixed() && base == Layer::working; }
  bool failed() const { return refusal && is_failure(refusal->code); }
  bool skipped() const { return refusal && !is_failure(refusal->code); }
};

/// The result of a run. Each of the run's findings has exactly one outcome.
struct Summary {
  std::vector<Outcome> outcomes;
  Strings commits;  ///< Oldest first.
  std::size_t fixer_calls = 0;
  bool dry_run = false;
  bool undoes = false;

  /// Adds the results of a later run of the same command.
  void append(Summary later);

  /// Groups the outcomes of one `kind`, which is `failed` or `skipped`, by their reason. The groups are in the order in
  /// which their reasons first appear.
  std::vector<std::vector<const Outcome*>> by_reason(bool (Outcome::*kind)() const) const;
  std::size_t count(bool (Outcome::*kind)() const) const {
    std::size_t total = 0;
    for (const auto& outcome : outcomes) total += (outcome.*kind)() ? 1 : 0;
    return total;
  }
};

}  // namespace fixwright
