#pragma once

#include <string>

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// Answers `textDocument/codeAction` with what can be done to the findings at the cursor.
Json code_actions(Client& client, const Workspaces& workspaces, const Json& params);

}  // namespace fixwright::lsp
