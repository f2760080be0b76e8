#include "core/identity/quoted_names.hpp"

#include "tests/support/catch.hpp"

namespace fixwright::test {

TEST_CASE("a message quotes the names between any kind of quotation marks") {
  using Names = std::set<std::string>;
  CHECK(quoted_names("`os.path` isn't used") == Names{"os", "path"});
  CHECK(quoted_names("'a' hides \"b_2\", ‘c’ and “größe”") == Names{"a", "b_2", "c", "größe"});
  CHECK(quoted_names("it doesn't use 'x', and can't") == Names{"x"});
  CHECK(quoted_names("变量'x'和`y`未使用") == Names{"x", "y"});
  CHECK(quoted_names("no quotes, an empty '' and an open `one").empty());
  CHECK(quoted_names("").empty());
}

}  // namespace fixwright::test
