#pragma once

#include <set>
#include <string>

#include "core/locate/catalog.hpp"
#include "core/model/outcome.hpp"
#include "protocol/lsp_types.hpp"

namespace fixwright::lsp {

/// What the user is told after a run.
struct Notice {
  protocol::MessageType type = protocol::MessageType::info;
  std::string message;
  Strings undoable;  ///< The findings that an Undo button takes back.
  std::string log;   ///< The file behind a Show output button.
};

Notice notice_for(const Summary& summary, const Catalog& catalog, const std::set<std::string>& unsaved);

}  // namespace fixwright::lsp
