#include "protocol/framing.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace fixwright::protocol {
namespace {

constexpr std::size_t max_header_size = 8192;
constexpr std::string_view length_field = "content-length:";
constexpr auto npos = std::string_view::npos;

/// Returns the value of the last Content-Length field, since the remains of a broken message may come before it.
std::optional<std::size_t> content_length(std::string_view header) {
  std::string lower(header);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const auto field = lower.rfind(length_field);
  if (field == npos) return std::nullopt;
  header.remove_prefix(std::min(header.find_first_not_of(" \t", field + length_field.size()), header.size()));
  std::size_t length = 0;
  const auto* const last = header.data() + header.size();
  const auto [end, error] = std::from_chars(header.data(), last, length);
  if (error != std::errc{} || (end != last && std::isspace(static_cast<unsigned char>(*end)) == 0)) return std::nullopt;
  return length;
}

}  // namespace

void FrameDecoder::feed(std::string_view bytes) {
  buffer_.erase(0, read_);
  read_ = 0;
  buffer_ += bytes;
}

std::optional<Frame> FrameDecoder::read_header() {
  const auto text = unread();
  auto end = text.find('\n');
  while (end != npos && !text.substr(end + 1).starts_with("\r\n") && !text.substr(end + 1).starts_with('\n'))
    end = text.find('\n', end + 1);
  if (end == npos) {
    if (text.size() > 2 * max_header_size) read_ += text.size() - max_header_size;
    return std::nullopt;
  }
  read_ += text.find('\n', end + 1) + 1;
  const auto start = end - std::min(end, max_header_size / 2);
  const auto length = content_length(text.substr(start, end - start));
  if (!length) return Frame{{}, "a message has no valid Content-Length header"};
  if (*length <= max_size_) {
    body_size_ = length;
    return std::nullopt;
  }
  to_skip_ = *length;
  return Frame{{}, "a message is larger than the limit of " + std::to_string(max_size_ >> 20U) + " MiB"};
}

std::optional<Frame> FrameDecoder::next() {
  const auto skipped = std::min(to_skip_, unread().size());
  read_ += skipped;
  to_skip_ -= skipped;
  if (!body_size_) {
    if (auto fault = read_header()) return fault;
  }
  if (!body_size_ || unread().size() < *body_size_) return std::nullopt;
  Frame frame{std::string(unread().substr(0, *body_size_)), {}};
  read_ += frame.body.size();
  body_size_.reset();
  return frame;
}

std::string framed(std::string_view body) {
  return ("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n").append(body);
}

}  // namespace fixwright::protocol
