#include "core/setup/doctor/test_counts.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

Codes diagnoses_of(const TestRepo& repo, int status, const Strings& arguments = {"doctor"}) {
  const auto output = repo.json(arguments, status);
  Codes diagnoses;
  for (const auto each : output["diagnoses"].items())
    diagnoses[each["subject"].text()] = each["verdict"].text() + ": " + each["text"].text();
  return diagnoses;
}

std::string command_table(const std::string& kind, const std::string& name, const std::string& command) {
  return "[[" + kind + "]]\nname = '" + name + "'\ncommand = " + json_string(command) + '\n';
}

TEST_CASE("doctor: each source runs in the work tree and in a scratch checkout") {
  const std::string report = "echo 'a.c:1:1: warning: odd'";
  const TestRepo repo(Files{{"a.c", "x\n"},
                            {".gitignore", "local\n"},
                            {"fixwright.toml", command_table("source", "sound", report) +
                                                   command_table("source", "second", "true && no-such-linter") +
                                                   command_table("source", "needy", "test -f local && " + report) +
                                                   command_table("source", "uneven", "test -f local || " + report)}});
  repo.write("local", "");
  auto diagnoses = diagnoses_of(repo, 1);
  CHECK(diagnoses["source sound"] == "ok: it reports 1 finding, also in a scratch checkout");
  CHECK(diagnoses["source second"].starts_with("problem:"));
  CHECK(diagnoses["source needy"].starts_with("problem: it reports 1 finding, but fails in a scratch checkout"));
  CHECK(diagnoses["source uneven"].starts_with("note: it reports 0 findings, and 1 in a scratch checkout"));
}

TEST_CASE("doctor: the quick mode looks for every program and runs none") {
  const TestRepo repo(Files{{"a.c", ""},
                            {"fixwright.toml", command_table("source", "lint", "touch $SIDE/log && no-such-linter") +
                                                   command_table("check", "tests", "echo >> $SIDE/log")}});
  repo.hook("pre-commit", "echo >> $SIDE/log");
  auto diagnoses = diagnoses_of(repo, 1, {"doctor", "--quick"});
  CHECK(diagnoses["source lint"].starts_with("problem: `no-such-linter`"));
  CHECK(diagnoses["check tests"].starts_with("ok:"));
  CHECK(repo.log().empty());
}

TEST_CASE("doctor: the hooks get a staged file in a scratch checkout") {
  const TestRepo repo(Files{{"a.c", "x\n"}, {".gitignore", "local\n"}});
  repo.write("local", "");
  repo.hook("pre-commit", "test -f local");
  CHECK(diagnoses_of(repo, 1)["hooks"].starts_with("problem:"));
  repo.hook("pre-commit", "git diff --cached --quiet");
  CHECK(diagnoses_of(repo, 0)["hooks"].starts_with("note: a commit hook refuses a.c"));
  repo.hook("pre-commit", "git diff --cached --name-only >> $SIDE/log");
  repo.hook("post-commit", "echo published >> $SIDE/log");
  CHECK(diagnoses_of(repo, 0)["hooks"].starts_with("ok:"));
  CHECK(repo.log() == Strings{"a.c"});
  CHECK(repo.untouched());
}

TEST_CASE("doctor: a check that runs no test is a problem, and one that skips docs and examples is not") {
  const TestRepo repo(
      Files{{"a.sh", ""},
            {"docs/b.sh", ""},
            {"examples/c.sh", ""},
            {"fixwright.toml", command_table("check", "empty", "sh a.sh && echo 'Ran 0 tests in 0.000s'") +
                                   command_table("check", "sound", "sh a.sh")}});
  auto diagnoses = diagnoses_of(repo, 1);
  CHECK(diagnoses["check empty"].starts_with("problem: it passes, but it ran no test"));
  CHECK(diagnoses["check sound"] == "ok: it passes on HEAD, and fails with a.sh broken");
}

TEST_CASE("doctor: a failing check names a submodule that is not checked out") {
  const TestRepo repo(Files{{"a.c", ""}, {"fixwright.toml", command_table("check", "tests", "test -f data/cases")}});
  repo.sh("mkdir data; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),data; git commit -qm data");
  CHECK_CONTAINS(diagnoses_of(repo, 1)["check tests"], "The submodule data is not checked out");
}

TEST_CASE("doctor: a failing check names the ignored code that the scratch checkout lacks") {
  const auto config = command_table("check", "tests", "sh a.sh") + "files = ['*.sh']\n";
  const TestRepo repo(Files{{"a.sh", ". ./made.sh\n"}, {".gitignore", "made.*\n"}, {"fixwright.toml", config}});
  repo.sh("touch made.sh made.log");
  CHECK_CONTAINS(diagnoses_of(repo, 1)["check tests"], "git ignores made.sh, so");
}

TEST_CASE("a run has no tests only if no part of it has any") {
  for (const auto* output :
       {"?   \tshop\t[no test files]\n", "ok  \tshop\t0.1s [no tests to run]\n", "\nrunning 0 tests\n",
        "No tests were found!!!\n", "# tests 0\n", "\x1b[1mNo tests found, exiting with code 0\n"})
    CHECK(shows_that_no_test_ran(output));
  for (const auto* output : {"", "?   \tshop\t[no test files]\nok  \tshop/a\t(cached)\n",
                             "running 2 tests\nrunning 0 tests\n", "  10 passing\n"})
    CHECK_FALSE(shows_that_no_test_ran(output));
}

}  // namespace
}  // namespace fixwright::test
