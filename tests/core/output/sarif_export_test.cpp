#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

TEST_CASE("exported SARIF places each result, describes its rule, and keeps a clean tool's run") {
  const TestRepo repo({{"a.c", numbered(3)}});
  const auto review = repo.report(R"([{"id": "N-1", "title": "Nowhere", "severity": "high"},
      {"id": "N-2", "title": "No line", "severity": "high", "location": {"file": "a.c"}}])");
  const auto clean = repo.report(
      R"({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "zed"}}, "results": []}]})", "clean.sarif");
  const auto log = Document::parse(repo.fixwright({"list", review, clean, "--format", "sarif"}).out).value();
  const auto runs = log.root()["runs"].items();
  REQUIRE(runs.size() == 2);
  REQUIRE(runs[0]["results"].items().size() == 1);
  CHECK(runs[0]["results"].at(0)["locations"].at(0)["physicalLocation"].json() ==
        R"({"artifactLocation":{"uri":"a.c"},"region":{"startLine":1}})");
  CHECK(runs[0]["tool"]["driver"]["rules"].json() ==
        R"([{"id":"N-2","shortDescription":{"text":"No line"},"fullDescription":{"text":"No line"},)"
        R"("help":{"text":"No line"},"properties":{"security-severity":"7.0"}}])");
  CHECK(runs[1]["tool"]["driver"]["name"].text() == "zed");
  CHECK(runs[1]["results"].json() == "[]");
}

}  // namespace fixwright::test
