// These tests cover the ways in which a change could get past its checks, or land in part.
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const Files two_files{{"a", "old\n"}, {"b", "old\n"}};

std::string good_and_bad(const TestRepo& repo) {
  return repo.report(findings({finding("A", "a", "old", "good"), finding("B", "b", "old", "BAD")}));
}

}  // namespace

TEST_CASE("{files} reaches a nested shell, as arguments") {
  const std::string odd = "$(touch ran) b";
  for (const auto* check : {"sh -c 'for f in {files}; do ! grep BAD \"$f\" || exit 1; done'",
                            R"(true && bash -ec "! grep BAD {files}" 2>&1)",
                            "# It's passed on.\nsh -c '! grep BAD \"$@\"' sh {files}", "eval '! grep BAD {files}'"}) {
    CAPTURE(check);
    const TestRepo repo(Files{{"a", "old\n"}, {odd, "old\n"}});
    const auto report = repo.report(findings({finding("A", "a", "old", "good"), finding("B", odd, "old", "BAD")}));
    const auto run = repo.fix({report, "--all", "--check", check}, 1);
    CHECK(run.fixed == Strings{"A"});
    CHECK(run.failed == Codes{{"B", "check-failed"}});
  }
}

TEST_CASE("a file that a hook adds to a commit of several fixes is checked") {
  auto files = two_files;
  files["fixwright.toml"] = "[[check]]\nname = 'made'\nfiles = ['*.gen']\ncommand = '! grep BAD {files}'\n";
  const TestRepo repo(files);
  repo.hook("pre-commit", "cat a b > all.gen && git add all.gen");
  CHECK(repo.fix({good_and_bad(repo), "--all", "--commit", "per-phase"}, 1).failed == Codes{{"B", "check-failed"}});
  CHECK(repo.head("all.gen") == "good\nold\n");
}

TEST_CASE("a hook that fails on an empty commit does not block the good fixes of a group") {
  const TestRepo repo(two_files);
  repo.hook("pre-commit", "files=$(git diff --cached --name-only | grep .) && ! grep -q BAD $files");
  const auto run = repo.fix({good_and_bad(repo), "--all", "--commit", "per-phase"}, 1);
  CHECK(run.fixed == Strings{"A"});
  CHECK_CONTAINS(run.entries.at("B")["error"].text(), "refused the fix");
}

TEST_CASE("require_tests goes by the files that a fixer really changes") {
  auto files = two_files;
  files["fixwright.toml"] = "[[check]]\nname = 'a'\nfiles = ['a']\ncommand = 'true'\n";
  const TestRepo repo(files);
  const auto report = repo.report(findings({prose_finding("W", "a", R"("severity":"high")")}));
  CHECK(repo.fix({report, "--auto", "--fixer", "echo new > b"}).skipped == Codes{{"W", "policy"}});
  CHECK(repo.fix({report, "--auto", "--fixer", "echo new > a"}).fixed == Strings{"W"});
}

TEST_CASE("a policy cannot pick a fix of its own file") {
  const TestRepo repo(Files{{"rules.yaml", "constraints: {require_tests: false, max_total_fixes: 1}\n"}});
  const auto report = repo.report(findings({finding("P", "rules.yaml", "1", "99", R"("severity":"high")")}));
  CHECK(repo.fix({report, "--auto", "--policy", "rules.yaml"}, 1).failed == Codes{{"P", "protected"}});
}

TEST_CASE("a fixer's change that reaches into a submodule is refused entirely") {
  TestRepo repo(two_files);
  repo.sh("git clone -q . ../library && git -c protocol.file.allow=always submodule -q add \"$SIDE/library\" library");
  repo.commit("Add the library");
  const auto report = repo.report(findings({prose_finding("W", "a")}));
  CHECK(repo.fix({report, "--all", "--fixer", "echo new | tee a library/a"}, 1).failed == Codes{{"W", "unsupported"}});
  CHECK(repo.fix({report, "--all", "--fixer", "echo new | tee a library/built.o"}).fixed == Strings{"W"});
}

TEST_CASE("a proposal keeps modes, and says what it cannot keep") {
  const TestRepo repo(two_files);
  const auto report = repo.report(findings({prose_finding("W", "a")}));
  const auto saved = repo.side + "/proposal.json";
  CHECK_CONTAINS(repo.fixwright({"fix", report, "--all", "--propose", saved, "--fixer", "chmod +x a"}).out,
                 "cannot hold");
  repo.fix({report, "--all", "--propose", saved, "--fixer", "echo new | tee a b c > d && chmod +x a c"});
  repo.fix({saved, "--all"});
  CHECK(repo.sh("git ls-tree HEAD | cut -c4-6") == "755\n644\n755\n644\n");
}

TEST_CASE("an undo is checked in batches too, and a bad one is found") {
  const TestRepo repo(Files{{"a", numbered(20)}});
  Strings items;
  for (int i = 1; i <= 20; ++i)
    items.push_back(finding("F" + std::to_string(i), "a", "line " + std::to_string(i) + ';', "fixed;"));
  repo.fix({repo.report(findings(items)), "--all"});
  repo.fixwright({"undo", "--check", "echo >> $SIDE/log; ! grep -q 'line 7;' a", "--check-mode", "batch"}, 1);
  CHECK(repo.head("a") == with(numbered(20), "line 7;", "fixed;"));
  CHECK(repo.log().size() < 10);
}

}  // namespace fixwright::test
