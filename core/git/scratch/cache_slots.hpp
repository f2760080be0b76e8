#pragma once

#include <string>

#include "core/git/repository.hpp"

// The user's cache directory has a directory for each work tree. Each subdirectory of that is a slot, which holds one
// scratch checkout or the copy of the shared paths.
namespace fixwright {

/// Creates the slot if necessary, records that it is in use now, and returns its real path.
std::string use_cache_slot(const Repository& real, const std::string& name);

/// Removes the slots, of any work tree, that have not been used for 30 days.
void remove_unused_cache_slots();

}  // namespace fixwright
