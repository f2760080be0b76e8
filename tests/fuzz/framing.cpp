#include "protocol/framing.hpp"

#include <vector>

#include "tests/fuzz/fuzzing.hpp"

namespace fixwright::fuzz {
namespace {

std::vector<std::string> bodies_in(std::string_view stream, std::size_t chunk, std::size_t max_size) {
  protocol::FrameDecoder decoder(max_size);
  std::vector<std::string> bodies;
  for (std::size_t at = 0; at < stream.size(); at += chunk) {
    decoder.feed(stream.substr(at, chunk));
    while (const auto frame = decoder.next()) {
      require(frame->body.size() <= max_size);
      bodies.push_back(frame->fault + frame->body);
    }
  }
  return bodies;
}

}  // namespace

/// Checks that the decoded frames do not depend on the size of the chunks, and that any body survives a round trip.
void try_input(std::string_view input) {
  constexpr std::size_t small_limit = 100;
  if (input.empty()) return;
  const auto chunk = 1 + static_cast<std::size_t>(static_cast<unsigned char>(input.back()) % 16);
  require(bodies_in(input, chunk, small_limit) == bodies_in(input, input.size(), small_limit));
  require(bodies_in(protocol::framed(input), chunk, input.size()) == std::vector{std::string(input)});
}

}  // namespace fixwright::fuzz
