#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/model/refusal.hpp"

namespace fixwright {

/// Whether looking for one fix to blame is worth it.
inline bool has_one_culprit(const Refusal& refusal) {
  return !refusal.fails_without_fix && refusal.code != Code::cancelled;
}

/// The search for the least count of fixes that fails.
class Bisection {
public:
  /// `suspects` are counts, in order, that end with a fix of which there is a hint. They are only tried first.
  Bisection(std::size_t passing, std::size_t failing, std::vector<std::size_t> suspects);

  std::size_t passing() const { return passing_; }
  std::size_t failing() const { return failing_; }
  bool is_over() const { return failing_ - passing_ <= 1; }
  /// Whether the least count that is known to fail is the only suspect left.
  bool ends_at_suspect() const;

  /// Whether nothing has been tried, and a hint says what to try.
  bool starts_at_suspect() const { return !has_begun_ && !suspects_.empty() && !ends_at_suspect(); }

  /// The count to try.
  std::size_t next() const;
  void note(std::size_t count, bool fails);

private:
  std::size_t passing_;
  std::size_t failing_;
  std::vector<std::size_t> suspects_;  ///< Above `passing_`, up to `failing_`.
  bool has_begun_ = false;
};

/// The least count for which `fails` gives a refusal. `refusal` is that of `search.failing()`, and becomes the one for
/// that count.
std::size_t first_failing(Bisection search, Refusal& refusal,
                          const std::function<std::optional<Refusal>(std::size_t)>& fails);

}  // namespace fixwright
