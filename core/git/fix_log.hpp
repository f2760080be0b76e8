#pragma once

#include "core/git/repository.hpp"
#include "core/model/logged_fix.hpp"

namespace fixwright {

/// Returns the fixes in HEAD's history. It reads only commit messages, so every clone gives the same result.
FixLog read_fix_log(const Git& git);

}  // namespace fixwright
