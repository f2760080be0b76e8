#pragma once

#include "core/app/engine_call.hpp"

// These are the bodies of the engine's methods for changes that the user or an agent has made.
namespace fixwright {

/// The body of `Engine::verify`.
VerifyResult verify_request(const std::string& directory, const VerifyRequest& request, Host& host,
                            const std::stop_token& stop);

/// The body of `Engine::commit`.
Summary commit_own_fix(const EngineCall& call, const OwnFixRequest& request);

/// Warns of the staged files that a commit of the user's own fix has left out, since it may need them.
void warn_of_staged_files_left(const RepoState& state, const Summary& summary);

}  // namespace fixwright
