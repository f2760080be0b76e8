#pragma once

#include <vector>

#include "core/plan/selection.hpp"

// The questions that `Engine::fix` can put to a host. They are read-only, and valid only until the host has answered.
namespace fixwright {

class FindingsSnapshot;

/// Asks which option to take for each of some findings.
struct FindingQuestions {
  const FindingsSnapshot& snapshot;
  FindingIndexes findings;  ///< The most severe findings come first. The list is never empty.
};

/// Asks whether to apply a whole selection.
struct BulkQuestion {
  enum class Reply : std::uint8_t { cancel, apply_selected, apply_unsafe_too };

  const FindingsSnapshot& snapshot;
  std::vector<Choice> selected;
  /// What `apply_unsafe_too` chooses. It takes a fix that is not known to be safe where `selected` has none, or leaves
  /// the finding to a fixer.
  std::vector<Choice> with_unsafe;
  /// The number of findings that would remain unfixed even with the unsafe fixes.
  std::size_t remaining = 0;
  std::size_t settled = 0;      ///< The number of findings that are fixed or dismissed already.
  std::size_t fixer_calls = 0;  ///< The number of calls that `selected` takes if each first attempt works.
  /// Whether `apply_unsafe_too` is a valid reply. It is not if there are no such fixes, or if a policy selected.
  bool offers_unsafe = false;
};

}  // namespace fixwright
