#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "core/base/hint.hpp"

namespace fixwright {

/// Ends a whole command, because of bad input or a state in which no work can start. The message names the cause. It
/// also names the user's next step, unless the hint in `next` does.
class Error : public std::runtime_error {
public:
  explicit Error(const std::string& cause, Hint next = {}) : std::runtime_error(cause), next_(std::move(next)) {}

  const Hint& next() const { return next_; }

private:
  Hint next_;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void fail(Hint next, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...), std::move(next));
}

}  // namespace fixwright
