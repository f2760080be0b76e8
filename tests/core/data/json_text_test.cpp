#include "core/data/json_text.hpp"

#include "core/base/error.hpp"
#include "tests/support/catch.hpp"

namespace fixwright::test {

TEST_CASE("setting a member changes no other byte, and follows the layout around it") {
  const auto set = [](const std::string& json) { return with_member(json, {"a", "b"}, R"({"n":1})"); };
  CHECK(set(R"({"x":"}\"","a":{"c":[1, 1.10]}})") == R"({"x":"}\"","a":{"c":[1, 1.10],"b":{"n":1}}})");
  CHECK(set(R"({"\u0061": {"b": null, "c": 1e3}})") == R"({"\u0061": {"b": {"n":1}, "c": 1e3}})");
  CHECK(set(R"({"x": {"a": 1}})") == R"({"x": {"a": 1},"a": {"b":{"n":1}}})");
  CHECK(set("{ }\n") == "{\"a\":{\"b\":{\"n\":1}}}\n");
  CHECK(set("{\r\n\t\"a\": {\r\n\t\t\"c\": [1, 2]\r\n\t}\r\n}") ==
        "{\r\n\t\"a\": {\r\n\t\t\"c\": [1, 2],\r\n\t\t\"b\": {\r\n\t\t\t\"n\": 1\r\n\t\t}\r\n\t}\r\n}");
  CHECK(set("{\n \"a\": {}\n}\n") == "{\n \"a\": {\n  \"b\": {\n   \"n\": 1\n  }\n }\n}\n");
  CHECK(set(R"({"a":1,"a":null})") == R"({"a":1,"a":{"b":{"n":1}}})");
  CHECK_THROWS_AS(set(R"({"a": []})"), Error);
}

}  // namespace fixwright::test
