#pragma once

#include "core/output/finding_list.hpp"

namespace fixwright {

/// What it takes to fix one finding, beyond its row in a list.
struct FindingDetails {
  std::size_t column = 0;  ///< In the working file, from 1. It is 0 if the finding has no line.
  std::string code;        ///< The lines around the finding, each after its number.
  std::string url;
  Strings diffs;  ///< One for each option. It is empty for an option without edits.
};

FindingDetails details_of(const RepoState& state, const Finding& finding);

std::string to_json(const FindingList::Row& row, const FindingDetails& details, HintRenderer render_hint);

}  // namespace fixwright
