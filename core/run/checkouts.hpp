#pragma once

#include <deque>
#include <optional>
#include <stop_token>

#include "core/git/checkout.hpp"
#include "core/git/sharing.hpp"
#include "core/locate/project.hpp"

namespace fixwright {

/// A run's scratch checkouts, each made when first needed. Checks and hooks use the first, and fixers the others.
class Checkouts {
public:
  Checkouts(Project& project, std::stop_token stop) : project_(project), stop_(std::move(stop)) {}

  Checkout& for_checks() { return at(0); }
  Checkout& for_fixer(std::size_t number) { return at(number + 1); }

private:
  Checkout& at(std::size_t slot) {
    if (!shared_) shared_ = find_shared(project_.repository(), project_.config().share, project_.warn());
    while (checkouts_.size() <= slot)
      checkouts_.emplace_back(project_.repository(), checkouts_.size(), *shared_, project_.config().setup, stop_);
    return checkouts_[slot];
  }

  Project& project_;
  std::stop_token stop_;
  std::optional<Strings> shared_;
  std::deque<Checkout> checkouts_;
};

}  // namespace fixwright
