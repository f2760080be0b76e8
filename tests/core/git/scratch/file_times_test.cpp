#include <fmt/core.h>

#include <map>

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// The script logs a file's second of modification with its content, and whether a build tool or git would misjudge it.
const std::string watcher = R"sh(echo "$(date -r a.txt +%s) $(cat a.txt)" >> "$SIDE/log"
git diff-files --quiet || echo index >> "$SIDE/misjudged"
[ ! "$SIDE/built" -nt a.txt ] || cmp -s a.txt "$SIDE/built" || echo build >> "$SIDE/misjudged"
cp a.txt "$SIDE/built"
! grep -q 3 a.txt
)sh";

void check_versions_over_runs(const TestRepo& repo, const Strings& options) {
  for (int digit = 1; digit <= 4; ++digit) {
    const auto diff = fmt::format("--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-{}+{}\n", repo.read("a.txt"), digit);
    Strings arguments{repo.report(diff, "fix.diff"), "--all", "--allow", "unknown"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    CHECK(repo.fix(arguments, digit == 3 ? 1 : 0).fixed.size() == (digit == 3 ? 0U : 1U));
  }
  std::map<std::string, std::string> by_second;
  for (const auto& line : repo.log())
    CHECK(by_second.try_emplace(line.substr(0, line.find(' ')), line).first->second == line);
  CHECK(by_second.size() >= 5);
  CHECK(repo.log("misjudged").empty());
}

TEST_CASE("file times: a check never sees two versions with the same size and second") {
  const TestRepo repo(Files{{"a.txt", "0\n"}});
  check_versions_over_runs(repo, {"--check", repo.script("watcher", watcher)});
}

TEST_CASE("file times: a commit hook never sees two versions with the same size and second") {
  const TestRepo repo(Files{{"a.txt", "0\n"}});
  repo.hook("pre-commit", watcher);
  check_versions_over_runs(repo, {});
}

}  // namespace
}  // namespace fixwright::test
