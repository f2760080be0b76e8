#include "core/data/json_scanner.hpp"

#include "tests/support/catch.hpp"

namespace fixwright::test {

TEST_CASE("the start of a JSON report is told apart from a log line in brackets") {
  for (const auto* text : {"{", "[ ", "{\"a\"", "[\n{", "[]", "[\"a\""}) CHECK(may_open_json(text));
  for (const auto* text : {"", "a", "[INFO] started", "[1/4] Resolving", "{a: 1}"}) CHECK_FALSE(may_open_json(text));
  CHECK_FALSE(may_open_json("{ // note"));
  CHECK(may_open_json("{ // note", JsonComments::allowed));
}

TEST_CASE("the end of a JSON value is found past brackets and quotes inside strings") {
  CHECK(end_of_value(R"(x {"a": ["}\""]} y)", 2) == 16);
  CHECK(end_of_value(R"("a\\", 1)", 0) == 5);
  CHECK(end_of_value("12, 3", 0) == 2);
  for (const auto* cut_off : {"[[]", "[\"]", "\"a\\"}) CHECK(end_of_value(cut_off, 0) == std::string_view::npos);
}

TEST_CASE("a JSON value is followed from line to line until it closes or breaks") {
  using enum JsonLineScanner::State;
  JsonLineScanner scanner;
  std::string_view line = R"({"a": [1, // ]})";
  CHECK(scanner.scan(line) == open);
  line = "null]} done";
  CHECK(scanner.scan(line) == closed);
  CHECK(line == " done");
  line = "[1, Killed";
  CHECK(scanner.scan(line) == broken);
}

}  // namespace fixwright::test
