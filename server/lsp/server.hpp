#pragma once

namespace fixwright::lsp {

/// Runs the language server on standard input and output until the client ends it. Returns the exit status.
int serve();

}  // namespace fixwright::lsp
