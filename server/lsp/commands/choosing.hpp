#pragma once

#include "server/lsp/commands/commands.hpp"

// How a person settles what a bulk command's rule could not.
namespace fixwright::lsp {

/// One question for each finding.
void ask_about_rest(CommandContext& context, const Questions& questions);

/// One question for all, with the counts. False if it was closed.
bool confirm(CommandContext& context, const Questions& questions, bool by_policy);

}  // namespace fixwright::lsp
