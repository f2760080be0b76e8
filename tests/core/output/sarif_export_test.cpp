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

TEST_CASE("exported SARIF keeps the most severe results that GitHub accepts, with a warning") {
  const TestRepo repo({{"a.c", numbered(25001)}});
  std::string log;
  for (int line = 1; line <= 25000; ++line) log += "a.c:" + std::to_string(line) + ":1: warning: mild [-Wmild]\n";
  const auto done =
      repo.fixwright({"list", repo.report(log + "a.c:25001:1: error: grave [-Wgrave]\n"), "--format", "sarif"});
  const auto document = Document::parse(done.out).value();
  const auto results = document.root()["runs"].at(0)["results"].items();
  REQUIRE(results.size() == 25000);
  CHECK_CONTAINS(results[0].json(), "grave");
  CHECK_CONTAINS(done.err, "25000 most severe of 25001");
}

}  // namespace fixwright::test
