#pragma once

#include <set>

#include "core/text/change.hpp"

namespace fixwright {

/// Many changes of one text, gathered one at a time at logarithmic cost.
class EditSet {
public:
  explicit EditSet(Text base) : base_(std::move(base)) {}

  bool accepts(const Change& change) const;
  /// `change` must be accepted. An edit that is here already is not repeated. Gives the others.
  std::vector<const Replacement*> add(const Change& change);
  void remove(const Replacement& part);

  bool empty() const { return parts_.empty(); }
  Change change() const;

private:
  Overlap overlap_with_any(const Replacement& part) const;

  Text base_;
  std::multiset<Replacement, InTextOrder> parts_;
};

}  // namespace fixwright
