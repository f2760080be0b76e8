#include "protocol/line_framing.hpp"

#include <utility>

namespace fixwright::protocol {

void LineDecoder::feed(std::string_view bytes) {
  buffer_.erase(0, read_);
  searched_ -= read_;
  read_ = 0;
  buffer_ += bytes;
}

std::optional<Frame> LineDecoder::next() {
  for (auto end = buffer_.find('\n', searched_); end != std::string::npos; end = buffer_.find('\n', searched_)) {
    const auto line = std::string_view(buffer_).substr(read_, end - read_);
    read_ = end + 1;
    searched_ = read_;
    if (std::exchange(is_too_long_, false) || line.size() > max_size_)
      return Frame{{}, "a message is larger than the limit of " + std::to_string(max_size_ >> 20U) + " MiB"};
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) return Frame{std::string(line), {}};
  }
  searched_ = buffer_.size();
  if (searched_ - read_ > max_size_) {
    is_too_long_ = true;
    read_ = searched_;
  }
  return std::nullopt;
}

}  // namespace fixwright::protocol
