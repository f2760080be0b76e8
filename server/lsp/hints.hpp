#pragma once

#include <exception>
#include <string>

#include "core/base/hint.hpp"

namespace fixwright::lsp {

/// Returns `cause`, followed by the hint as a step that the user can take in an editor.
std::string render(const std::string& cause, const Hint& next);
std::string render_error(const std::exception& error);

}  // namespace fixwright::lsp
