#include <fmt/core.h>

#include <algorithm>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

const std::string lines = numbered(12);

/// Returns a report whose finding A-N replaces line N by "fixed,N;".
std::string report_on_lines(const TestRepo& repo, const std::vector<int>& numbers) {
  Strings items;
  for (const auto n : numbers) {
    items.push_back(finding(fmt::format("A-{}", n), "a.c", fmt::format("line {};", n), fmt::format("fixed,{};", n),
                            R"("rule":"R")"));
  }
  return repo.report(findings(items));
}

Run undo(const TestRepo& repo, Strings ids = {}, int status = 0) {
  ids.insert(ids.begin(), "undo");
  return Run(repo.json(ids, status));
}

}  // namespace

TEST_CASE("undo: after history is rewritten, each fix of the run is taken back or fails") {
  const std::string rewrite = GENERATE("git commit -qa --amend --no-edit",
                                       "git commit -qa --amend --no-edit && git rebase -qf --signoff HEAD~2",
                                       "git reset -q --soft HEAD~2 && git commit -qam squashed");
  CAPTURE(rewrite);
  const TestRepo repo(Files{{"a.c", lines}});
  repo.fix({report_on_lines(repo, {2, 8}), "--all"});
  repo.write("a.c", with(repo.read("a.c"), "fixed,8;", "mine;"));
  repo.sh(rewrite);
  const auto run = undo(repo, {}, 1);
  CHECK(run.fixed == Strings{"A-2"});
  CHECK(run.failed == Codes{{"A-8", "stale"}});
  CHECK(repo.head("a.c") == with(lines, "line 8;", "mine;"));
}

TEST_CASE("undo: a fix in place that the user has typed over fails, beside the run's commits") {
  const TestRepo repo(Files{{"a.c", lines}});
  repo.write("new.c", "draft;\n");
  repo.fix({repo.report(findings({finding("A", "a.c", "line 2;", "two;"), finding("B", "new.c", "draft;", "done;")})),
            "--all"});
  repo.write("new.c", "mine;\n");
  const auto run = undo(repo, {}, 1);
  CHECK(run.fixed == Strings{"A"});
  CHECK(run.failed == Codes{{"B", "stale"}});
}

TEST_CASE("undo: a commit that was dropped is not part of the run any more") {
  const TestRepo repo(Files{{"a.c", lines}});
  repo.fix({report_on_lines(repo, {2, 8}), "--all"});
  repo.sh("git rebase -q --onto HEAD~2 HEAD~1");
  CHECK(undo(repo).fixed == Strings{"A-8"});
  CHECK(repo.head("a.c") == lines);
}

TEST_CASE("undo: each branch takes back its own run, also where both fixed the same finding") {
  const TestRepo repo(Files{{"a.c", lines}});
  const auto report = report_on_lines(repo, {2, 8});
  repo.sh("git branch other");
  repo.fix({report, "--all"});
  repo.sh("git checkout -q other && git commit -q --allow-empty -m other");
  repo.fix({report, "--select", "A-2=A"});
  repo.sh("git checkout -q -");
  CHECK(undo(repo).fixed == Strings{"A-2", "A-8"});
  CHECK(repo.head("a.c") == lines);
  repo.sh("git checkout -q other");
  CHECK(undo(repo).fixed == Strings{"A-2"});
  CHECK_CONTAINS(repo.fixwright({"undo"}, 2).err, "no fix on this branch");
}

TEST_CASE("undo: the same change on another branch is taken back only when it is named") {
  TestRepo repo(Files{{"a.c", lines}});
  repo.sh("git checkout -qb topic");
  repo.fix({report_on_lines(repo, {2}), "--all"});
  repo.sh("git checkout -q - && git merge -q --squash topic");
  repo.commit("feat: by hand");
  CHECK_CONTAINS(repo.fixwright({"undo"}, 2).err, "another branch");
  CHECK(repo.untouched());
  CHECK(undo(repo, {"A-2"}).fixed == Strings{"A-2"});
}

TEST_CASE("undo: a branch that still has the removed text does not have the fix") {
  TestRepo repo(Files{{"a.c", "first;\n\nsecond;\nlast;\n"}});
  repo.sh("git checkout -qb topic");
  const auto removal = repo.report(findings({finding("A", "a.c", "first;\n", "first;")}));
  repo.fix({removal, "--all"});
  repo.sh("git checkout -q -");
  repo.write("a.c", "first;\n\nsecond;\nchanged;\n");
  repo.commit("feat: go on");
  CHECK_CONTAINS(repo.fixwright({"undo"}, 2).err, "no fix on this branch");
  CHECK(repo.listed({removal}) == Codes{{"A", "open"}});
}

TEST_CASE("undo: a commit of several fixes that was rewritten is taken back whole or by its parts") {
  const bool by_hook = GENERATE(false, true);
  CAPTURE(by_hook);
  const auto* formatter =
      "[[formatter]]\nname = 'spaces'\ncommand = \"sed -i 's/d,\\\\([0-9]\\\\)/d, \\\\1/' {files}\"\n";
  const TestRepo repo(Files{{"a.c", lines}, {"fixwright.toml", by_hook ? "" : formatter}});
  if (by_hook) repo.hook("pre-commit", R"(sed -i 's/d,\([0-9]\)/d, \1/' a.c && git add a.c)");
  repo.fix({report_on_lines(repo, {2, 3, 7, 11}), "--all", "--commit", "per-rule"});
  REQUIRE(repo.commits().size() == 1);
  REQUIRE(contains(repo.head("a.c"), "fixed, 7;"));
  CHECK(undo(repo, {"A-7"}).fixed == Strings{"A-7"});
  CHECK(contains(repo.head("a.c"), "line 7;"));
  CHECK(undo(repo).fixed == Strings{"A-11", "A-2", "A-3"});
  CHECK(repo.head("a.c") == lines);
}

TEST_CASE("undo: what a hook added elsewhere goes with the commit") {
  const TestRepo repo(Files{{"a.c", lines}, {"b.c", "old\n"}});
  repo.hook("pre-commit", "sed -i 's/line 5;/hook;/' a.c && echo new > b.c && git add -u");
  repo.fix({report_on_lines(repo, {2, 11}), "--all", "--commit", "per-rule"});
  REQUIRE(repo.head("b.c") == "new\n");
  repo.sh("rm .git/hooks/pre-commit");
  CHECK(undo(repo).fixed.size() == 2);
  CHECK(repo.sh("git diff " + repo.base).empty());
}

TEST_CASE("undo: findings that share one fix are counted as the run counted them") {
  const TestRepo repo(Files{{"a.c", lines}});
  const auto report =
      repo.report(findings({finding("A", "a.c", "line 2;", "two;"), finding("B", "a.c", "line 2;", "two;")}));
  const auto fixed = repo.fix({report, "--all"}).fixed;
  REQUIRE(fixed == Strings{"A", "B"});
  CHECK(undo(repo).fixed == fixed);
  CHECK_CONTAINS(repo.sh("git log -1 --format=%B"), "Fixwright-Undo: A\nFixwright-Undo: B\n");
}

TEST_CASE("undo: a fix whose edit another fix of its commit has too is taken back with that one") {
  const TestRepo repo(Files{{"a.c", lines}});
  const auto both = prose_finding(
      "BOTH", "a.c", R"("options":[{"edits":[{"old":"line 2;","new":"two;"},{"old":"line 8;","new":"eight;"}]}])");
  const auto second = finding("Z", "a.c", "line 8;", "eight;");
  const auto fixed = repo.fix({repo.report(findings({both, second})), "--all", "--commit", "per-file"}).fixed;
  CHECK(undo(repo).fixed == fixed);
  CHECK(repo.head("a.c") == lines);
}

TEST_CASE("fixes from different scans that border on each other are undone one by one, in any order") {
  const std::string imports = "import a\nimport b\nimport c\n";
  const bool is_committed = GENERATE(false, true);
  const auto [fixed, undone, after_first] = GENERATE(table<std::string, std::string, std::string>(
      {{"abc", "abc", "import a\n"}, {"cab", "cba", "import c\n"}, {"bca", "cba", "import c\n"}}));
  CAPTURE(is_committed, fixed, undone);
  const TestRepo repo(linted({{"a.py", is_committed ? imports + gap : gap}}));
  repo.write("a.py", imports + gap);
  std::map<char, std::string> ids;
  for (const char name : fixed) {
    for (const auto& [id, title] : repo.listed({"--scan"}, "title")) ids[title[1]] = id;
    repo.fix({"--select", ids.at(name) + "=A"});
  }
  REQUIRE(repo.read("a.py") == gap);
  repo.fixwright({"undo", ids.at(undone[0])});
  CHECK(repo.read("a.py") == after_first + gap);
  repo.fixwright({"undo", ids.at(undone[1]), ids.at(undone[2])});
  CHECK(repo.read("a.py") == imports + gap);
}

TEST_CASE("a fix is not undone by itself once a later fix or the user has changed its result") {
  const TestRepo repo(linted({{"a.py", gap}}));
  repo.write("a.py", "import teh\n" + gap);
  const auto typo = repo.fix({"--all", "--rule", "W1"}).fixed.at(0);
  if (GENERATE(true, false)) {
    repo.fix({"--all"});
  } else {
    repo.write("a.py", "use mine\n" + gap + "teh\n");
    repo.fix({"--all"});
  }
  const auto text = repo.read("a.py");
  repo.fixwright({"undo", typo}, 2);
  CHECK(repo.read("a.py") == text);
}

TEST_CASE("the fixes of one commit are undone in one commit") {
  constexpr int count = 70;
  std::string text_of_each;
  Strings fixes;
  for (int i = 0; i < count; ++i) {
    text_of_each += fmt::format("old {};\n", i);
    for (const auto* path : {"a.c", "b.c"})
      fixes.push_back(
          finding(fmt::format("{}-{}", path, i), path, fmt::format("old {};", i), fmt::format("new {};", i)));
  }
  const TestRepo repo(Files{{"a.c", text_of_each}, {"b.c", text_of_each}});
  const auto report = repo.report(findings(fixes));
  repo.fix({report, "--all", "--commit", "per-file"});
  repo.fixwright({"undo"});
  CHECK(repo.commits().size() == 4);
  CHECK(repo.tree() == Files{{"a.c", text_of_each}, {"b.c", text_of_each}});
  CHECK(repo.status().empty());
  CHECK_CONTAINS(repo.sh("git log -1 --format=%s"), "undo 70 fixes");
  CHECK(std::ranges::count(repo.listed({report}), "open", &Codes::value_type::second) == std::ssize(fixes));
  const auto logged = repo.json({"log"});
  CHECK(std::ranges::count_if(logged["fixes"].items(), [](Node fix) { return fix["undone"].boolean() == true; }) ==
        std::ssize(fixes));
}

}  // namespace fixwright::test
