#include "protocol/framing.hpp"

#include <random>

#include "tests/support/catch.hpp"

namespace fixwright::protocol {
namespace {

/// Feeds the stream in pieces of random size, and returns each frame's body, or "!" for a fault.
std::vector<std::string> decode(std::string_view stream, unsigned seed) {
  std::mt19937 random(seed);
  FrameDecoder decoder(100);
  std::vector<std::string> frames;
  while (!stream.empty()) {
    const auto piece = stream.substr(0, 1 + random() % 40);
    stream.remove_prefix(piece.size());
    decoder.feed(piece);
    while (const auto frame = decoder.next()) frames.push_back(frame->fault.empty() ? frame->body : "!");
  }
  return frames;
}

}  // namespace

TEST_CASE("messages are decoded however the bytes arrive, and a bad message does not affect the others") {
  const auto stream = framed("one") + framed("") + "content-type: x\ncontent-length:3\n\ntwo" +
                      "Content-Length: -1\r\n\r\n{}" + framed("a\r\n\r\nb") + framed(std::string(101, 'x')) +
                      "No-Length: 1\r\n\r\n" + std::string(40000, 'y') + framed("last");
  for (unsigned seed = 0; seed < 20; ++seed)
    CHECK(decode(stream, seed) == std::vector<std::string>{"one", "", "two", "!", "a\r\n\r\nb", "!", "!", "last"});
}

}  // namespace fixwright::protocol
