#pragma once

#include "core/git/repository.hpp"
#include "core/model/logged_fix.hpp"

namespace fixwright {

/// Returns the fixes in HEAD's history. It reads only commit messages, so every clone gives the same result.
FixLog read_fix_log(const Git& git);

/// Like `read_fix_log`, but reads at most `max_commits` commits, so that a long history does not make it slow.
FixLog read_recent_fix_log(const Git& git, const ObjectId& head, std::size_t max_commits);

}  // namespace fixwright
