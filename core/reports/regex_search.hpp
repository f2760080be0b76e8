#pragma once

#include <re2/re2.h>

#include <string_view>

namespace fixwright {

/// Whether `expression` matches some part of `text`.
inline bool matches(std::string_view text, const RE2& expression) {
  return RE2::PartialMatch({text.data(), text.size()}, expression);
}

}  // namespace fixwright
