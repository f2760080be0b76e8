#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace fixwright::protocol {

inline constexpr std::size_t max_message_size = std::size_t{256} << 20U;

/// A message's body, or what was wrong with a message that had to be dropped.
struct Frame {
  std::string body;
  std::string fault;
};

/// Cuts a byte stream into messages. After a fault it finds the next header, so one bad message costs only itself.
class FrameDecoder {
public:
  explicit FrameDecoder(std::size_t max_size = max_message_size) : max_size_(max_size) {}

  void feed(std::string_view bytes);
  /// Empty until more bytes are fed.
  std::optional<Frame> next();

private:
  std::string_view unread() const { return std::string_view(buffer_).substr(read_); }
  std::optional<Frame> read_header();

  std::size_t max_size_;
  std::string buffer_;
  std::size_t read_ = 0;
  std::optional<std::size_t> body_size_;
  std::size_t to_skip_ = 0;
};

std::string framed(std::string_view body);

}  // namespace fixwright::protocol
