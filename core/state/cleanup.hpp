#pragma once

#include <set>
#include <string>

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Removes old baselines, unused texts and, from a huge ledger, the older entries. It does so at most once a day.
void tidy(const StateDirectory& directory);

bool has_stored_text(const StateDirectory& directory, const std::string& id);
/// Removes those of the stored texts with these `ids` that no other file of the directory refers to.
void drop_texts_if_unused(const StateDirectory& directory, std::set<std::string> ids);

}  // namespace fixwright
