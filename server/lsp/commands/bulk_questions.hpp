#pragma once

#include "server/lsp/commands/commands.hpp"

// These questions let the user decide on the fixes that a bulk command does not select by itself.
namespace fixwright::lsp {

/// Asks one question for each finding, until the user closes one.
std::vector<Answer> ask_about_each(CommandContext& context, const FindingQuestions& questions);

/// Asks one question for the whole selection, with the counts. Closing the question cancels the command.
BulkQuestion::Reply ask_about_all(CommandContext& context, const BulkQuestion& question);

/// Says what an undo is about to take back, and returns whether the user agrees. `planned` is from its dry run.
bool ask_to_undo(CommandContext& context, const Summary& planned);

}  // namespace fixwright::lsp
