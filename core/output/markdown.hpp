#pragma once

#include <string>
#include <string_view>

#include "core/model/outcome.hpp"

namespace fixwright {

/// The text of a pull request.
std::string summary_markdown(const Summary& summary, HintRenderer render_hint);

/// Text that Markdown shows as it is.
std::string markdown_escaped(std::string_view text);

}  // namespace fixwright
