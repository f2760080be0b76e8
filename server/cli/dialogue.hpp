#pragma once

#include "core/host/host.hpp"

namespace fixwright::cli {

/// Asks about each finding on the terminal, and shows the diff of each option. The user may stop early, so some
/// findings may have no answer.
std::vector<Answer> run_dialogue(const FindingQuestions& questions, Host& host);

}  // namespace fixwright::cli
