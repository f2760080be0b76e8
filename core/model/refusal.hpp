#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "core/base/hint.hpp"
#include "core/model/vocabulary.hpp"

namespace fixwright {

/// Why one fix cannot be made. Unlike an `Error`, a refusal lets the other fixes go on.
struct Refusal {
  Code code;
  std::string cause;
  Hint next;
  std::string excerpt;  ///< The last lines of a failed command's output.
  std::string output;   ///< The whole output, until a run writes it to the file named in `log`.
  std::string log;
  bool fails_without_fix = false;   ///< The command also fails without the fix, so no fix is to blame.
  bool could_not_start = false;     ///< The command is missing or not executable.
  bool by_pre_commit_hook = false;  ///< The pre-commit hook refused the files, and accepts a commit without them.

  bool operator==(const Refusal&) const = default;
  /// Returns the cause and the excerpt. The overload with a renderer also describes the next step.
  std::string message() const { return with_excerpt(cause); }
  std::string message(HintRenderer render_hint) const { return with_excerpt(render_hint(cause, next)); }
  std::string with_excerpt(const std::string& text) const { return excerpt.empty() ? text : text + ":\n" + excerpt; }
};

/// Many findings may be refused for the same reason, so they share one object.
using SharedRefusal = std::shared_ptr<const Refusal>;

/// Holds either a value or the refusal that prevented it.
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

/// Reports a problem that does not stop the work. The core never prints, so the front end supplies this callback.
using Warn = std::function<void(const std::string&)>;
/// Reports the start of a step that may take a long time.
using ShowActivity = std::function<void(const std::string&)>;

}  // namespace fixwright
