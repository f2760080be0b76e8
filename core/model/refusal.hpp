#pragma once

#include <functional>
#include <string>
#include <utility>
#include <variant>

#include "core/model/vocabulary.hpp"

namespace fixwright {

/// Why one fix cannot go on. The others can.
struct Refusal {
  Code code;
  std::string reason;
  std::string output;  ///< What a failed command wrote, until a run stores it in `log`.
  std::string log;
  bool regardless = false;       ///< The same happens without the fix, so no one fix is to blame.
  bool could_not_start = false;  ///< The command is missing or not executable.
  bool needs_base = false;       ///< It may do once the user says which text the report saw.
};

template <typename T>
class Result {
public:
  Result(T value) : state_(std::move(value)) {}
  Result(Refusal refusal) : state_(std::move(refusal)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Refusal& refusal() const { return std::get<1>(state_); }

private:
  std::variant<T, Refusal> state_;
};

/// The core never prints. It tells of problems that do not stop it through this.
using Warn = std::function<void(const std::string&)>;
/// And through this, of a step that may take long.
using ShowActivity = std::function<void(const std::string&)>;

}  // namespace fixwright
