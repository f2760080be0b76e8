#pragma once

#include <string>

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

Json code_actions(Client& client, const Workspaces& workspaces, const Json& params);

}  // namespace fixwright::lsp
