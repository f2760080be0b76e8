#pragma once

#include <string>

#include "core/model/outcome.hpp"

namespace fixwright {

/// `{execution_summary}`, with a `signal` beside it if one is given.
std::string summary_json(const Summary& summary, HintRenderer render_hint, const std::string& signal = {});

}  // namespace fixwright
