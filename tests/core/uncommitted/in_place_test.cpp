#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

const Strings in_place{"worktree"};
const Strings committed{"commit"};
const Strings mixed{"commit", "worktree"};
const std::string uses_os = "import os\n" + gap + "use os\n";
const std::string unused_os = "import os\n" + gap;

/// Saves what the toy linter says about a.py now.
std::string saved_scan(const TestRepo& repo) {
  return repo.report(repo.sh("sh " + repo.script("lint", toy_linter) + " a.py"));
}

std::string fixer(const std::string& command) {
  return fmt::format("[[fixer]]\nname = 'agent'\ncommand = '''{}'''\n", command);
}

}  // namespace

TEST_CASE("a finding on a changed line, a staged line or in a new file is fixed in place") {
  TestRepo repo(linted({{"a.py", gap}, {"b.py", gap}}));
  repo.write("a.py", gap + "teh\n");
  repo.write("b.py", gap + "teh\n");
  repo.sh("git add b.py");
  repo.write("new.py", gap + "teh\n");
  const auto before = repo.tree();
  const auto run = repo.fix({"--all"});
  CHECK(destinations(run) == Strings(3, "worktree"));
  for (const auto& [id, entry] : run.entries) CHECK(entry["commit_hash"].text().empty());
  for (const auto* path : {"a.py", "b.py", "new.py"}) CHECK(repo.read(path) == gap + "the\n");
  CHECK(repo.staged("b.py") == gap + "teh\n");
  repo.fixwright({"undo"});
  CHECK(repo.tree() == before);
  CHECK(repo.commits().empty());
}

TEST_CASE("a mixed run commits only what HEAD has") {
  TestRepo repo(linted({{"a.py", "teh old\n" + gap}}));
  const auto mine = "teh old\n" + gap + "teh new\n";
  repo.write("a.py", mine);
  SECTION("a dry run shows both fixes and changes nothing") {
    const auto shown = repo.fixwright({"fix", "--all", "--scan", "--dry-run"}).out;
    CHECK_CONTAINS(shown, "+the old");
    CHECK_CONTAINS(shown, "+the new");
    CHECK(repo.commits().empty());
  }
  SECTION("undo takes both back, each in its own way") {
    CHECK(destinations(repo.fix({"--all"})) == mixed);
    CHECK(repo.head("a.py") == "the old\n" + gap);
    CHECK(repo.read("a.py") == "the old\n" + gap + "the new\n");
    repo.fixwright({"undo"});
    CHECK(repo.head("a.py") == "teh old\n" + gap);
    CHECK(repo.commits().size() == 2);
  }
  CHECK(repo.read("a.py") == mine);
}

TEST_CASE("an old line whose finding only uncommitted work causes is fixed in place") {
  TestRepo repo(linted({{"a.py", uses_os}}));
  repo.write("a.py", unused_os);
  Strings arguments{"--all"};
  SECTION("the source is asked about HEAD") {}
  SECTION("the source that is named like the tool of a saved report is asked") {
    arguments.push_back(saved_scan(repo));
  }
  SECTION("without a source, the quoted name decides") {
    repo.sh("git rm -q fixwright.toml && git commit -qm plain");
    arguments.push_back(saved_scan(repo));
  }
  SECTION("the quoted name decides if the source fails on HEAD") {
    repo.sh("echo broken > ruff.toml && git add ruff.toml && git commit -qm settings && : > ruff.toml");
  }
  SECTION("a source that only prints a saved report is not believed") {
    repo.write("fixwright.toml", fmt::format("[[source]]\nname = 'ruff'\ncommand = 'cat {}'\n", saved_scan(repo)));
  }
  CHECK(destinations(repo.fix(arguments)) == in_place);
  CHECK(repo.read("a.py") == gap);
  CHECK(repo.head("a.py") == uses_os);
}

TEST_CASE("an unrelated change does not keep a fix from being committed") {
  const bool has_source = GENERATE(true, false);
  const Files files{{"a.py", unused_os}};
  TestRepo repo(has_source ? linted(files) : files);
  repo.write("a.py", unused_os + "use osmium\n");
  CHECK(destinations(repo.fix({saved_scan(repo), "--all"})) == committed);
  CHECK(repo.head("a.py") == gap);
  CHECK(repo.read("a.py") == gap + "use osmium\n");
}

TEST_CASE("HEAD is scanned only if something that the source reads has changed") {
  TestRepo repo(linted({{"a.py", "teh\n"}, {"b.py", gap}, {"ruff.toml", ""}}));
  SECTION("another file") {
    repo.write("b.py", "mine\n");
    CHECK(destinations(repo.fix({"--all"})) == committed);
    CHECK(repo.log("scans").size() == 1);
  }
  SECTION("the linter's settings") {
    repo.write("ruff.toml", "lax\n");
    repo.commit("chore: allow typos");
    repo.write("ruff.toml", "");
    CHECK(destinations(repo.fix({"--all"})) == in_place);
    CHECK(repo.log("scans").size() == 2);
    CHECK(repo.commits().empty());
  }
  CHECK(repo.read("a.py") == "the\n");
}

TEST_CASE("a finding from changes that were reverted after the scan is stale") {
  TestRepo repo(linted({{"a.py", uses_os}}));
  repo.write("a.py", unused_os);
  const auto id = repo.listed({"--scan"}).begin()->first;
  repo.sh("git checkout -q a.py");
  const auto run = repo.fix({"--no-scan", "--select", id + "=A"}, 1);
  CHECK(run.failed == Codes{{id, "stale"}});
  CHECK(repo.untouched());
}

TEST_CASE("a finding is stale if it came from changes to another file that were reverted after the scan") {
  TestRepo repo(linted({{"a.py", "teh old\n"}, {"ruff.toml", "lax\n"}}));
  repo.write("ruff.toml", "");
  REQUIRE(places(repo, {"--scan"}) == Strings{"a.py:1"});
  repo.sh("git checkout ruff.toml");
  const auto run = repo.fix({"--all", "--no-scan"}, 1);
  REQUIRE(run.failed.size() == 1);
  CHECK(run.failed.begin()->second == "stale");
  CHECK(repo.untouched());
}

TEST_CASE("a fix is not committed if it depends on a finding from reverted changes") {
  TestRepo repo(Files{{"a.py", uses_os}, {"b.py", "old\n"}});
  repo.write("a.py", unused_os);
  const auto report = repo.report(findings({finding("A-1", "a.py", "import os\n", "", R"("title":"`os` is unused")"),
                                            finding("B-1", "b.py", "old", "new", R"("fix_dependencies":["A-1"])")}));
  repo.listed({report});
  repo.sh("git checkout -q a.py");
  const auto run = repo.fix({report, "--all"}, 1);
  CHECK(run.failed == Codes{{"A-1", "stale"}});
  CHECK(run.skipped == Codes{{"B-1", "dependency-failed"}});
  CHECK(repo.untouched());
}

TEST_CASE("a shared fix stays out of HEAD even if the uncommitted finding is not selected") {
  TestRepo repo(Files{{"a.py", uses_os}});
  repo.write("a.py", unused_os);
  const auto report = repo.report(findings({finding("A-1", "a.py", "import os\n", ""),
                                            finding("A-2", "a.py", "import os\n", "", R"("title":"`os` is unused")")}));
  CHECK(repo.fix({report, "--select", "A-1=A"}).entries.at("A-1")["destination"].text() == "worktree");
  CHECK(repo.read("a.py") == gap);
  CHECK(repo.commits().empty());
}

TEST_CASE("dependencies hold between commits and fixes in place") {
  TestRepo repo(Files{{"old.c", "old\n"}});
  repo.write("new.c", "new\n");
  const auto report = [&](const std::string& old_needs, const std::string& new_needs) {
    return repo.report(findings({finding("OLD", "old.c", "old", "one", R"("fix_dependencies":[)" + old_needs + "]"),
                                 finding("NEW", "new.c", "new", "two", R"("fix_dependencies":[)" + new_needs + "]")}));
  };
  SECTION("a fix that needs one in place is not committed either") {
    CHECK(destinations(repo.fix({report(R"("NEW")", ""), "--all"})) == Strings(2, "worktree"));
    CHECK(repo.commits().empty());
  }
  SECTION("a fix in place can follow a commit") {
    CHECK(destinations(repo.fix({report("", R"("OLD")"), "--all"})) == mixed);
    CHECK(repo.tree() == Files{{"new.c", "two\n"}, {"old.c", "one\n"}});
  }
  SECTION("a fix in place does not follow a failed commit") {
    const auto run = repo.fix({report("", R"("OLD")"), "--all", "--check", "! grep one old.c"}, 1);
    CHECK(run.failed == Codes{{"OLD", "check-failed"}});
    CHECK(run.skipped == Codes{{"NEW", "dependency-failed"}});
    CHECK(repo.tree() == Files{{"new.c", "new\n"}, {"old.c", "old\n"}});
  }
}

TEST_CASE("a merge in progress prevents only the commits") {
  TestRepo repo(linted({{"a.py", "teh\n"}}));
  repo.sh("git switch -qc other && git commit -q --allow-empty -m other && git switch -q main");
  repo.sh("git merge -q --no-ff --no-commit other");
  repo.write("new.py", "teh\n");
  const auto run = repo.fix({"--all"}, 1);
  CHECK(destinations(run) == in_place);
  REQUIRE(run.failed.size() == 1);
  CHECK(run.failed.begin()->second == "commit-failed");
  CHECK(repo.read("a.py") == "teh\n");
  CHECK(repo.read("new.py") == "the\n");
  repo.sh("git rev-parse --verify MERGE_HEAD");
}

TEST_CASE("before the first commit, fixes are made and undone in place") {
  TestRepo repo(linted({{"a.py", "teh\n"}}));
  repo.sh("git update-ref -d HEAD");
  CHECK(destinations(repo.fix({"--all"})) == in_place);
  CHECK(repo.read("a.py") == "the\n");
  repo.fixwright({"undo"});
  CHECK(repo.read("a.py") == "teh\n");
  CHECK_FALSE(repo.try_sh("git rev-parse --verify HEAD").ok());
}

TEST_CASE("a fix in place is formatted, and undo restores the exact text") {
  TestRepo repo(linted({}, "[[formatter]]\nname = 'caps'\nfiles = ['*.py']\ncommand = 'sed -i s/the/THE/ {files}'\n"));
  const auto mine = "teh one\n" + gap + "teh two\n";
  repo.write("a.py", mine);
  repo.fix({"--all"});
  CHECK(repo.read("a.py") == "THE one\n" + gap + "THE two\n");
  repo.fixwright({"undo"});
  CHECK(repo.read("a.py") == mine);
}

TEST_CASE("a tool's edit in place runs only the checks that the request names") {
  TestRepo repo(linted({}, "[[check]]\nname = 'tests'\ncommand = 'echo ran >> $SIDE/log; false'\n"));
  repo.write("a.py", "teh\n");
  const auto refused = repo.fix({"--all", "--check", "grep teh a.py"}, 1);
  REQUIRE(refused.failed.size() == 1);
  CHECK(refused.failed.begin()->second == "check-failed");
  CHECK(repo.read("a.py") == "teh\n");
  CHECK(destinations(repo.fix({"--all"})) == in_place);
  CHECK(repo.log().empty());
}

TEST_CASE("a fixer gets a snapshot of the working tree") {
  TestRepo repo(
      linted({{"a.py", gap}, {"gone", "x\n"}, {"was_file", "x\n"}, {"was_directory/x", "x\n"}},
             fixer("cat note was_file/inner was_directory > $SIDE/log && test ! -e gone && sed -i s/bad/ok/ a.py")));
  repo.sh("rm -r gone was_file was_directory");
  repo.write("was_file/inner", "inner\n");
  repo.write("was_directory", "flat\n");
  repo.write("note", "untracked\n");
  repo.write("a.py", gap + "bad\n");
  auto expected = repo.tree();
  expected["a.py"] = gap + "ok\n";
  CHECK(destinations(repo.fix({"--all", "--fixer", "agent"})) == in_place);
  CHECK(repo.log() == Strings{"untracked", "inner", "flat"});
  CHECK(repo.tree() == expected);
  CHECK(repo.commits().empty());
}

TEST_CASE("a check blocks a fixer's change in place only if it passes without the change") {
  TestRepo repo(linted({}, fixer("sed -i s/bad/ok/ a.py") +
                               "[[check]]\nname = 'tests'\ncommand = 'test ! -e unfinished && grep bad a.py'\n"));
  repo.write("a.py", "bad\n");
  repo.fix({"--all", "--fixer", "agent", "--retries", "0"}, 1);
  CHECK(repo.read("a.py") == "bad\n");
  repo.write("unfinished", "");
  const auto run = repo.fix({"--all", "--fixer", "agent"});
  CHECK(run.entries.at(run.fixed.at(0))["validation"].text() == "skipped");
  CHECK(repo.read("a.py") == "ok\n");
}

TEST_CASE("an ignored file is never edited") {
  TestRepo repo(Files{{".gitignore", "*.gen\n"}});
  repo.write("a.gen", "old\n");
  repo.write("new.c", "old\n");
  const auto before = repo.tree();
  const auto both = prose_finding(
      "B-1", "new.c", R"("options":[{"edits":[{"old":"old","new":"x"},{"file":"a.gen","old":"old","new":"x"}]}])");
  const auto run = repo.fix({repo.report(findings({finding("A-1", "a.gen", "old", "new"), both})), "--all"}, 1);
  CHECK(run.fixed.empty());
  CHECK(repo.tree() == before);
}

TEST_CASE("a mixed run keeps CRLF line ends") {
  const bool converts = GENERATE(false, true);
  const auto crlf = [](const std::string& text) { return replace_all(text, "\n", "\r\n"); };
  TestRepo repo(linted({{"a.py", crlf("teh old\n" + gap)}, {".gitattributes", "*.sh -text\n"}}),
                {{"core.autocrlf", converts ? "true" : "false"}});
  repo.write("a.py", crlf("teh old\n" + gap + "teh new\n"));
  CHECK(destinations(repo.fix({"--all"})) == mixed);
  CHECK(repo.read("a.py") == crlf("the old\n" + gap + "the new\n"));
  CHECK(repo.head("a.py") == (converts ? "the old\n" + gap : crlf("the old\n" + gap)));
}

TEST_CASE("rounds go on in uncommitted lines") {
  TestRepo repo(linted({}));
  repo.write("a.py", "teh teh teh\n");
  repo.fix({"--all", "--until-clean"});
  CHECK(repo.read("a.py") == "the the the\n");
  repo.fixwright({"undo"});
  CHECK(repo.read("a.py") == "teh teh teh\n");
}

}  // namespace fixwright::test
