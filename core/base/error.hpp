#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace fixwright {

/// Bad input, or a state in which no work can start. The message names the cause and the next step.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace fixwright
