#include "tests/support/linted.hpp"
#include "tests/support/toy_linter.hpp"

namespace fixwright::test {
namespace {

const std::string old = "teh old\n" + gap;

void install_hook(const TestRepo& repo) {
  repo.hook("pre-commit", R"(exec "$FIXWRIGHT" fix --staged --all --fail-on low)");
}

void stage(const TestRepo& repo, const std::string& path, const std::string& text) {
  repo.write(path, text);
  repo.sh("git add " + path);
}

}  // namespace

TEST_CASE("only the findings that the staged text brings are listed and fixed") {
  TestRepo repo(linted({{"a.py", old}, {"b.py", old}}));
  const auto staged = old + "teh new\n" + gap;
  stage(repo, "a.py", staged);
  repo.write("a.py", staged + "teh unstaged\n");
  CHECK(places(repo, {"--staged"}) == Strings{"a.py:8"});
  CHECK(destinations(repo.fix({"--staged", "--all"})) == Strings{"index"});
  CHECK(repo.staged("a.py") == old + "the new\n" + gap);
  CHECK(repo.read("a.py") == old + "the new\n" + gap + "teh unstaged\n");
  CHECK_FALSE(contains(join(repo.log("scans"), " "), "b.py"));
  repo.fixwright({"undo"});
  CHECK(repo.staged("a.py") == staged);
  CHECK(repo.read("a.py") == staged + "teh unstaged\n");
  CHECK(repo.commits().empty());
}

TEST_CASE("if unstaged work has changed the fixed line, only the index is fixed") {
  TestRepo repo(linted({{"a.py", old}}));
  stage(repo, "a.py", old + "teh new\n");
  repo.write("a.py", old + "rewritten\n");
  repo.fix({"--staged", "--all"});
  CHECK(repo.staged("a.py") == old + "the new\n");
  CHECK(repo.read("a.py") == old + "rewritten\n");
}

TEST_CASE("the working file keeps an import that only its unstaged lines use") {
  TestRepo repo(linted({{"a.py", gap}}));
  stage(repo, "a.py", "import os\n" + gap + "teh new\n" + gap);
  repo.write("a.py", "import os\n" + gap + "teh new\n" + gap + "use os\n");
  repo.fix({"--staged", "--all"});
  CHECK(repo.staged("a.py") == gap + "the new\n" + gap);
  CHECK(repo.read("a.py") == "import os\n" + gap + "the new\n" + gap + "use os\n");
}

TEST_CASE("a finding is open again if the staged change takes its formatted fix back") {
  TestRepo repo(linted({{"a.py", "teh old\n"}}, R"toml([[formatter]]
name = "capitals"
files = ["*.py"]
command = "sed -i.old 's/^the/The/' {files}"
)toml"));
  repo.fix({"--all"});
  REQUIRE(repo.head("a.py") == "The old\n");
  stage(repo, "a.py", "teh old\n");
  CHECK(places(repo, {"--staged"}) == Strings{"a.py:1"});
}

TEST_CASE("staged fixes are formatted together, and each reaches the working file if it can") {
  TestRepo repo(linted({{"a.py", old}}, R"toml([[formatter]]
name = "capitals"
files = ["*.py"]
command = "echo >> $SIDE/log; sed -i.old 's/^the/The/' {files}"
)toml"));
  stage(repo, "a.py", old + "teh one\n" + gap + "teh two\n");
  repo.write("a.py", old + "rewritten\n" + gap + "teh two\n");
  repo.fix({"--staged", "--all"});
  CHECK(repo.staged("a.py") == old + "The one\n" + gap + "The two\n");
  CHECK(repo.read("a.py") == old + "rewritten\n" + gap + "The two\n");
  CHECK(repo.log().size() == 1);
}

TEST_CASE("the hook fixes what each kind of commit brings, and leaves a clean tree") {
  const std::string command = GENERATE("git add a.py && git commit -m x", "git commit -am x", "git commit -m x a.py",
                                       "git commit -m x --include a.py", "git commit -a --amend -m x");
  CAPTURE(command);
  TestRepo repo(linted({{"a.py", old}}));
  install_hook(repo);
  repo.write("a.py", old + "teh new\n");
  repo.sh(command);
  CHECK(repo.head("a.py") == old + "the new\n");
  CHECK(repo.status().empty());
}

TEST_CASE("a commit of one file leaves the other staged files alone") {
  TestRepo repo(linted({{"a.py", old}}));
  install_hook(repo);
  stage(repo, "b.py", "teh bad\n");
  repo.write("a.py", old + "teh new\n");
  repo.sh("git commit -m x a.py");
  CHECK(repo.head("a.py") == old + "the new\n");
  CHECK(repo.status() == Strings{"A  b.py"});
  CHECK(repo.staged("b.py") == "teh bad\n");
}

TEST_CASE("in a merge, the hook leaves the findings of both parents alone") {
  TestRepo repo(linted({{"a.py", old}}));
  repo.sh("git switch -qc other && echo teh theirs > b.py && git add b.py && git commit -qm other");
  repo.sh("git switch -q main && git merge -q --no-ff --no-commit other");
  install_hook(repo);
  stage(repo, "b.py", "teh theirs\n" + gap + "teh merged\n");
  repo.sh("git commit -m merge && git rev-parse --verify HEAD^2");
  CHECK(repo.head("a.py") == old);
  CHECK(repo.head("b.py") == "teh theirs\n" + gap + "the merged\n");
  CHECK(repo.status().empty());
}

TEST_CASE("the hook fixes everything in a first commit") {
  TestRepo repo(linted({{"a.py", old}}));
  install_hook(repo);
  repo.sh("git update-ref -d HEAD && git commit -m first");
  CHECK(repo.head("a.py") == "the old\n" + gap);
  CHECK(repo.status().empty());
}

TEST_CASE("a staged rename does not make old findings new") {
  TestRepo repo(linted({{"a.py", old}}));
  repo.sh("git mv a.py b.py");
  stage(repo, "b.py", old + "teh\n");
  repo.fix({"--staged", "--all"});
  CHECK(repo.staged("b.py") == old + "the\n");
}

TEST_CASE("the hook works in a linked work tree") {
  const std::string command = GENERATE("git commit -am x", "git commit -m x a.py");
  TestRepo repo(linted({{"a.py", old}}));
  install_hook(repo);
  repo.sh("git worktree add -q ../linked && cd ../linked && echo teh new >> a.py && " + command);
  CHECK(repo.sh("git show linked:a.py") == old + "the new\n");
  CHECK(repo.sh("git -C ../linked status --porcelain").empty());
  CHECK(repo.untouched());
}

TEST_CASE("a staged fix keeps the line ends of the index and of the working file") {
  TestRepo repo(linted({{"a.py", "x\r\n"}, {".gitattributes", "*.sh -text\n"}}), {{"core.autocrlf", "true"}});
  stage(repo, "a.py", "x\r\nteh\r\n");
  repo.fix({"--staged", "--all"});
  CHECK(repo.staged("a.py") == "x\nthe\n");
  CHECK(repo.read("a.py") == "x\r\nthe\r\n");
}

TEST_CASE("a new finding with no fix stops the commit until it is dismissed") {
  TestRepo repo(linted({{"a.py", "bad old\n" + gap}}));
  install_hook(repo);
  stage(repo, "a.py", "bad old\n" + gap + "teh\n" + gap + "bad new\n");
  const auto stopped = repo.try_sh("git commit -m x");
  CHECK_FALSE(stopped.ok());
  CHECK_CONTAINS(stopped.err, "Failed: 1 new finding");
  CHECK_CONTAINS(repo.staged("a.py"), "the\n");
  const auto left = repo.listed({"--staged"});
  REQUIRE(left.size() == 1);
  repo.fixwright({"dismiss", left.begin()->first, "--staged", "--shared", "--reason", "It is a quotation"});
  repo.sh("git add -A && git commit -m x");
  CHECK(repo.commits().size() == 1);
}

TEST_CASE("the gate of fix judges what is left") {
  TestRepo repo(linted({{"a.py", "teh\n"}}));
  repo.fix({"--all", "--fail-on", "low"});
  repo.write("b.py", "bad\n");
  repo.fix({"--all", "--fail-on", "low"}, 1);
  repo.fix({"--all", "--fail-on", "critical"});
}

TEST_CASE("the hook does nothing inside a commit of fixwright's own") {
  TestRepo repo(linted({{"a.py", old}}));
  install_hook(repo);
  CHECK(destinations(repo.fix({"--all"})) == Strings{"commit"});
  CHECK(repo.log("scans").size() == 1);
}

TEST_CASE("only the staged version of the team's dismissals counts for staged findings") {
  const TestRepo repo(linted({{"a.py", gap}}));
  stage(repo, "a.py", gap + "bad\n");
  repo.fixwright({"dismiss", repo.listed({"--staged"}).begin()->first, "--staged", "--shared"});
  CHECK_CONTAINS(repo.fixwright({"list", "--staged", "--fail-on", "low"}, 1).err, "git add fixwright.dismissed.toml");
  repo.fixwright({"fix", "--staged", "--all", "--fail-on", "low"}, 1);

  repo.sh("git add fixwright.dismissed.toml && rm fixwright.dismissed.toml");
  CHECK(places(repo, {"--staged", "--fail-on", "low"}, 0, "dismissed") == Strings{"a.py:7"});
}

TEST_CASE("a source that cannot run fails the staged scan, but hides no finding of the others") {
  auto files = linted({{"a.py", gap}});
  files["fixwright.toml"].insert(0, "[[source]]\nname = 'gone'\ncommand = 'no-such-linter'\n");
  const TestRepo repo(files);
  stage(repo, "a.py", gap + "teh new\n");
  CHECK(places(repo, {"--staged"}, 2) == Strings{"a.py:7"});
  const auto run = repo.fix({"--staged", "--all", "--fail-on", "low"}, 1);
  CHECK_CONTAINS(run.errors, "`gone`");
  CHECK(repo.staged("a.py") == gap + "the new\n");

  repo.fixwright({"fix", "--staged", "--all"}, 1);
  CHECK(repo.fixwright({"list", "--staged", "--fail-on", "low"}, 2).out.empty());
}

TEST_CASE("the hook stops a commit that its fixes have emptied, unless that is a merge") {
  const TestRepo repo(linted({{"a.py", gap}}));
  install_hook(repo);
  for (const auto* commit : {"git add a.py && git commit -qm x", "git commit -qam x", "git commit -qm x a.py"}) {
    repo.write("a.py", "import re\n" + gap);
    const auto exit = repo.try_sh(commit);
    CHECK_FALSE(exit.ok());
    CHECK_CONTAINS(exit.err, "nothing is left to commit");
    CHECK(repo.untouched());
  }
  stage(repo, "a.py", "import re\n" + gap);
  repo.fix({"--staged", "--all"});
  repo.sh("git commit -q --allow-empty -m empty");

  repo.sh("git merge -q --no-ff --no-commit $(git commit-tree -p HEAD -m other 'HEAD^{tree}')");
  stage(repo, "a.py", "import re\n" + gap);
  repo.sh("git commit -qm merge");
  CHECK(repo.head("a.py") == gap);
}

TEST_CASE("staged findings are judged by the staged config, or by an untracked one") {
  const TestRepo repo(linted({{"a.py", gap}}));
  const auto strict = repo.read("fixwright.toml");
  stage(repo, "a.py", gap + "bad\n");
  const Strings gate{"list", "--staged", "--fail-on", "low"};
  repo.write("fixwright.toml", strict + "[[rule]]\nmatch = ['E1']\nseverity = 'info'\n");
  CHECK_CONTAINS(repo.fixwright(gate, 1).err, "git add fixwright.toml");
  repo.sh("git add fixwright.toml");
  CHECK(repo.fixwright(gate).err.empty());

  repo.write("fixwright.toml", "[[broken");
  CHECK_CONTAINS(repo.fixwright(gate).err, "git add fixwright.toml");

  repo.sh("git rm -qf --cached fixwright.toml");
  repo.write("fixwright.toml", strict);
  CHECK_FALSE(contains(repo.fixwright(gate, 1).err, "git add"));
}

}  // namespace fixwright::test
