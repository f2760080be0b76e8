#include "core/text/text_search.hpp"

#include <random>
#include <string>

#include "tests/support/catch.hpp"

namespace fixwright::test {

TEST_CASE("text search: it finds what a plain search finds, before and after it has built its index") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const auto letters = [&](std::size_t count) {
      std::string text;
      while (text.size() < count) text += static_cast<char>('a' + random() % (1 + seed % 4));
      return text;
    };
    const auto text = letters(seed * 9);
    TextSearch search(text);
    for (int i = 0; i < 300; ++i) {
      const auto part = letters(random() % 9);
      const auto from = random() % (text.size() + 2);
      CAPTURE(seed, text, part, from);
      REQUIRE(search.find(part, from) == text.find(part, from));
    }
  }
}

}  // namespace fixwright::test
