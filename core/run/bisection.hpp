#pragma once

#include <functional>
#include <optional>

#include "core/model/refusal.hpp"

namespace fixwright {

/// Whether looking for one fix to blame is worth it.
inline bool has_one_culprit(const Refusal& refusal) {
  return !refusal.regardless && refusal.code != Code::cancelled;
}

/// The least count for which `fails` gives a refusal, when `passing` passes and `failing` fails with `refusal`.
/// `refusal` becomes the one for that count.
inline std::size_t first_failing(std::size_t passing, std::size_t failing, Refusal& refusal,
                                 const std::function<std::optional<Refusal>(std::size_t)>& fails) {
  while (failing - passing > 1 && has_one_culprit(refusal)) {
    const auto middle = passing + (failing - passing) / 2;
    auto failure = fails(middle);
    (failure ? failing : passing) = middle;
    if (failure) refusal = std::move(*failure);
  }
  return failing;
}

}  // namespace fixwright
