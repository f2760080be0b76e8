#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/base/strings.hpp"
#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("a C string gives its bytes, and a damaged one gives nothing") {
  CHECK(parse_c_string(R"("a\tb\\\"\303\251\n")") == "a\tb\\\"é\n");
  CHECK(parse_c_string(R"("")") == "");
  for (const auto* damaged : {"a", "\"", R"("a\")", R"("a"b")", R"("\30")", R"("\777")", R"("\q")"})
    CHECK(!parse_c_string(damaged));
}

TEST_CASE("Base64 may be wrapped and may lack its padding") {
  CHECK(from_base64("YWJj\r\nZA==") == "abcd");
  CHECK(from_base64("YWJjZGU") == "abcde");
  CHECK(from_base64("").empty());
  CHECK_THROWS_AS(from_base64("YW*j"), Error);
}

}  // namespace
}  // namespace fixwright::test
