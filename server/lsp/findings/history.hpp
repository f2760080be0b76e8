#pragma once

#include <string>
#include <vector>

#include "server/lsp/findings/editor_model.hpp"

namespace fixwright::lsp {

/// Returns the result of the `fixwright/history` request for these workspaces. It runs git, so call it on a worker.
std::string history_json(const std::vector<Scope>& scopes);

}  // namespace fixwright::lsp
