#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "core/base/hint.hpp"
#include "core/model/vocabulary.hpp"

namespace fixwright {

/// Why one fix cannot go on. The others can.
struct Refusal {
  Code code;
  std::string cause;
  Hint next;
  std::string excerpt;  ///< The end of what a failed command wrote.
  std::string output;   ///< All of it, until a run stores it in `log`.
  std::string log;
  bool fails_without_fix = false;  ///< The same happens without the fix, so no one fix is to blame.
  bool could_not_start = false;    ///< The command is missing or not executable.

  /// Without a front end's next step.
  std::string message() const { return with_excerpt(cause); }
  std::string message(HintRenderer render_hint) const { return with_excerpt(render_hint(cause, next)); }
  std::string with_excerpt(const std::string& words) const { return excerpt.empty() ? words : words + ":\n" + excerpt; }
};

/// Many findings may end for one reason.
using SharedRefusal = std::shared_ptr<const Refusal>;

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
