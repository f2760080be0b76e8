#pragma once

#include "protocol/framing.hpp"

namespace fixwright::protocol {

/// Splits a byte stream into messages of one line each, as the Model Context Protocol sends them. Blank lines are
/// ignored, and a line that is too long is dropped with a fault.
class LineDecoder {
public:
  explicit LineDecoder(std::size_t max_size = max_message_size) : max_size_(max_size) {}

  void feed(std::string_view bytes);
  /// Returns the next message, or nothing if more bytes must be fed first.
  std::optional<Frame> next();

private:
  std::size_t max_size_;
  std::string buffer_;
  std::size_t read_ = 0;
  std::size_t searched_ = 0;  ///< No unread line ends before this offset, so a long line is searched only once.
  bool is_too_long_ = false;  ///< The start of the current line has been discarded.
};

}  // namespace fixwright::protocol
