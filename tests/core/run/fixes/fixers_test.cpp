#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const Files two_files{{"a", "old\n"}, {"b", "old\n"}};

std::string report_on_both(const TestRepo& repo) {
  return repo.report(findings({prose_finding("A", "a"), prose_finding("B", "b")}));
}

TEST_CASE("fixers: the brief holds the finding and no text of it is run") {
  const TestRepo repo(Files{{"a", numbered(40)}});
  const auto report = repo.report(findings({prose_finding(
      "W", "a", R"~("location":{"file":"a","line":20},"description":"$(touch $SIDE/ran)","root_cause":"Haste")~")}));
  const auto answers = repo.report("- {finding_id: W, selected_option: B, custom_input: Keep the API}", "answers.yaml");
  const std::string fixer =
      "cat > $SIDE/input; cmp $SIDE/input $FIXWRIGHT_PROMPT && cp $FIXWRIGHT_BRIEF $SIDE/brief && "
      "echo $FIXWRIGHT_FINDING $FIXWRIGHT_OPTION $FIXWRIGHT_ATTEMPT {files} > a";
  repo.fix({report, "--selections", answers, "--fixer", fixer});
  CHECK(repo.head("a") == "W B 1 a\n");
  const auto input = join(repo.log("input"), "\n");
  for (const auto* part : {"Problem W", "a:20", "Haste", "Fix it with care", "Keep the API", "line 21;", "smallest"})
    CHECK_CONTAINS(input, part);
  CHECK_FALSE(contains(input, "line 1;"));
  CHECK(Document::parse(join(repo.log("brief"), "\n")).value().root()["custom_input"].text() == "Keep the API");
  CHECK_FALSE(exists(repo.side + "/ran"));
}

TEST_CASE("fixers: a check that cannot start costs a retry only if the fixer broke it") {
  TestRepo repo(Files{{"a", "old\n"}});
  const auto report = repo.report(findings({prose_finding("A", "a")}));
  const auto tries = [&](const std::string& fixer) {
    const auto before = repo.log().size();
    CHECK(repo.fix({report, "--all", "--fixer", "echo >> $SIDE/log; " + fixer, "--check", "./verify"}, 1).failed ==
          Codes{{"A", "check-failed"}});
    return repo.log().size() - before;
  };
  CHECK(tries("echo new > a") == 1);
  repo.script(repo.root + "/verify", "true");
  repo.commit("Add the check");
  CHECK(tries("rm verify") == 3);
}

TEST_CASE("fixers: a configured fixer gives three options and runs only when asked") {
  const TestRepo repo(Files{{"a", "old\n"},
                            {"b", "old\n"},
                            {"fixwright.toml",
                             "[[fixer]]\nname = 'repair'\nfiles = ['a']\nignore = ['*.log']\n"
                             "command = 'echo new | tee a notes.log'\n"}});
  const auto listed = repo.json({"list", report_on_both(repo)});
  CHECK(listed["findings"].at(0)["options"].items().size() == 3);
  CHECK(listed["findings"].at(1)["options"].items().empty());
  CHECK_CONTAINS(repo.fix({report_on_both(repo), "--all"}).entries["A"]["reason"].text(), "--fixer repair");
  repo.fix({report_on_both(repo), "--all", "--fixer", "repair", "--dry-run"});
  CHECK(repo.untouched());
  auto run = repo.fix({report_on_both(repo), "--all", "--fixer", "repair"});
  CHECK(run.entries["A"]["files_changed"].texts() == Strings{"a"});
  CHECK(run.skipped == Codes{{"B", "no-fix"}});
}

TEST_CASE("fixers: everything that a fixer changes goes into one commit") {
  const TestRepo repo(two_files);
  repo.fix({report_on_both(repo), "--select", "A=A", "--fixer",
            "git checkout -qb side; git rm -q b; git commit -qm own; echo made > c; chmod +x a"});
  CHECK(repo.commits().size() == 1);
  CHECK(repo.sh("git ls-tree --format='%(objectmode) %(path)' HEAD; git branch") == "100755 a\n100644 c\n* main\n");
  CHECK(repo.status().empty());
}

TEST_CASE("fixers: a misbehaving fixer fails only its own fix") {
  const auto [trouble, code, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"true", "fixer-failed", "changed nothing"},
       {"echo half > a; echo gave up; exit 3", "fixer-failed", "status 3:\ngave up"},
       {"kill -KILL $$", "fixer-failed", "signal 9"},
       {"sleep 600", "fixer-failed", "timed out after 2 s"},
       {"yes", "fixer-failed", "too much output"},
       {"rm -rf .git", "fixer-failed", "unusable"},
       {"touch 1 2 3 4 5 6", "out-of-scope", "6 files"},
       {"echo > fixwright.toml", "protected", "fixwright.toml"},
       {"mkdir ci; echo > ci/job", "protected", "ci/job"},
       {"ln -s b link", "unsupported", "link"}}));
  CAPTURE(trouble);
  const TestRepo repo(two_files);
  repo.write("fixwright.local.toml",
             fmt::format("protected = ['ci/**']\n[[fixer]]\nname = 'f'\ntimeout = {}\n"
                         "command = 'if [ $FIXWRIGHT_FINDING = A ]; then {}; else echo new > b; fi'\n",
                         trouble.starts_with("sleep") ? 2 : 600, trouble));
  auto run = repo.fix({report_on_both(repo), "--all", "--fixer", "f"}, 1);
  CHECK(run.failed == Codes{{"A", code}});
  CHECK_CONTAINS(run.entries["A"]["error"].text(), message);
  CHECK(repo.head("a") + repo.head("b") == "old\nnew\n");
}

TEST_CASE("fixers: a fixer is retried at most twice after a failed check") {
  const TestRepo repo(two_files);
  const auto attempt = [&](const std::string& wanted, const std::string& retries, int status) {
    Strings arguments{report_on_both(repo),
                      "--select",
                      "A=A",
                      "--fixer",
                      "cat > $SIDE/brief; echo try $FIXWRIGHT_ATTEMPT | tee -a a $SIDE/log",
                      "--check",
                      fmt::format("! grep try a || grep -q 'try {}' a", wanted)};
    if (!retries.empty()) arguments.insert(arguments.end(), {"--retries", retries});
    remove_path(repo.side + "/log");
    auto run = repo.fix(arguments, status);
    return run.entries["A"]["code"].text() + ' ' + std::to_string(repo.log().size());
  };
  CHECK(attempt("4", "", 1) == "check-failed 3");
  CHECK(attempt("2", "0", 1) == "check-failed 1");
  CHECK(repo.untouched());
  CHECK(attempt("3", "", 0) == " 3");
  CHECK(repo.head("a") == "old\ntry 3\n");
  CHECK_CONTAINS(join(repo.log("brief"), "\n"), "> try 2");
}

TEST_CASE("fixers: a fixer may repair a check that fails on HEAD, and gets the check's output") {
  const TestRepo repo(two_files);
  repo.fix({report_on_both(repo), "--select", "A=A", "--check", "sed s/^/saw-/ a; grep -q done a", "--fixer",
            "if grep -q saw-half; then echo done > a; else echo half > a; fi"});
  CHECK(repo.head("a") == "done\n");
}

TEST_CASE("fixers: the fixers of a phase run at once and land in plan order") {
  const TestRepo repo(two_files);
  const auto report =
      repo.report(findings({prose_finding("A", "a"), prose_finding("B", "b"), prose_finding("C", "a")}));
  // Neither of the first two fixers can end before the other has started.
  const auto fixer = repo.script("fixer", R"(pwd > "$SIDE/$FIXWRIGHT_FINDING"
for _ in $(seq 600); do [ -s "$SIDE/A" ] && [ -s "$SIDE/B" ] && echo "$FIXWRIGHT_FINDING" >> "$1" && exit; sleep 0.1; done)");
  repo.fix({report, "--all", "--fixer", fixer + " {files}", "--check", "echo $(cat a b) >> $SIDE/log"});
  CHECK(repo.log("A") != repo.log("B"));
  CHECK(repo.log() == Strings{"old A old", "old A old B", "old A C old B"});
}

TEST_CASE("fixers: an added suppression is flagged") {
  const TestRepo repo(two_files);
  auto run = repo.fix({report_on_both(repo), "--select", "A=A", "--fixer", "echo '# noqa' >> a"});
  CHECK_CONTAINS(run.entries["A"]["warnings"].at(0).text(), "suppression");
}

TEST_CASE("fixers: ruff fixes one rule at a time") {
  if (!available("ruff")) return;
  const TestRepo repo(Files{{"a.py", "import os\nprint(f\"hi\")\n"}});
  repo.fix({repo.report(findings(
                {prose_finding("ONE", "a.py", R"("rule":"F401")"), prose_finding("TWO", "a.py", R"("rule":"F541")")})),
            "--all", "--fixer", "ruff check --fix --select $FIXWRIGHT_RULE {files}"});
  CHECK(repo.sh("git show HEAD~:a.py") == "print(f\"hi\")\n");
  CHECK(repo.tree() == Files{{"a.py", "print(\"hi\")\n"}});
}

TEST_CASE("fixers: clang-tidy fixes a file") {
  if (!available("clang-tidy")) return;
  const TestRepo repo(Files{{"a.cpp", "int* p = 0;\n"}});
  repo.fix({repo.report(findings({prose_finding("N", "a.cpp", R"("rule":"modernize-use-nullptr")")})), "--all",
            "--fixer", "clang-tidy --fix --checks=\"-*,$FIXWRIGHT_RULE\" {files} --"});
  CHECK(repo.head("a.cpp") == "int* p = nullptr;\n");
}

TEST_CASE("fixers: a proposal commits nothing and can be applied later") {
  const TestRepo repo(Files{{"a", "old\r\n"}, {"b", "old"}, {"c", "old\n"}});
  const auto report = repo.report(findings(
      {prose_finding("A", "a", R"("fix_dependencies":["B"])"), prose_finding("B", "b"), prose_finding("C", "c")}));
  const auto proposal = repo.side + "/proposal.json";
  Strings arguments{report,    "--all",         "--propose", proposal,
                    "--check", "grep -q old c", "--fixer",   "sed -i s/old/new/ {files}"};
  const auto run = repo.fix(arguments, 1);
  CHECK(run.skipped == Codes{{"A", "proposed"}, {"B", "proposed"}});
  arguments.insert(arguments.begin(), "fix");
  CHECK_CONTAINS(repo.fixwright(arguments, 1).out, "Proposed fixes for 2 of 3 findings; 1 failed; 5 fixer calls.");
  CHECK(repo.untouched());

  CHECK(repo.listed({proposal}, "phase") == Codes{{"A", "2"}, {"B", "1"}});
  repo.fix({proposal, "--all"});
  CHECK(repo.tree() == Files{{"a", "new\r\n"}, {"b", "new"}, {"c", "old\n"}});
}

TEST_CASE("a proposal holds each finding of a fixer's group, and they land in one commit") {
  const TestRepo repo(Files{{"a.c", "old\n"}});
  const auto proposal = repo.side + "/proposal.json";
  repo.fix({repo.report(findings({prose_finding("A-1", "a.c"), prose_finding("A-2", "a.c")})), "--all", "--fixer",
            "echo new > a.c", "--group", "file", "--propose", proposal});
  CHECK(repo.fix({proposal, "--all"}).fixed == Strings{"A-1", "A-2"});
  CHECK(repo.commits().size() == 1);
}

TEST_CASE("the hand-off files of a run of several rounds count each round's fixes") {
  const TestRepo repo(Files{{"a.txt", "bad\n"}, {"fixwright.toml", bad_word_source}});
  repo.fix({"--all", "--until-clean", "--fixer", "echo good > a.txt", "--out", repo.side + "/out"});
  CHECK(Document::parse(repo.sh("cat $SIDE/out/fix-summary.json")).value().root()["fixed"].integer() == 1);
}

}  // namespace
}  // namespace fixwright::test
