#pragma once

#include <boost/container/deque.hpp>

namespace fixwright {

template <typename Item>
using DequeOfPages =
    boost::container::deque<Item, void, boost::container::deque_options_t<boost::container::block_bytes<4096>>>;

/// A list for very many large items. Unlike a vector it grows and shrinks a block at a time, so the memory that one
/// such list gives up can serve the next. A block is one page, which fits into any gap. Unlike with `std::deque`,
/// moving the list cannot throw.
template <typename Item>
class BlockList : public DequeOfPages<Item> {
public:
  using Base = DequeOfPages<Item>;
  using Base::Base;

  /// To erase an empty range, Boost 1.81 moves the items on one side of it onto themselves, which empties them.
  void erase(const typename Base::const_iterator& first, const typename Base::const_iterator& last) {
    if (first != last) Base::erase(first, last);
  }
};

}  // namespace fixwright
