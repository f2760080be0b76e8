#pragma once

namespace fixwright::lsp {

/// Runs the language server on standard input and output until the client ends it. Gives the exit status.
int serve();

}  // namespace fixwright::lsp
