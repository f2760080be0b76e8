#pragma once

#include <stop_token>
#include <string>

#include "core/exec/consent.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// What came of running a source that `init` is about to write.
struct SourceTrial {
  bool finished = true;  ///< False if it was stopped at the time limit, which says nothing against it.
  std::string reason;    ///< Why it failed, in one line. It is empty if it did not.
  std::string cure;      ///< What to do about that, as a phrase such as "update ruff".
};

/// Runs the source in the work tree for at most `seconds`, and stores nothing. One that takes `{files}` gets a few.
SourceTrial try_source(Consent consent, const Workspace& workspace, Source source, double seconds,
                       const std::stop_token& stop);

}  // namespace fixwright
