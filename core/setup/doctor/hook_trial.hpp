#pragma once

#include <stop_token>
#include <string>

#include "core/git/scratch/checkout.hpp"
#include "core/host/diagnosis.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Makes a commit in the scratch checkout that adds the file `path` as HEAD has it, and says what the commit hooks make
/// of that. An empty commit would not do, because most hooks skip their tools when no file is staged. The commit is
/// thrown away.
Diagnosis diagnose_hooks(const RepoState& state, Checkout& checkout, const std::string& path,
                         const std::stop_token& stop);

}  // namespace fixwright
