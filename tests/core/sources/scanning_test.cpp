#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string source(const std::string& command, const std::string& more = {}) {
  return fmt::format("[[source]]\nname = 'lint'\ncommand = {}\n{}\n", json_string(command), more);
}

/// Returns a source whose fix raises the number in the file `n` by one. Once that number is `last`, the source only
/// runs `final_command`.
std::string counting_source(const TestRepo& repo, int last, const std::string& final_command = "echo '[]'") {
  return source(repo.script(
      "lint", fmt::format("n=$(cat n)\nif [ $n = {} ]; then {}; exit; fi\ncat <<END\n{}\nEND", last, final_command,
                          findings({finding("N$n", "n", "$n", "$((n + 1))"), prose_finding("LEFT", "n")}))));
}

TEST_CASE("sources: a source runs only for a real fix or when asked") {
  const TestRepo repo(
      Files{{"a", "old"}, {"fixwright.toml", source("echo >> $SIDE/log; cat $SIDE/report.json; exit 1")}});
  repo.report(findings({finding("A", "a", "old", "new")}));
  CHECK_CONTAINS(repo.fixwright({"list"}, 2).err, "--scan");
  repo.fixwright({"fix", "--all", "--dry-run"}, 2);
  CHECK(repo.log().empty());
  CHECK(repo.listed({"--scan"}) == Codes{{"A", "open"}});
  CHECK(repo.listed({}) == Codes{{"A", "open"}});
  CHECK(repo.log().size() == 1);
  CHECK(repo.fix({"--all"}).fixed == Strings{"A"});
  CHECK(repo.log().size() == 2);
}

TEST_CASE("sources: one that cannot run is named, hides no other's findings, and lets no gate pass") {
  const TestRepo repo(Files{{"a", "old"},
                            {"fixwright.toml", "[[source]]\nname = 'broken'\ncommand = 'exit 3'\n" +
                                                   source("grep -q old a && cat $SIDE/report.json || echo '[]'")}});
  repo.report(findings({finding("A", "a", "old", "new")}));
  const auto listed = repo.json({"list", "--scan"}, 2);
  CHECK(listed["findings"].at(0)["id"].text() == "A");
  CHECK_CONTAINS(listed.errors, "`broken`");
  CHECK(repo.fix({"--all"}, 1).fixed == Strings{"A"});
  CHECK_CONTAINS(repo.fixwright({"list", "--scan", "--fail-on", "low"}, 2).err, "`broken`");
  CHECK_CONTAINS(repo.fixwright({"fix", "--all", "--fail-on", "low"}, 1).err, "`broken`");
}

TEST_CASE("sources: a slow scan need not be repeated for a fix") {
  TestRepo repo(Files{{"a", "old\n"}});
  repo.write("fixwright.toml",
             source("echo >> $SIDE/log; cat " + repo.report(findings({finding("A", "a", "old", "new")}))));
  CHECK_CONTAINS(repo.fixwright({"fix", "--all", "--no-scan"}, 2).err, "--scan");
  repo.listed({"--scan"});
  CHECK(repo.fix({"--all", "--no-scan"}).fixed == Strings{"A"});
  CHECK(repo.log().size() == 1);
  repo.fixwright({"fix", "--all", "--no-scan", "--until-clean"}, 2);
}

TEST_CASE("sources: empty output is a clean scan only if the command succeeded") {
  const TestRepo repo(Files{{"a", "old"}});
  const auto scan = [&](const std::string& config, int status) {
    repo.write("fixwright.toml", config);
    const auto exit = repo.fixwright({"list", "--scan"}, status);
    return exit.out + exit.err;
  };
  const auto report = repo.report(findings({finding("A", "a", "old", "new")}));
  CHECK(scan(source("true"), 0) == "No findings.\n");
  CHECK_CONTAINS(scan(source("echo crashed >&2; exit 2"), 2), "crashed");
  CHECK_CONTAINS(scan(source("echo words"), 2), "gave no report");
  CHECK_CONTAINS(scan(source("sleep 600", "timeout = 0.1"), 2), "timed out");
  CHECK_CONTAINS(scan(source("echo noise; cp " + report + " out", "output = 'out'"), 0), "1 open");
  CHECK(scan(source("true", "output = 'out'"), 0) == "No findings.\n");
}

TEST_CASE("sources: until-clean stops when clean or at a limit") {
  const TestRepo repo(Files{{"n", "0"}});
  repo.write("fixwright.toml", counting_source(repo, 3));
  CHECK(repo.fix({"--all", "--until-clean", "--limit", "2"}).fixed == Strings{"N0", "N1"});
  CHECK(repo.fix({"--all", "--until-clean"}).fixed == Strings{"N2"});

  repo.write("fixwright.toml",
             counting_source(repo, 99) + "[policy.constraints]\nmax_total_fixes = 2\nrequire_tests = false\n");
  CHECK(repo.fix({"--auto", "--until-clean"}).skipped == Codes{{"N5", "policy"}, {"LEFT", "no-fix"}});
  const auto endless = repo.fix({"--all", "--until-clean"});
  CHECK(endless.fixed.size() == 10);
  CHECK_CONTAINS(endless.errors, "10 rounds");
  CHECK(Run(repo.json({"undo"})).fixed == endless.fixed);
}

TEST_CASE("sources: a scan that fails between rounds loses no outcome") {
  const TestRepo repo(Files{{"n", "0"}});
  repo.write("fixwright.toml", counting_source(repo, 1, "false"));
  const auto run = repo.fix({"--all", "--until-clean"}, 1);
  CHECK(run.fixed == Strings{"N0"});
  CHECK(run.skipped == Codes{{"LEFT", "no-fix"}});
  CHECK(run.failed == Codes{{"scan", "check-failed"}});
}

}  // namespace
}  // namespace fixwright::test
