#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/model/refusal.hpp"

namespace fixwright {

/// Returns whether a single fix may have caused the refusal, so that searching for that fix is worthwhile.
inline bool can_blame_one_fix(const Refusal& refusal) {
  return !refusal.fails_without_fix && refusal.code != Code::cancelled;
}

/// A binary search for the shortest prefix of a list of fixes that fails. A "count" is the length of a prefix, so the
/// bad fix is the last one of the smallest failing count. The caller runs the checks; this class only picks the counts.
///
/// Suspects are counts whose last fix is probably bad, for example because a failed check printed its file's name. They
/// are tried first, and a wrong suspect only costs time. With 32 fixes, of which the 10th is bad and suspected:
///
///     Bisection search(0, 32, {10});
///     search.next();             // 10, the suspect. Without suspects it would be 16.
///     search.record(10, true);   // It fails.
///     search.next();             // 9, to confirm that the earlier fixes are good.
///     search.record(9, false);   // Now is_over(), and failing() is 10.
class Bisection {
public:
  /// The count `passing` is known to pass, and the count `failing` to fail. `suspects` are in ascending order.
  Bisection(std::size_t passing, std::size_t failing, std::vector<std::size_t> suspects);

  std::size_t passing() const { return passing_; }
  std::size_t failing() const { return failing_; }
  bool is_over() const { return failing_ - passing_ <= 1; }
  /// Returns whether the smallest count that is known to fail is the only remaining suspect.
  bool ends_at_suspect() const;
  /// Returns whether nothing has been tried yet, and the first count to try is a suspect.
  bool starts_at_suspect() const { return !has_begun_ && !suspects_.empty() && !ends_at_suspect(); }

  /// Returns the count to try next.
  std::size_t next() const;
  /// Narrows the search with the result of trying `count`.
  void record(std::size_t count, bool fails);

private:
  std::size_t passing_;
  std::size_t failing_;
  std::vector<std::size_t> suspects_;  ///< Each is greater than `passing_` and at most `failing_`.
  bool has_begun_ = false;
};

/// Runs `search` and returns the smallest count for which `fails` returns a refusal. `refusal` comes in as the refusal
/// of `search.failing()`, and goes out as that of the returned count. The search ends early at a refusal for which no
/// single fix can be blamed.
std::size_t first_failing(Bisection search, Refusal& refusal,
                          const std::function<std::optional<Refusal>(std::size_t)>& fails);

}  // namespace fixwright
