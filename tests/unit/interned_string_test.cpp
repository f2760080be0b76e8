#include "core/base/interned_string.hpp"

#include <fmt/core.h>

#include <vector>

#include "core/base/parallel.hpp"
#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("equal interned strings share their bytes, whichever thread made them") {
  constexpr std::size_t distinct = 1000;
  std::vector<InternedString> all(4 * distinct);
  for_each_index(all.size(), [&](std::size_t i) { all[i] = fmt::format("path {}", i % distinct); });
  for (std::size_t i = 0; i < all.size(); ++i) {
    REQUIRE(all[i].str() == fmt::format("path {}", i % distinct));
    REQUIRE(&all[i].str() == &all[i % distinct].str());
  }
}

TEST_CASE("interned strings compare by their text") {
  CHECK(InternedString("b") > InternedString("a"));
  CHECK(InternedString("a") != InternedString("ab"));
  CHECK(InternedString("") == InternedString());
  CHECK(fmt::format("<{}>", InternedString("a")) == "<a>");
}

}  // namespace
}  // namespace fixwright::test
