#pragma once

#include <string>
#include <string_view>

#include "core/model/outcome.hpp"

namespace fixwright {

/// Returns a run's summary as the description of a pull request.
std::string summary_markdown(const Summary& summary, HintRenderer render_hint);

/// Escapes text so that Markdown shows it literally.
std::string markdown_escaped(std::string_view text);

}  // namespace fixwright
