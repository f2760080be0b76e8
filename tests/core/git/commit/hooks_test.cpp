#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(30);

std::string report_with_one_bad_fix(const TestRepo& repo) {
  return repo.report(findings({finding("A-1", "a.c", "line 2;", "two;"), finding("A-2", "a.c", "line 4;", "BAD;"),
                               finding("A-3", "a.c", "line 6;", "six;")}));
}

/// Checks a run in which the user has uncommitted work in the fixed file. The caller has installed a hook that
/// capitalises "two" and rejects "BAD".
void check_formatting_and_refusing(const TestRepo& repo) {
  repo.write("a.c", with(text, "line 20;", "two of mine;"));
  const auto run = repo.fix({report_with_one_bad_fix(repo), "--all"}, 1);
  CHECK(run.failed == Codes{{"A-2", "hook-failed"}});
  CHECK(run["execution_summary"]["rewritten_by_hooks"].integer() == 1);
  const auto committed = with(with(text, "line 2;", "TWO;"), "line 6;", "six;");
  CHECK(repo.head("a.c") == committed);
  CHECK(repo.read("a.c") == with(committed, "line 20;", "two of mine;"));
  CHECK(repo.status() == Strings{" M a.c"});
  CHECK(repo.sh("git stash list").empty());
}

}  // namespace

TEST_CASE("a later run's hook sees a clean checkout, whatever was done there in between") {
  const std::string meddling = GENERATE("true", "echo changed > d/b.c", "rm d/b.c", "touch d/extra", "touch extra");
  CAPTURE(meddling);
  const TestRepo repo(Files{{"a.c", text}, {"d/b.c", "as it was\n"}});
  repo.hook("pre-commit", R"(pwd > "$SIDE/where"; git status --porcelain >> "$SIDE/log")");
  repo.fix({repo.report(findings({finding("A-1", "a.c", "line 2;", "two;")})), "--all"});
  // File times advance only every few milliseconds.
  repo.sh(R"sh(sleep 0.02; cd "$(cat "$SIDE/where")" && )sh" + meddling);
  repo.fix({repo.report(findings({finding("A-2", "a.c", "line 4;", "four;")})), "--all"});
  CHECK(repo.log() == Strings{"M  a.c", "M  a.c"});
  CHECK(repo.status().empty());
}

TEST_CASE("all four hooks run for each commit, and post-commit in the real repository") {
  TestRepo repo({{"a.c", text}, {".gitignore", ".hooks/\n"}}, {{"core.hooksPath", ".hooks"}});
  for (const std::string name : {"pre-commit", "prepare-commit-msg", "commit-msg"}) {
    repo.script(
        repo.root + "/.hooks/" + name,
        "echo " + name +
            R"sh( $(git branch --show-current) >> "$SIDE/log"; [ -z "$1" ] || echo "Seen-by: ${0##*/}" >> "$1")sh");
  }
  repo.script(repo.root + "/.hooks/post-commit", R"(echo $(pwd -P) $(git rev-parse HEAD) >> "$SIDE/post")");
  repo.fix({report_with_one_bad_fix(repo), "--all"});
  CHECK(repo.log().size() == 9);
  CHECK(repo.log()[8] == "commit-msg main");
  CHECK_CONTAINS(repo.sh("git log -1 --format=%B"), "Seen-by: prepare-commit-msg\nSeen-by: commit-msg");
  Strings expected;
  for (const auto& commit : repo.commits()) expected.push_back(repo.root + ' ' + commit);
  CHECK(repo.log("post") == expected);
}

TEST_CASE("a hook that reformats does not commit the user's work, and the fix can be undone") {
  TestRepo repo({{"a.c", text}});
  repo.hook("pre-commit", "sed -i s/two/TWO/ a.c && git add a.c && ! grep -q BAD a.c");
  check_formatting_and_refusing(repo);
  CHECK(repo.listed({report_with_one_bad_fix(repo)}) == Codes{{"A-1", "fixed"}, {"A-2", "open"}, {"A-3", "fixed"}});
  repo.fixwright({"undo", "A-1"});
  CHECK(repo.head("a.c") == with(text, "line 6;", "six;"));
}

TEST_CASE("a fix that a hook rewrites is checked again") {
  TestRepo repo({{"a.c", text}});
  repo.hook("pre-commit", "sed -i s/six/BAD/ a.c && git add a.c");
  CHECK(repo.fix({report_with_one_bad_fix(repo), "--all", "--check", "! grep -q BAD a.c"}, 1).failed ==
        Codes{{"A-2", "check-failed"}, {"A-3", "check-failed"}});
  CHECK(repo.head("a.c") == with(text, "line 2;", "two;"));
}

TEST_CASE("a hook's unstaged changes do not reach the next commit or its hook") {
  for (const auto* side_effect :
       {"echo stray > stray.c", "echo stray >> b.c", "rm b.c", "mkdir out", "chmod +x b.c", "true"}) {
    CAPTURE(side_effect);
    TestRepo repo({{"a.c", text}, {"b.c", "b\n"}});
    repo.hook("pre-commit", std::string(R"(git status --porcelain >> "$SIDE/log"; )") + side_effect);
    repo.fix({report_with_one_bad_fix(repo), "--all"});
    CHECK(repo.log() == Strings(3, "M  a.c"));
    CHECK(repo.sh("git diff --name-only " + repo.base) == "a.c\n");
  }
}

TEST_CASE("a file that the commit-msg hook stages is not in the next commit") {
  TestRepo repo({{"a.c", text}});
  repo.hook("commit-msg", "echo late > late.c && git add late.c");
  repo.fix({report_with_one_bad_fix(repo), "--all"});
  CHECK(repo.sh("git diff --name-only " + repo.base) == "a.c\n");
}

TEST_CASE("work that is staged during a batch check stays staged through all of the batch's commits") {
  TestRepo repo({{"a.c", text}, {"b.c", text}});
  repo.hook("post-commit", "true");
  const auto report =
      repo.report(findings({finding("A-1", "a.c", "line 2;", "two;"), finding("B-1", "b.c", "line 2;", "two;")}));
  const auto check = R"(cd "$SIDE/work" && { grep -q mine b.c || { echo mine >> b.c && git add b.c; }; })";
  CHECK(repo.fix({report, "--all", "--check", check, "--check-mode", "batch"}).fixed == Strings{"A-1", "B-1"});
  CHECK(repo.head("b.c") == with(text, "line 2;", "two;"));
  CHECK(repo.staged("b.c") == repo.head("b.c") + "mine\n");
  CHECK(repo.status() == Strings{"M  b.c"});
}

TEST_CASE("a hook that always fails gives one shared message") {
  TestRepo repo({{"a.c", text}});
  repo.hook("commit-msg", "echo no commits on $(git branch --show-current); exit 1");
  const auto run = repo.fix({report_with_one_bad_fix(repo), "--all"}, 1);
  for (const auto& [id, entry] : run.entries) {
    CHECK_CONTAINS(entry["error"].text(), "also fails without the fix");
    CHECK_CONTAINS(entry["error"].text(), "no commits on main");
  }
  CHECK(repo.untouched());
}

TEST_CASE("one fix that a hook refuses does not block the other fixes of the same commit") {
  TestRepo repo({{"a.c", text}});
  repo.hook("pre-commit", "! grep -q BAD a.c");
  CHECK(repo.fix({report_with_one_bad_fix(repo), "--all", "--commit", "per-file"}, 1).fixed == Strings{"A-1", "A-3"});
  CHECK(repo.commits().size() == 1);
}

TEST_CASE("a hook that wants a sign-off is not blamed for one bad fix") {
  TestRepo repo({{"a.c", text}, {"fixwright.toml", "[commit]\nsignoff = true\n"}});
  repo.hook("pre-commit", "! grep -q BAD a.c");
  repo.hook("commit-msg", "grep -q Signed-off-by \"$1\"");
  CHECK(repo.fix({report_with_one_bad_fix(repo), "--all"}, 1).fixed == Strings{"A-1", "A-3"});
}

TEST_CASE("commits are signed, and a broken key commits nothing") {
  if (!available("ssh-keygen")) return;
  TestRepo repo({{"a.c", text}});
  repo.sh("git config gpg.format ssh && git config commit.gpgsign true && git config user.signingkey \"$SIDE/key\"");
  CHECK(repo.fix({report_with_one_bad_fix(repo), "--select", "A-1=A"}, 1).failed == Codes{{"A-1", "commit-failed"}});
  CHECK(repo.untouched());
  repo.sh(R"(ssh-keygen -q -t ed25519 -N '' -f ../key && echo dev@example.com $(cat ../key.pub) > ../signers)");
  repo.fix({report_with_one_bad_fix(repo), "--all"});
  repo.sh(R"(git -c gpg.ssh.allowedSignersFile="$SIDE/signers" verify-commit HEAD HEAD~2)");
}

TEST_CASE("the real pre-commit framework formats and refuses") {
  if (!available("pre-commit")) return;
  TestRepo repo({{"a.c", text}, {".pre-commit-config.yaml", R"(repos:
  - repo: local
    hooks:
      - {id: format, name: format, language: system, entry: sed -i s/two/TWO/, files: '\.c$'}
      - {id: refuse, name: refuse, language: pygrep, entry: BAD, files: '\.c$'}
)"}});
  repo.sh("pre-commit install");
  check_formatting_and_refusing(repo);
}

TEST_CASE("real husky and lint-staged format and refuse") {
  if (!available("node")) return;
  TestRepo repo({{"a.c", text},
                 {".gitignore", "node_modules/\n"},
                 {".husky/pre-commit", "lint-staged\n"},
                 {"package.json", R"({"lint-staged": {"*.c": ["sed -i s/two/TWO/", "sh refuse.sh"]}})"},
                 {"refuse.sh", "! grep -q BAD \"$@\"\n"}});
  repo.sh(fmt::format("cp -a '{}/tests/hook-tools/node_modules' . && node_modules/.bin/husky", FIXWRIGHT_SOURCE_DIR));
  check_formatting_and_refusing(repo);
}

TEST_CASE("advice about the commit message is given only if the commit-msg hook was reached") {
  const TestRepo repo(Files{{"a.c", "old\n"}});
  const auto report = repo.report(findings({finding("A-1", "a.c", "old", "new")}));
  repo.hook("commit-msg", "! grep A-1 $1");
  CHECK_CONTAINS(repo.fixwright({"fix", report, "--all"}, 1).out, "`subject`");
  repo.hook("pre-commit", "! grep new a.c");
  CHECK_FALSE(contains(repo.fixwright({"fix", report, "--all"}, 1).out, "`subject`"));
}

}  // namespace fixwright::test
