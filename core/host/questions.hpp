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
  /// The choices of `selected`, and the fixes that are not known to be safe.
  std::vector<Choice> with_unsafe;
  /// The number of findings that would remain unfixed even with the unsafe fixes.
  std::size_t remaining = 0;
  /// Whether `apply_unsafe_too` is a valid reply. It is not if there are no such fixes, or if a policy selected.
  bool offers_unsafe = false;
};

}  // namespace fixwright
