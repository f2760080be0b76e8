#include <fmt/core.h>

#include "core/verify/named_files.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string three_old_lines =
    with(with(with(numbered(30), "line 2;", "OLD 2;"), "line 10;", "OLD 10;"), "line 20;", "OLD 20;");

void lint_staged_files(const TestRepo& repo, const std::string& grep_flags = "-Hn") {
  repo.hook(
      "pre-commit",
      fmt::format(R"(echo run >> "$SIDE/log"; ! grep {} -e OLD -e BAD /dev/null $(git diff --cached --name-only))",
                  grep_flags));
}

Strings fixes_for(const std::vector<int>& lines) {
  Strings items;
  for (const auto line : lines)
    items.push_back(
        finding(fmt::format("A-{}", line), "a.c", fmt::format("OLD {};", line), fmt::format("new {};", line)));
  return items;
}

TEST_CASE("a hook that lints whole files gets all of a file's fixes in one commit") {
  const std::string flags = GENERATE("-Hn", "-q");
  const TestRepo repo({{"a.c", three_old_lines}, {"b.c", numbered(9)}});
  lint_staged_files(repo, flags);
  auto items = fixes_for({2, 10, 20});
  items.push_back(finding("B-1", "b.c", "line 2;", "two;"));
  CHECK(repo.fix({repo.report(findings(items)), "--all"}).fixed.size() == 4);
  CHECK(repo.commits().size() == 2);
  CHECK(repo.log().size() <= 4);
  repo.hook("pre-commit", "true");
  repo.fixwright({"undo", "A-10"});
  CHECK(repo.head("a.c") == with(with(three_old_lines, "OLD 2;", "new 2;"), "OLD 20;", "new 20;"));
}

TEST_CASE("a file that a hook refuses for an old finding fails once, with the way out") {
  const std::string strategy = GENERATE("per-fix", "per-file", "per-phase");
  const TestRepo repo({{"a.c", three_old_lines}, {"b.c", numbered(9)}});
  lint_staged_files(repo);
  auto items = fixes_for({2, 10, 20});
  items.push_back(finding("B-1", "b.c", "line 2;", "two;"));
  const auto run = repo.fix({repo.report(findings(items)), "--select", "A-2=A", "--select", "A-10=A", "--select",
                             "B-1=A", "--commit", strategy},
                            1);
  CHECK(run.failed == Codes{{"A-2", "hook-failed"}, {"A-10", "hook-failed"}});
  CHECK(run.fixed == Strings{"B-1"});
  CHECK_CONTAINS(run.entries.at("A-2")["error"].text(), "still rejects A-20");
  CHECK_CONTAINS(run.entries.at("A-2")["error"].text(), "--commit per-file --fixer");
  CHECK(repo.log().size() <= 4);
}

TEST_CASE("a bad fix is left out of the commit that a whole-file hook needs") {
  const std::string bad_text = GENERATE("BAD;", "line 15;\nBAD;");
  const TestRepo repo(Files{{"a.c", three_old_lines}});
  lint_staged_files(repo);
  auto items = fixes_for({2, 10, 20});
  items.push_back(finding("X-1", "a.c", "line 15;", bad_text));
  const auto run = repo.fix({repo.report(findings(items)), "--all"}, 1);
  CHECK(run.failed == Codes{{"X-1", "hook-failed"}});
  CHECK(run.fixed.size() == 3);
}

TEST_CASE("a fix that fails a check is left out of the commit that a whole-file hook needs") {
  const std::string mode = GENERATE("each", "batch");
  const TestRepo repo(Files{{"a.c", three_old_lines}});
  lint_staged_files(repo);
  auto items = fixes_for({2, 10, 20});
  items.push_back(finding("X-1", "a.c", "line 15;", "broken;"));
  const auto run = repo.fix(
      {repo.report(findings(items)), "--all", "--check", "! grep -q broken a.c", "--check-mode", mode, "--jobs", "2"},
      1);
  CHECK(run.failed == Codes{{"X-1", "check-failed"}});
  CHECK(run.fixed.size() == 3);
}

TEST_CASE("the fixes beside one that a hook refuses keep their own commits") {
  const TestRepo repo(Files{{"a.c", numbered(30)}});
  lint_staged_files(repo);
  const auto report = findings({finding("A-1", "a.c", "line 2;", "BAD;"), finding("A-2", "a.c", "line 10;", "ten;"),
                                finding("A-3", "a.c", "line 20;", "twenty;")});
  CHECK(repo.fix({repo.report(report), "--all"}, 1).failed == Codes{{"A-1", "hook-failed"}});
  CHECK(repo.commits().size() == 2);
}

TEST_CASE("a hook that lints the whole project gets all of a file's fixes in one commit") {
  const TestRepo repo(Files{{"a.c", three_old_lines}});
  repo.hook("pre-commit", GENERATE("! grep -Hn OLD *.c", "! grep -q OLD *.c"));
  CHECK(repo.fix({repo.report(findings(fixes_for({2, 10, 20}))), "--all"}).fixed.size() == 3);
  CHECK(repo.commits().size() == 1);
}

TEST_CASE("a hook that rejects other files is said to, with a way out that works") {
  const TestRepo repo({{"a.c", three_old_lines}, {"b.c", "OLD;\n"}});
  repo.hook("pre-commit", "! grep -Hn OLD *.c");
  auto items = fixes_for({2, 10, 20});
  items.push_back(finding("B-1", "b.c", "OLD;", "new;"));
  const auto report = repo.report(findings(items));
  const auto run = repo.fix({report, "--all"}, 1);
  CHECK(run.failed.size() == 4);
  for (const auto& [id, entry] : run.entries) {
    CHECK_CONTAINS(entry["error"].text(), "checks other files too. It rejects a.c, b.c");
    CHECK_CONTAINS(entry["error"].text(), "--commit none");
  }
  repo.fix({report, "--all", "--commit", "none"});
  repo.sh("git commit -qam fix");
}

TEST_CASE("a hook that rejects a finding which the fix brings is said to, with a way out that works") {
  if (!available("ruff")) return;
  const TestRepo repo(Files{
      {"a.py",
       "def f(x):\n    if x == 1:\n        return 1\n    elif x:\n        return 2\n    else:\n        return 3\n"},
      {"ruff.toml", "lint.select = ['RET505']\n"},
      {"fixwright.toml", "[[source]]\nname = 'ruff'\ncommand = 'ruff check -n --output-format json'\n"}});
  repo.hook("pre-commit", "git diff --cached --name-only | xargs -r ruff check -n --output-format concise");
  const auto run = repo.fix({"--all"}, 1);
  const auto error = run.entries.begin()->second["error"].text();
  CHECK_CONTAINS(error, "only after the fix");
  CHECK_CONTAINS(error, "RET505 on line 6");
  CHECK_CONTAINS(error, "--all --until-clean --commit none");
  CHECK(repo.fix({"--all", "--until-clean", "--commit", "none"}).fixed.size() == 2);
  repo.sh("git commit -qam fix");
}

TEST_CASE("an undo that a hook refuses lands once the user skips the hooks") {
  const TestRepo repo(Files{{"a.c", three_old_lines}});
  lint_staged_files(repo);
  // In a shared repository, git itself must make the commit.
  if (GENERATE(false, true)) repo.sh("git config core.sharedRepository group");
  repo.fix({repo.report(findings(fixes_for({2, 10, 20}))), "--all"});
  CHECK_CONTAINS(repo.fixwright({"undo"}, 1).out, "run this undo again with --no-verify");
  repo.fixwright({"undo", "A-10", "--no-verify"});
  CHECK(repo.head("a.c") == with(with(three_old_lines, "OLD 2;", "new 2;"), "OLD 20;", "new 20;"));
  repo.fixwright({"undo", "--no-verify"});
  CHECK(repo.head("a.c") == three_old_lines);
  CHECK(repo.status().empty());
}

TEST_CASE("a hook that refuses the undo of one file leaves the rest of that commit to be undone") {
  const TestRepo repo(Files{{"a.c", "old\n"}, {"b.c", "old\n"}});
  repo.fix({repo.report(findings({finding("A", "a.c", "old", "new"), finding("B", "b.c", "old", "new")})), "--all",
            "--commit", "per-phase"});
  REQUIRE(repo.commits().size() == 1);
  repo.hook("pre-commit", "! grep -Hn old b.c");
  repo.fixwright({"undo"}, 1);
  CHECK(repo.head("a.c") == "old\n");
  CHECK(repo.head("b.c") == "new\n");
}

TEST_CASE("the lines that a hook names are read in the usual forms") {
  const auto [output, lines] = GENERATE(table<std::string, std::set<std::size_t>>(
      {{" --> src/a.c:12:1\nother/src/a.c:5: no\n", {12}},
       {"src/a.c(7,3): error\n  File \"/tmp/x/src/a.c\", line 9\nIn src/a.c line 3:\n", {3, 7, 9}},
       {"/tmp/x/src/a.c\n  4:1  error  x\n  6:1  warning  y\n\n/tmp/x/b.c\n  8:1  error  x\n", {4}},
       {"src/a.c:6:1: warning: y\n", {6}},
       {"[warn] src/a.c\n3 files differ\n", {}}}));
  CHECK(NamedFiles({.code = Code::hook_failed, .output = output}, {}).lines_in("src/a.c") == lines);
}

}  // namespace
}  // namespace fixwright::test
