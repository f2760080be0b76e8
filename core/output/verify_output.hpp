#pragma once

#include <string>

#include "core/model/verification.hpp"

namespace fixwright {

std::string verify_json(const VerifyResult& result);

/// Returns text such as "a.py:3: F821 Undefined name `x`".
std::string problem_line(const Problem& problem);

}  // namespace fixwright
