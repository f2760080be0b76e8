#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace fixwright::protocol {

inline constexpr std::size_t max_message_size = std::size_t{256} << 20U;

/// A message's body. If the message had to be dropped, `fault` says why.
struct Frame {
  std::string body;
  std::string fault;
};

/// Splits a byte stream into messages. After a bad message the decoder finds the next header, so no other message is
/// lost.
class FrameDecoder {
public:
  explicit FrameDecoder(std::size_t max_size = max_message_size) : max_size_(max_size) {}

  void feed(std::string_view bytes);
  /// Returns the next message, or nothing if more bytes must be fed first.
  std::optional<Frame> next();

private:
  std::string_view unread() const { return std::string_view(buffer_).substr(read_); }
  /// Sets `body_size_` if a whole, valid header has arrived. Returns a frame only to report a fault.
  std::optional<Frame> read_header();

  std::size_t max_size_;
  std::string buffer_;
  std::size_t read_ = 0;
  std::optional<std::size_t> body_size_;
  std::size_t to_skip_ = 0;  ///< The bytes of an oversized message that have yet to be discarded.
};

/// Returns `body` with its Content-Length header.
std::string framed(std::string_view body);

}  // namespace fixwright::protocol
