#pragma once

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// Answers `textDocument/hover` with the details and options of the findings at the cursor.
Json hover(Client& client, const Workspaces& workspaces, const Json& params);

}  // namespace fixwright::lsp
