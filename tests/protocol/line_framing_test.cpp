#include "protocol/line_framing.hpp"

#include <vector>

#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("line framing: messages survive any split, blank lines and a line that is too long") {
  const std::string stream = "{\"a\":1}\n\r\n" + std::string(40, 'x') + "\n[2]\nunfinished";
  const auto piece = GENERATE(std::size_t{1}, std::size_t{7}, std::size_t{100});
  protocol::LineDecoder decoder(16);
  std::vector<std::string> seen;
  for (std::size_t at = 0; at < stream.size(); at += piece) {
    decoder.feed(stream.substr(at, piece));
    while (const auto frame = decoder.next()) seen.push_back(frame->fault.empty() ? frame->body : "fault");
  }
  CHECK(seen == std::vector<std::string>{"{\"a\":1}", "fault", "[2]"});
}

}  // namespace
}  // namespace fixwright::test
