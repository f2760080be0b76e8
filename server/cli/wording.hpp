#pragma once

#include <string>

#include "core/base/error.hpp"

namespace fixwright::cli {

/// The cause, and its hint as flags and commands.
std::string worded(const std::string& cause, const Hint& next);
inline std::string worded_error(const Error& error) {
  return worded(error.what(), error.next());
}

}  // namespace fixwright::cli
