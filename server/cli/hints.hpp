#pragma once

#include <string>

#include "core/base/error.hpp"

namespace fixwright::cli {

/// Returns the cause together with its hint, which it expresses as flags and commands.
std::string render(const std::string& cause, const Hint& next);
inline std::string render_error(const Error& error) {
  return render(error.what(), error.next());
}

}  // namespace fixwright::cli
