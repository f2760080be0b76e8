#include "core/verify/bisection.hpp"

namespace fixwright {

Bisection::Bisection(std::size_t passing, std::size_t failing, std::vector<std::size_t> suspects)
    : passing_(passing), failing_(failing), suspects_(std::move(suspects)) {
  std::erase_if(suspects_, [&](std::size_t count) { return count <= passing_; });
  // A tool that prints most of the files is listing its inputs, which says nothing about the failure.
  if (2 * suspects_.size() > failing_ - passing_) suspects_.clear();
}

bool Bisection::ends_at_suspect() const {
  return suspects_.size() == 1 && suspects_[0] == failing_;
}

std::size_t Bisection::next() const {
  if (suspects_.empty()) return passing_ + (failing_ - passing_) / 2;
  if (ends_at_suspect()) return failing_ - 1;
  // A linter prints every bad file, so the first suspect is the best first guess. After that, bisect the suspects.
  return suspects_[has_begun_ ? (suspects_.size() - 1) / 2 : 0];
}

void Bisection::record(std::size_t count, bool fails) {
  if (fails) {
    failing_ = count;
  } else {
    passing_ = count;
  }
  std::erase_if(suspects_, [&](std::size_t each) { return each <= passing_ || each > failing_; });
  has_begun_ = true;
}

std::size_t first_failing(Bisection search, Refusal& refusal,
                          const std::function<std::optional<Refusal>(std::size_t)>& fails) {
  while (!search.is_over() && can_blame_one_fix(refusal)) {
    const auto count = search.next();
    auto failure = fails(count);
    search.record(count, failure.has_value());
    if (failure) refusal = std::move(*failure);
  }
  return search.failing();
}

}  // namespace fixwright
