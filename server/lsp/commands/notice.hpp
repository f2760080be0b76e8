#pragma once

#include <set>
#include <string>

#include "core/model/outcome.hpp"
#include "protocol/lsp_types.hpp"
#include "server/lsp/findings/editor_model.hpp"

namespace fixwright::lsp {

/// The message that the user sees after a run.
struct Notice {
  protocol::MessageType type = protocol::MessageType::info;
  std::string message;
  Strings undoable;  ///< The ids of the findings that the Undo button reverts.
  std::string log;   ///< The file that the "Show output" button opens.
};

/// `unsaved` lists the files whose fixes are only in their buffers.
Notice notice_for(const Summary& summary, const EditorModel& model, const std::set<std::string>& unsaved);

}  // namespace fixwright::lsp
