#pragma once

#include <string>

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

Json code_actions(Client& client, const Workspaces& workspaces, const Json& params);

/// The open findings that must be fixed before this one, directly or not.
FindingIndexes open_prerequisites(const Catalog& catalog, const Statuses& statuses, FindingIndex finding);

}  // namespace fixwright::lsp
