#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {

// The first release wrote tests/released/format-1, from a report on a file with an uncommitted first line. It made
// two fixes, undid one of them and dismissed a finding. Never renew these files: users have ones like them.
TEST_CASE("state of format 1 opens whole, and work goes on from it") {
  const std::string stored = FIXWRIGHT_SOURCE_DIR "/tests/released/format-1";
  const auto report = stored + "/report.sarif";
  const TestRepo repo(Files{{"a.c", ""}});
  repo.sh(
      fmt::format("git fast-import --quiet --force < '{0}/history.fast-import' && git reset -q --hard && cp -r "
                  "'{0}/state' .git/fixwright",
                  stored));

  const auto listed = repo.json({"list", report});
  CHECK(listed.errors.empty());
  Codes statuses;
  for (const auto each : listed["findings"].items()) statuses[each["rule"].text()] = each["status"].text();
  CHECK(statuses == Codes{{"fixed", "fixed"}, {"open", "open"}, {"undone", "open"}, {"dismissed", "dismissed"}});

  CHECK(repo.fix({report, "--all", "--allow", "unknown"}).fixed.size() == 2);
  CHECK(repo.head("a.c") == with(with(numbered(9), "line 3;", "first second line 3;"), "line 5;", "five 5;"));
  repo.fixwright({"undo"});
  repo.fixwright({"undo"});
  CHECK(repo.head("a.c") == numbered(9));
}

}  // namespace fixwright::test
