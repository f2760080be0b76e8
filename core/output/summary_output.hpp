#pragma once

#include <string>

#include "core/model/outcome.hpp"

namespace fixwright {

/// Returns a JSON object with the run's `execution_summary`, and with the evaluator's `signal` unless that is empty.
std::string summary_json(const Summary& summary, HintRenderer render_hint, const std::string& signal = {});

}  // namespace fixwright
