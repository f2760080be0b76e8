#include "tests/support/samples.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {

TEST_CASE("a review is found beside the sources, but a SARIF file is not") {
  const TestRepo repo(linted({{"a.py", "teh\n"},
                              {".fixwright/review.json", findings({prose_finding("A-1", "a.py")})},
                              {"old.sarif", sarif({result("OLD", "a.py", 1, 1, 2, "T")})}}));
  const auto listed = repo.listed({"--scan"});
  CHECK(listed.size() == 2);
  CHECK(listed.contains("A-1"));
}

}  // namespace fixwright::test
