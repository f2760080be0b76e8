#pragma once

#include <boost/container/deque.hpp>

namespace fixwright {

/// A list for very many large items. Unlike a vector it grows and shrinks a block at a time, so the memory that one
/// such list gives up can serve the next. A block is one page, which fits into any gap. Unlike with `std::deque`,
/// moving the list cannot throw.
template <typename Item>
using BlockList =
    boost::container::deque<Item, void, boost::container::deque_options_t<boost::container::block_bytes<4096>>>;

}  // namespace fixwright
