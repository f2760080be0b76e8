#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/plan/selection.hpp"

// Turns what a user has named into findings and options.
namespace fixwright {

/// Names some findings of a catalog. A finding must match every member that is set.
struct FindingScope {
  std::optional<Strings> ids;
  /// If set, an id that the catalog lacks is ignored. A scan may have dropped it since the user saw it.
  bool ignores_unknown_ids = false;
  std::optional<std::size_t> phase;
  std::optional<std::string> rule;
  /// If set, the scope also has the open findings that must be fixed before the matching ones.
  bool with_prerequisites = false;
};

/// Throws `Error`, with the hint `unknown_id`, if no finding has the id.
FindingIndex finding_with_id(const Catalog& catalog, const std::string& id);

/// Returns the findings that have these ids, in catalog order. Unknown ids are ignored, but if all are unknown it
/// throws `Error`.
FindingIndexes known_findings(const Catalog& catalog, const Strings& ids);

/// Returns the `candidates` that are in the scope, and their prerequisites if the scope asks for them. Both lists are
/// in catalog order. Throws `Error` if no candidate is in the scope.
FindingIndexes findings_in_scope(const Catalog& catalog, const Statuses& statuses, const FindingScope& scope,
                                 const FindingIndexes& candidates);

/// Returns the choice of the option with this letter, in either case. Throws `Error` if the finding has no such option.
Choice choice_by_letter(const Catalog& catalog, FindingIndex index, const std::string& letter);

/// Chooses each open finding's first safe option with applicable edits, or else its first option with applicable edits.
/// A finding that has neither is left out.
std::vector<Choice> best_choices(const Catalog& catalog, const Statuses& statuses, const FindingIndexes& findings);

}  // namespace fixwright
