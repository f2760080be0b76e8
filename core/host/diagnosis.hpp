#pragma once

#include <cstdint>
#include <string>

#include "core/base/hint.hpp"

namespace fixwright {

/// The result of testing one part of the set-up, such as git or one check.
struct Diagnosis {
  enum class Level : std::uint8_t { ok, note, problem };
  Level level;
  std::string subject;  ///< What was tested, such as "git" or "check tests".
  std::string text;
  Hint next;
};

}  // namespace fixwright
