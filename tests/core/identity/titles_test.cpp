#include "core/identity/titles.hpp"

#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

using TitlePairs = std::vector<std::pair<std::string, std::string>>;

TEST_CASE("titles: measures, quotation marks and the order of a list do not count") {
  const TitlePairs pairs{
      {"`price` is too complex (15 > 10)", "`price` is too complex (13 > 10)"},
      {"Function 'f' has a complexity of 21. Maximum allowed is 20.",
       "Function 'f' has a complexity of 30. Maximum allowed is 20."},
      {"Branch size for f is too high. [<5, 20, 3> 20.83/17]", "Branch size for f is too high. [<4, 19, 9> 21/17]"},
      {"It doesn't fit in 1 line, it's 1,200 bytes", "It doesn't fit in 2 lines, it's 90 bytes"},
      {"Dictionary key literal `'s'` repeated", R"(Dictionary key literal `"s"` repeated)"},
      {"unused variable \u2018x\u2019", "unused variable 'x'"},
      {R"(not assignable to type '"dark red" | "blue" | Box<A | B>[]'.)",
       R"(not assignable to type 'Box<B | A>[] | "blue" | "dark red"'.)"},
      {"missing the following properties from type 'P': x, y, z",
       "missing the following properties from type 'P': z, x, y"},
      {"missing dependencies: 'a', 'b', and 'c'. Include them",
       "missing dependencies: 'c', 'a', and 'b'. Include them"},
      {R"(has type "Union[int, str]")", R"(has type "Union[str, int]")"}};
  for (const auto& [one, other] : pairs) CHECK(title_key(one) == title_key(other));
}

TEST_CASE("titles: names count, and so do numbers that name something") {
  const TitlePairs pairs{{"`price` is too complex (15 > 10)", "`cost` is too complex (15 > 10)"},
                         {"x1 is unused", "x2 is unused"},
                         {"Dictionary key literal `1` repeated", "Dictionary key literal `2` repeated"},
                         {R"(Argument 1 to "f" is wrong)", R"(Argument 2 to "f" is wrong)"},
                         {"affected by CVE-2024-1111", "affected by CVE-2024-2222"},
                         {"lodash 4.17.1 is vulnerable", "lodash 4.17.2 is vulnerable"},
                         {"Type 'A' is not assignable to type 'B'", "Type 'B' is not assignable to type 'A'"},
                         {R"(expected "int", got "str")", R"(expected "str", got "int")"},
                         {R"(has type "dict[int, str]")", R"(has type "dict[str, int]")"},
                         {"expected 'a | b'", "expected 'a | c'"}};
  for (const auto& [one, other] : pairs) CHECK(title_key(one) != title_key(other));
}

TEST_CASE("titles: unbalanced and deeply nested marks keep their names") {
  for (const auto& marks : {std::string("'"), std::string("(]\"`"), std::string(900, '(') + std::string(900, ')')}) {
    CHECK(title_key(marks + "a") != title_key(marks + "b"));
    CHECK(title_key("a" + marks) != title_key("b" + marks));
  }
}

TEST_CASE("titles: duplicate code is identified by its modules") {
  const auto title_for = [](const std::string& lines) {
    return identifying_title(
        {.rule = "R0801", .title = "Similar lines in 2 files", .description = "Similar lines in 2 files\n" + lines});
  };
  const auto title = title_for("==shop.a:[1:13]\n==shop.b:[1:13]\nprint(0)");
  CHECK(has_arbitrary_place("R0801", title));
  CHECK(title_key(title) == title_key(title_for("==shop.b:[4:16]\n==shop.a:[1:13]\nprint(1)")));
  CHECK(title_key(title) != title_key(title_for("==shop.a:[1:13]\n==shop.c:[1:13]\nprint(0)")));
  CHECK(TitleRenamer(TitleRenamer::Names{{"src/shop/b.py", "src/shop/c.py"}}).renamed("R0801", title) ==
        title_for("==shop.a:[1:13]\n==shop.c:[1:13]"));
}

TEST_CASE("titles: a renamed file is renamed wherever a title mentions it") {
  const TitleRenamer renamer(TitleRenamer::Names{{"a.h", "inc/b.h"}});
  CHECK(renamer.renamed("R1", "see a.h:3, '/top/a.h' and data.h.") == "see inc/b.h:3, '/top/inc/b.h' and data.h.");
}

}  // namespace
}  // namespace fixwright::test
