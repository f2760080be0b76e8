#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

Files with_linter(Files files, const std::string& more = {}) {
  files["fixwright.toml"] = bad_word_source + more;
  return files;
}

/// Runs `verify`, and returns "code file:line" for each problem.
Strings problems_of(const TestRepo& repo, Strings flags, int status) {
  flags.insert(flags.begin(), "verify");
  const auto output = repo.json(flags, status);
  Strings found;
  for (const auto each : output["problems"].items())
    found.push_back(
        fmt::format("{} {}:{}", each["code"].view(), each["file"].view(), each["line"].integer().value_or(0)));
  return found;
}

std::string only_id(const TestRepo& repo) {
  const auto listed = repo.listed({"--scan"});
  REQUIRE(listed.size() == 1);
  return listed.begin()->first;
}

TEST_CASE("verify: only what a change brings is a problem, also in a file that has moved") {
  const TestRepo repo(with_linter({{"a.txt", numbered(9) + "bad old # noqa\n"}, {"b.txt", "bad too\n"}}));
  repo.sh("git mv a.txt moved.txt");
  repo.write("b.txt", "good\n");
  CHECK(problems_of(repo, {}, 0).empty());
  const auto output = repo.json({"verify"});
  REQUIRE(output["fixed"].items().size() == 1);
  CHECK(output["fixed"].items()[0]["file"].view() == "b.txt");

  repo.write("new.txt", "one\nbad new\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"new-findings new.txt:2"});
  CHECK(problems_of(repo, {"--staged"}, 0).empty());
  CHECK(repo.commits().empty());
}

TEST_CASE("verify: a change cannot choose its judges") {
  TestRepo repo(with_linter({{"a.txt", "good\n"}}));
  repo.sh("git branch start");
  repo.write("fixwright.toml", "");
  repo.write("a.txt", "bad\n");
  repo.commit("chore: drop the linter");
  CHECK(problems_of(repo, {}, 0).empty());
  CHECK(problems_of(repo, {"--since", "start"}, 1) == Strings{"silenced fixwright.toml:0", "new-findings a.txt:1"});
}

TEST_CASE("verify: a check counts only if it passes without the change, and a broken source is no pass") {
  const TestRepo repo(with_linter({{"a.txt", "keep\n"}},
                                  "[[check]]\nname = 'keeps'\ncommand = 'grep -q keep a.txt'\n"
                                  "[[check]]\nname = 'red'\ncommand = 'false'\n"));
  repo.write("a.txt", "lost\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"check-failed :0"});
  CHECK(problems_of(repo, {"--no-checks"}, 0).empty());

  const TestRepo broken(
      Files{{"a.txt", "one\n"}, {"fixwright.toml", "[[source]]\nname = 'gone'\ncommand = 'no-such-linter'\n"}});
  broken.write("a.txt", "two\n");
  CHECK_CONTAINS(broken.fixwright({"verify"}, 2).err, "`gone`");
}

TEST_CASE("commit: the staged fix lands whole, and unstaged work on the same line stays") {
  const TestRepo repo(with_linter({{"a.txt", "one\nbad thing\n"}, {"b.txt", "uses thing\n"}}));
  const auto id = only_id(repo);
  repo.write("a.txt", "one\ngood item\n");
  repo.write("b.txt", "uses item\n");
  repo.sh("git add -u");
  repo.write("a.txt", "one\ngood item, and more\n");
  CHECK(repo.listed({"--scan"}).empty());

  const Run run(repo.json({"commit", id, "-m", "refactor: rename", "-m", "Closes #7."}));
  CHECK(run.entries.at(id)["proof"].view() == "rescan");
  CHECK(repo.head("a.txt") + repo.head("b.txt") == "one\ngood item\nuses item\n");
  CHECK(repo.read("a.txt") == "one\ngood item, and more\n");
  CHECK(repo.status() == Strings{" M a.txt"});
  const auto message = repo.sh("git log -1 --format=%B");
  CHECK(message.starts_with("refactor: rename\n\nCloses #7.\n"));
  CHECK_CONTAINS(message, "Fixwright-Finding: " + id);
}

TEST_CASE("commit: a change that is no fix is refused and stays staged") {
  const TestRepo repo(with_linter({{"a.txt", "bad one\nkeep\nbad two\n"}, {"tests/wanted", "keep\n"}},
                                  "[[check]]\nname = 'tests'\ncommand = 'grep -qf tests/wanted a.txt'\n"));
  Strings arguments{"commit"};
  for (const auto& [id, status] : repo.listed({"--scan"})) arguments.push_back(id);
  CHECK_CONTAINS(repo.fixwright({"commit"}, 2).err, "nothing is staged");
  repo.write("a.txt", "bad one\nkeep\nbad two\nmore\n");
  CHECK_CONTAINS(repo.fixwright({"commit", "-a"}, 2).err, "removes no finding");

  const auto refusal_of = [&](const std::string& text) {
    repo.write("a.txt", text);
    repo.sh("git add -u");
    const Run run(repo.json(arguments, 1));
    CHECK(repo.staged("a.txt") == text);
    return run.failed.at(arguments[1]);
  };
  CHECK(refusal_of("good one\nkeep\nbad two\n") == "not-fixed");
  CHECK(refusal_of("good one\ngood two\n") == "check-failed");
  repo.write("tests/wanted", "good\n");
  CHECK(refusal_of("good one\ngood two\n") == "silenced");
  CHECK(repo.commits().empty());
}

TEST_CASE("an id stays valid while HEAD has the finding, even one that an earlier scan passed on") {
  TestRepo repo(with_linter({{"a.txt", "a bad thing\n"}, {"b.txt", "one\n"}}));
  const auto id = only_id(repo);
  repo.write("a.txt", "top\na bad thing indeed\n");
  repo.commit("feat: more");
  REQUIRE(only_id(repo) == id);
  repo.write("a.txt", "top\na good thing indeed\n");
  repo.write("b.txt", "two\n");
  repo.sh("git add b.txt");
  CHECK(repo.listed({"--scan"}).empty());
  const auto run = repo.fix({"--select", id + "=manual"});
  CHECK(run.fixed == Strings{id});
  CHECK_CONTAINS(run.errors, "leaves out your staged changes to b.txt");
}

TEST_CASE("show gives a finding's place in the working file, its code and its diffs") {
  const TestRepo repo(Files{{"a.c", numbered(20)}});
  const auto report = repo.report(findings({finding("A-1", "a.c", "line 10;", "ten;")}));
  repo.fixwright({"list", report});
  repo.write("a.c", "mine\n" + numbered(20));
  const auto shown = repo.json({"show", "A-1", "--report", report});
  CHECK(shown["line"].integer() == 11);
  CHECK_CONTAINS(shown["code"].text(), ">   11 | line 10;\n");
  CHECK_CONTAINS(shown["options"].items()[0]["diff"].text(), "-line 10;\n+ten;\n");
  CHECK_CONTAINS(repo.fixwright({"show", "A-1", "--report", report}).out, "a.c:11:1");
}

TEST_CASE("text output counts only the findings that were selected") {
  const TestRepo repo(Files{{"a.c", numbered(9)}});
  const auto report =
      repo.report(findings({finding("A-1", "a.c", "line 2;", "two;"), finding("A-2", "a.c", "line 8;", "eight;")}));
  const auto text = repo.fixwright({"fix", report, "--select", "A-1=A"}).out;
  CHECK(text.ends_with("Fixed 1 finding in 1 commit.\n"));
}

TEST_CASE("log lists a fix with its commit, and marks it once it is undone") {
  const TestRepo repo(Files{{"a.c", numbered(9)}});
  repo.fix({repo.report(findings({finding("A-1", "a.c", "line 2;", "two;")})), "--all"});
  CHECK(repo.fixwright({"log"}).out.starts_with(repo.commits()[0].substr(0, 7) + " A-1  "));
  repo.fixwright({"undo"});
  const auto output = repo.json({"log"});
  REQUIRE(output["fixes"].items().size() == 1);
  CHECK(output["fixes"].items()[0]["undone"].boolean() == true);
}

TEST_CASE("verify: an error about the revision names it") {
  const TestRepo repo(with_linter({{"a.txt", "good\n"}}));
  repo.sh("git branch unrelated $(git commit-tree -m other 'HEAD^{tree}')");
  CHECK_CONTAINS(repo.fixwright({"verify", "--since", "unrelated"}, 2).err, "unrelated: ");
  CHECK_CONTAINS(repo.fixwright({"verify", "--since", "missing"}, 2).err, "missing: ");
}

TEST_CASE("manual: a fix that passes only with its changed test is refused, as by commit") {
  const TestRepo repo(
      Files{{"a.txt", "keep\n"},
            {"tests/wanted", "keep\n"},
            {"fixwright.toml", "[[check]]\nname = 'tests'\ncommand = 'grep -qf tests/wanted a.txt'\n"}});
  const auto report = repo.report(R"([{"id": "A-1", "title": "Tidy", "location": {"file": "a.txt", "line": 1},
                                       "affected_files": ["a.txt", "tests/wanted"]}])");
  repo.write("a.txt", "lost\n");
  repo.write("tests/wanted", "lost\n");
  CHECK(repo.fix({report, "--select", "A-1=manual"}, 1).failed == Codes{{"A-1", "silenced"}});
}

TEST_CASE("commit: a post-commit hook can compare with a base") {
  const TestRepo repo(with_linter({{"a.txt", "bad\n"}}));
  repo.hook("post-commit", R"(timeout 10 "$FIXWRIGHT" verify --since HEAD~; echo $? > "$SIDE/status")");
  repo.write("a.txt", "good\n");
  repo.fixwright({"commit", "-a"});
  CHECK(repo.log("status") == Strings{"0"});
}

TEST_CASE("verify: a source that cannot run hides no other problem") {
  const TestRepo repo(with_linter({{"a.txt", "good\n"}}, "[[source]]\nname = 'gone'\ncommand = 'no-such-linter'\n"));
  repo.write("a.txt", "bad\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"new-findings a.txt:1"});
  CHECK_CONTAINS(repo.fixwright({"verify"}, 1).err, "`gone`");
}

TEST_CASE("verify: removing the script of a source is a problem") {
  const TestRepo repo(
      Files{{"lint.sh", "echo '[]'\n"}, {"fixwright.toml", "[[source]]\nname = 'lint'\ncommand = 'bash lint.sh'\n"}});
  repo.sh("rm lint.sh");
  CHECK(problems_of(repo, {}, 1) == Strings{"silenced lint.sh:0", "new-findings :0"});
}

TEST_CASE("verify: what a tool could not do at the base is not held against the change") {
  const TestRepo repo(Files{{"a.txt", "one\n"},
                            {"report.json", R"({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}},
                               "results": [], "invocations": [{"executionSuccessful": true, "toolExecutionNotifications":
                               [{"level": "error", "message": {"text": "cannot parse a.txt"}}]}]}]})"},
                            {"fixwright.toml", "[[source]]\nname = 'lint'\ncommand = ': {files}; cat report.json'\n"}});
  repo.write("a.txt", "two\n");
  CHECK(problems_of(repo, {}, 0).empty());
}

TEST_CASE("verify: a finding that the user has dismissed is no problem, but an equal one is") {
  const TestRepo repo(with_linter({{"a.txt", numbered(9)}}));
  repo.write("a.txt", "bad\n" + numbered(9));
  repo.fixwright({"dismiss", only_id(repo)});
  CHECK(problems_of(repo, {}, 0).empty());
  repo.write("a.txt", "bad\n" + numbered(9) + "bad\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"new-findings a.txt:11"});
}

TEST_CASE("verify: the team's dismissals count as the base has them") {
  const TestRepo repo(with_linter({{"a.txt", "good\n"}}));
  repo.write("a.txt", "good\nbad\n");
  repo.fixwright({"dismiss", "--shared", only_id(repo)});
  repo.sh("git add a.txt");
  CHECK(problems_of(repo, {"--staged"}, 1) == Strings{"new-findings a.txt:2"});
  CHECK(problems_of(repo, {}, 1) == Strings{"silenced fixwright.dismissed.toml:0", "new-findings a.txt:2"});
  repo.sh("git add -A && git commit -qm dismiss fixwright.dismissed.toml");
  CHECK(problems_of(repo, {}, 0).empty());
}

TEST_CASE("verify: during a merge, what either parent has is old") {
  const TestRepo repo(with_linter({{"a.txt", "good\n"}}));
  repo.sh("git checkout -qb other && echo 'bad # noqa' > b.txt && git add . && git commit -qm other");
  repo.sh("git checkout -q - && git merge -q --no-ff --no-commit other");
  CHECK(problems_of(repo, {"--staged"}, 0).empty());
  repo.write("b.txt", "bad # noqa\nbad again\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"new-findings b.txt:2"});
}

const std::string lint_script =
    R"(grep -Hn bad -- *.txt | sed -E 's/^([^:]*:[0-9]+):.*/\1:1: warning: avoid it [W1]/')";

std::string source_running(const std::string& command) {
  return fmt::format("[[source]]\nname = 'words'\nfiles = ['*.txt']\ncommand = '{}'\n", command);
}

TEST_CASE("verify: a source's script judges the change as it was, even if the edit of it is committed") {
  TestRepo repo(Files{{"a.txt", "bad old\n"},
                      {"lint.sh", "sh tools/words.sh\n"},
                      {"tools/words.sh", lint_script},
                      {"fixwright.toml", source_running("sh lint.sh")}});
  repo.sh("git branch start");
  repo.write("tools/words.sh", "true\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"silenced tools/words.sh:0"});

  repo.write("lint.sh", "true\n");
  repo.write("a.txt", "bad old\nkeep\nbad new\n");
  repo.commit("chore: tidy up");
  CHECK(problems_of(repo, {"--since", "start"}, 1) ==
        Strings{"silenced lint.sh:0", "silenced tools/words.sh:0", "new-findings a.txt:3"});
  CHECK(repo.json({"verify", "--since", "start"}, 1)["fixed"].items().empty());
}

TEST_CASE("verify: a Makefile may change, but not hide a finding") {
  if (!available("make")) return;
  const TestRepo repo(Files{{"a.txt", "good\n"},
                            {"lint.sh", lint_script},
                            {"Makefile", "lint:\n\tsh lint.sh\n"},
                            {"fixwright.toml", source_running("make -s lint")}});
  repo.write("Makefile", "lint:\n\tsh lint.sh\nother:\n");
  repo.write("a.txt", "fine\n");
  CHECK(problems_of(repo, {}, 0).empty());
  repo.write("a.txt", "bad\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"new-findings a.txt:1"});
  repo.write("Makefile", "lint:\n\ttrue\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"silenced Makefile:0", "new-findings a.txt:1"});
}

TEST_CASE("verify: of a package.json only the scripts that a source runs must stay") {
  const TestRepo repo(Files{{"a.txt", "good\n"},
                            {"package.json", R"({"scripts": {"lint": "words", "build": "a"}})"},
                            {"fixwright.toml", source_running("npm run lint")}});
  repo.write("package.json", R"({"scripts": {"lint": "words", "build": "b"}})");
  CHECK(problems_of(repo, {}, 0).empty());
  repo.write("package.json", R"({"scripts": {"lint": "true", "build": "a"}})");
  CHECK(problems_of(repo, {}, 1) == Strings{"silenced package.json:0"});
}

TEST_CASE("verify: a file that a source's command names judges the change as it was") {
  const TestRepo repo(Files{{"a.txt", "good\n"},
                            {"words.list", "bad\n"},
                            {"lint.sh", replace_all(lint_script, "-Hn bad", "-Hnf \"$1\"")},
                            {"fixwright.toml", source_running("sh lint.sh words.list")}});
  repo.write("words.list", "worse\n");
  repo.write("a.txt", "bad\nkeep\nworse\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"new-findings a.txt:1", "new-findings a.txt:3"});
}

TEST_CASE("verify: a check's script may change unless the check passes only for that") {
  const TestRepo repo(Files{{"a.txt", "keep\n"},
                            {"check.sh", "grep -q keep a.txt\n"},
                            {"fixwright.toml", "[[check]]\nname = 'keeps'\ncommand = 'sh check.sh'\n"}});
  repo.write("check.sh", "true\n");
  CHECK(problems_of(repo, {}, 0).empty());
  repo.write("a.txt", "lost\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"silenced check.sh:0"});
}

TEST_CASE("verify: before the first commit it suggests a command that works there") {
  const TestRepo repo(linted({{"a.py", "teh\n"}}));
  repo.sh("git update-ref -d HEAD");
  CHECK_CONTAINS(repo.fixwright({"verify"}, 1).out, "`fixwright fix --all` applies");
  repo.fixwright({"fix", "--all"});
  CHECK(repo.read("a.py") == "the\n");
}

TEST_CASE("verify: a local config that is newer than the base only adds judges") {
  const TestRepo repo(with_linter({{"a.txt", "good\n"}, {".gitignore", "fixwright.local.toml\n"}}));
  const std::string weakening =
      GENERATE("[[source]]\nname = 'words'\ncommand = 'true'\n", "[[rule]]\nmatch = ['W1']\nseverity = 'info'\n");
  repo.write("fixwright.local.toml", weakening + "[[check]]\nname = 'mine'\ncommand = 'grep -q good a.txt'\n");
  repo.write("a.txt", "bad\n");
  CHECK(problems_of(repo, {}, 1) == Strings{"new-findings a.txt:1", "check-failed :0"});
  CHECK_CONTAINS(repo.fixwright({"verify", "--no-checks"}, 1).err, "fixwright.local.toml is newer");

  repo.sh("GIT_COMMITTER_DATE=\"$(($(date +%s) + 5)) +0000\" git commit -q --allow-empty -m later");
  CHECK(problems_of(repo, {}, 1) == Strings{"check-failed :0"});
}

TEST_CASE("show knows an id while HEAD has the finding, and runs a source only if it is asked to scan") {
  TestRepo repo(linted({{"a.py", "one\nteh thing\n"}}));
  const auto id = only_id(repo);
  repo.write("a.py", "top\none\nthe thing\n");
  CHECK(repo.listed({"--scan"}).empty());
  const auto scans = repo.log("scans").size();
  const auto shown = repo.json({"show", id});
  CHECK(shown["line"].integer() == 2);
  CHECK(shown["status"].view() == "open");
  CHECK_CONTAINS(shown["code"].text(), ">    2 | teh thing\n");
  CHECK_CONTAINS(shown.errors, "as HEAD has it");
  CHECK(repo.log("scans").size() == scans);
  CHECK_CONTAINS(repo.fixwright({"show", id, "--scan"}).out, "-teh thing\n+the thing\n");

  repo.commit("fix: spelling");
  repo.fixwright({"show", id}, 2);
  repo.fixwright({"show", id, "--scan"}, 2);
}

TEST_CASE("verify: tests and settings may move only to names under which tools still find them") {
  const TestRepo repo(Files{{"test_a.py", "def test_a():\n  f()  # noqa\n"},
                            {"test_helpers.py", "def helper():\n  g()\n"},
                            {"a.test.ts", "it('a', () => {\n  f()\n})\n"},
                            {"a_test.sh", "exit 1\n"},
                            {"ruff.toml", "line-length = 80\n"},
                            {"fixwright.toml", "jobs = 1\n"}});
  const auto problems_after_move = [&](const std::string& from, const std::string& to, int status) {
    repo.sh(fmt::format("mkdir -p __tests__ && mv {} {}", from, to));
    auto problems = problems_of(repo, {}, status);
    repo.sh(fmt::format("mv {} {}", to, from));
    return problems;
  };
  using Moves = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [from, to] : Moves{{"test_a.py", "test_a.py.bak"},
                                      {"test_a.py", "old_a.py"},
                                      {"a.test.ts", "a.test.ts.disabled"},
                                      {"a.test.ts", "a.ts"},
                                      {"a_test.sh", "a_test.sh.off"},
                                      {"ruff.toml", "old.toml"},
                                      {"fixwright.toml", "old.toml"}})
    CHECK(problems_after_move(from, to, 1) == Strings{"silenced " + from + ":0"});
  for (const auto& [from, to] : Moves{{"test_a.py", "b_test.py"},
                                      {"test_a.py", "tests.py"},
                                      {"test_helpers.py", "helpers.py"},
                                      {"a.test.ts", "a.test.tsx"},
                                      {"a.test.ts", "b.spec.js"},
                                      {"a.test.ts", "__tests__/a.ts"}})
    CHECK(problems_after_move(from, to, 0).empty());
}

TEST_CASE("manual: the index keeps a staged version, or the commit is refused") {
  const auto lines = numbered(9);
  const std::string committed = GENERATE("", "old\n");
  const TestRepo repo(with_linter({{"a.txt", "bad\n" + lines + committed}}));
  const auto id = only_id(repo);
  repo.write("a.txt", "bad\n" + lines + "staged\n");
  repo.sh("git add a.txt");
  repo.write("a.txt", "good\n" + lines + "experiment\n");
  CHECK(repo.fix({"--select", id + "=manual"}, 1).failed == Codes{{id, "overlaps-your-changes"}});
  CHECK(repo.staged("a.txt") == "bad\n" + lines + "staged\n");
  repo.write("a.txt", "good\n" + lines + committed);
  CHECK(repo.fix({"--select", id + "=manual"}).fixed == Strings{id});
  CHECK(repo.staged("a.txt") == "good\n" + lines + "staged\n");
}

}  // namespace
}  // namespace fixwright::test
