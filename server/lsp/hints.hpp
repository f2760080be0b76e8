#pragma once

#include <exception>
#include <string>

#include "core/base/hint.hpp"

namespace fixwright::lsp {

/// The cause, and its hint as what can be done in an editor.
std::string render(const std::string& cause, const Hint& next);
std::string render_error(const std::exception& error);

}  // namespace fixwright::lsp
