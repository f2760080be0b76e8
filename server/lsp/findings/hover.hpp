#pragma once

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

Json hover(Client& client, const Workspaces& workspaces, const Json& params);

}  // namespace fixwright::lsp
