#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string markdown_review =
    "# Review\n1. **[High]** `a.c:2` - Name the number.\n\n   ```suggestion\n   // Two.\n   two;\n   ```\n";

std::string json_review(const std::string& title, const std::string& file = "a.c") {
  return fmt::format(
      R"({{"findings": [{{"id": "RF-1", "title": "{}", "severity": "high", "location": {{"file": "{}", "line": 2}}}}]}})",
      title, file);
}

/// Leaves the repository as a fresh clone of it would be.
void forget_state(const TestRepo& repo) {
  repo.sh("rm -rf .git/fixwright");
}

std::string only_status(const TestRepo& repo, const std::string& report) {
  const auto listed = repo.listed({report});
  REQUIRE(listed.size() == 1);
  return listed.begin()->second;
}

TEST_CASE("a fixed review comment is fixed in a fresh clone too, until its fix is taken back") {
  TestRepo repo(Files{{"a.c", numbered(9)}, {"review.md", markdown_review}});
  repo.fix({"review.md", "--all", "--allow", "unknown", "--base", "HEAD"});
  repo.write("a.c", repo.read("a.c") + "more\n");
  repo.commit("feat: more");
  forget_state(repo);
  CHECK(only_status(repo, "review.md") == "fixed");
  repo.fixwright({"list", "review.md", "--fail-on", "low"});
  CHECK(repo.fix({repo.report(markdown_review, "copy.md"), "--all", "--allow", "unknown"}).fixed.empty());

  if (GENERATE(true, false)) {
    repo.sh("git revert --no-edit HEAD~");
  } else {
    repo.write("a.c", numbered(9) + "more\n");
    repo.commit("chore: go back");
  }
  repo.fixwright({"list", "review.md", "--fail-on", "low"}, 1);
}

TEST_CASE("a trailer does not settle another review's finding with the same id") {
  const TestRepo repo(Files{{"a.c", numbered(9)}, {"b.c", numbered(9)}});
  const auto report = repo.report(json_review("Name the number"));
  repo.fix({report, "--all", "--fixer", "sed -i 's/line 2/two/' a.c"});
  forget_state(repo);
  CHECK(only_status(repo, report) == "fixed");
  CHECK(only_status(repo, repo.report(json_review("Check for null"))) == "open");
  CHECK(only_status(repo, repo.report(json_review("Name the number", "b.c"))) == "open");
}

TEST_CASE("a commit with the user's own message settles a finding of the review that it contains") {
  TestRepo repo(Files{{"a.c", numbered(9)}, {"review.json", json_review("Name the number")}});
  repo.write("a.c", "rewritten\nwhole\n");
  repo.fixwright({"commit", "RF-1", "-a", "-m", "refactor: tidy up", "--report", "review.json"});
  forget_state(repo);
  CHECK(only_status(repo, "review.json") == "fixed");
  repo.write("review.json", json_review("Check for null"));
  repo.commit("docs: second review");
  CHECK(only_status(repo, "review.json") == "open");
}

}  // namespace
}  // namespace fixwright::test
