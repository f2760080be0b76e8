#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string check(const std::string& command, const std::string& more = {}, const std::string& name = "tests") {
  return fmt::format("[[check]]\nname = '{}'\ncommand = {}\n{}\n", name, json_string(command), more);
}

/// Returns a report with a good fix for `a` and a bad fix for `b`.
std::string good_and_bad(const TestRepo& repo) {
  return repo.report(findings({finding("A", "a", "old", "good"), finding("B", "b", "old", "BAD")}));
}

Files two_files(const std::string& config) {
  return {{"a", "old\n"}, {"b", "old\n"}, {"fixwright.toml", config}};
}

TEST_CASE("checks: a failed fix never lands and only its dependents are skipped") {
  const TestRepo repo(Files{{"a", numbered(9)}, {"fixwright.toml", check("! grep BAD a")}});
  auto run = repo.fix({repo.report(findings({finding("BAD", "a", "line 1", "BAD"),
                                             finding("CHILD", "a", "line 3", "x", R"("fix_dependencies":["BAD"])"),
                                             finding("LAST", "a", "line 5", "y", R"("fix_dependencies":["CHILD"])"),
                                             finding("FREE", "a", "line 7", "z")})),
                       "--all"},
                      1);
  CHECK(run.failed == Codes{{"BAD", "check-failed"}});
  CHECK(run.skipped == Codes{{"CHILD", "dependency-failed"}, {"LAST", "dependency-failed"}});
  CHECK(run.entries["FREE"]["validation"].text() == "success");
  CHECK(repo.head("a") == with(numbered(9), "line 7", "z"));
  CHECK_CONTAINS(read_file(run.entries["BAD"]["log"].text()).value(), "BAD;");
}

TEST_CASE("checks: each commit's own tree has passed without the user's changes") {
  const TestRepo repo(two_files(check("test ! -e mine && git write-tree >> $SIDE/log")));
  repo.write("mine", "");
  repo.fix({good_and_bad(repo), "--all"});
  CHECK(join(repo.log(), "\n") + '\n' == repo.sh("git log --reverse --format=%T -2"));
}

TEST_CASE("checks: a batch is bisected and the final tree has passed") {
  constexpr int count = 32;
  const auto* const strategy = GENERATE("per-fix", "per-file");
  const TestRepo repo(Files{
      {"a", numbered(count)},
      {"fixwright.toml", check("echo >> $SIDE/runs; ! grep BAD a && git write-tree >> $SIDE/log", "mode = 'batch'")}});
  Strings items;
  for (int i = 1; i <= count; ++i)
    items.push_back(
        finding(fmt::format("F{}", i), "a", fmt::format("line {};", i), i == 20 ? "BAD" : fmt::format("{}", i)));
  const auto run = repo.fix({repo.report(findings(items)), "--all", "--commit", strategy}, 1);
  CHECK(run.failed == Codes{{"F20", "check-failed"}});
  CHECK(run.fixed.size() == count - 1);
  CHECK(repo.log("runs").size() < count / 2);
  CHECK(repo.log().back() + '\n' == repo.sh("git rev-parse HEAD^{tree}"));
}

TEST_CASE("checks: only matching checks run, and file names are never read as shell code") {
  const std::string odd = "-$(touch owned) 'x'.py";
  const TestRepo repo(Files{{odd, "old"},
                            {"b.txt", "old"},
                            {"gone.py", "old"},
                            {"fixwright.toml", check("printf '%s\\n' {files} >> $SIDE/log", "files = ['*.py']") +
                                                   check("false", "files = ['*.rs']", "other")}});
  auto run =
      repo.fix({repo.report(findings({finding("A", odd, "old", "new"), finding("B", "b.txt", "old", "new"),
                                      prose_finding("C", "gone.py", R"("options":[{"edits":[{"delete":true}]}])")})),
                "--all"});
  CHECK(repo.log() == Strings{"./" + odd});
  CHECK(run.entries["A"]["validation"].text() == "success");
  CHECK(run.entries["B"]["validation"].text() == "none");
  CHECK(run.entries["C"]["validation"].text() == "none");
}

TEST_CASE("checks: a check and a formatter get all files, even more than fit into one command line") {
  constexpr std::size_t count = 200;
  const std::string part(240, 'd');
  const auto directory = fmt::format("{0}/{0}/{0}/", part);
  // Like npx, these commands join all file names into one argument, which Linux limits to 128 KiB.
  const std::string launcher = R"(launch() { sh -c "$*"; }; launch )";
  Files files{{"fixwright.toml", check(launcher + "! grep -l BAD {files}") +
                                     fmt::format("[[formatter]]\nname = 'upper'\ncommand = {}\n",
                                                 json_string(launcher + "sed -i s/new/NEW/ {files}"))}};
  Strings items;
  for (std::size_t i = 0; i < count; ++i) {
    const auto path = fmt::format("{}{:03}", directory, i);
    files[path] = "old\n";
    items.push_back(finding(fmt::format("F-{:03}", i), path, "old", i + 1 == count ? "BAD" : "new", R"("rule":"R")"));
  }
  const TestRepo repo(files);

  const auto run = repo.fix({repo.report(findings(items)), "--all", "--commit", "per-rule"}, 1);

  CHECK(run.failed == Codes{{"F-199", "check-failed"}});
  CHECK(repo.commits().size() == 1);
  CHECK(split_copies(repo.sh("git grep -h ^NEW HEAD"), '\n').size() == count - 1);
}

TEST_CASE("checks: a check that hangs or crashes or floods fails that one fix") {
  const auto [trouble, more, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"sleep 600 & echo $! > $SIDE/log; wait", "timeout = 2", "timed out after 2 s"},
       {"kill -KILL $$", "", "signal 9"},
       {"yes flood", "", "too much output"}}));
  const TestRepo repo(two_files(check(fmt::format("if grep BAD b; then {}; fi", trouble), more)));
  auto run = repo.fix({good_and_bad(repo), "--all"}, 1);
  CHECK(run.fixed == Strings{"A"});
  CHECK_CONTAINS(run.entries["B"]["error"].text(), message);
  const auto log = read_file(run.entries["B"]["log"].text()).value();
  CHECK(contains(log, "\nBAD\n"));
  CHECK(log.size() < 3'000'000);
  for (const auto& child : repo.log()) {
    wait_for("the check's child to end",
             [&] { return !repo.try_sh("grep -q '(sleep) S' /proc/" + child + "/stat").ok(); });
  }
}

TEST_CASE("checks: a check that fails without the fix says so once") {
  const TestRepo repo(two_files(check("cat b; false")));
  auto run = repo.fix({good_and_bad(repo), "--all"}, 1);
  CHECK_CONTAINS(run.entries["A"]["error"].text(), "also fails without the fix");
  CHECK(run.entries["A"]["error"].text() == run.entries["B"]["error"].text());
  CHECK_CONTAINS(read_file(run.entries["B"]["log"].text()).value(), "BAD");
  CHECK(repo.untouched());
}

TEST_CASE("checks: a check that cannot start fails the fix unless it is optional") {
  const TestRepo repo(two_files(check("./untracked")));
  repo.script(repo.root + "/untracked", "true");
  CHECK_CONTAINS(repo.fix({good_and_bad(repo), "--all"}, 1).entries["A"]["error"].text(), "any untracked file");
  repo.write("fixwright.local.toml", check("./untracked", "optional = true"));
  auto run = repo.fix({good_and_bad(repo), "--all"});
  CHECK(run.entries["A"]["validation"].text() == "skipped");
  CHECK_CONTAINS(run.entries["A"]["validation_reason"].text(), "could not start");
}

TEST_CASE("checks: a comparing linter fails only new findings") {
  if (!available("ruff")) return;
  const TestRepo repo(Files{{"a.py", "import os\nx = 1\ny = 2\n"},
                            {"fixwright.toml", check("ruff check --select F --output-format json", "compare = true")}});
  const auto report = repo.report(findings(
      {finding("MOVES", "a.py", "import os", "# Moved down.\nimport os"), finding("NEW", "a.py", "y = 2", "y = z")}));
  auto run = repo.fix({report, "--all"}, 1);
  CHECK(run.fixed == Strings{"MOVES"});
  CHECK_CONTAINS(run.entries["NEW"]["error"].text(), "1 new finding:\na.py: F821");
  repo.write("fixwright.local.toml", check("echo no report", "compare = true"));
  CHECK_CONTAINS(repo.fix({report, "--all"}, 1).entries["NEW"]["error"].text(), "gave no report");
}

TEST_CASE("checks: the checkout is set up once and reset for each use") {
  auto files = two_files("share = ['tools']\nsetup = 'echo setup >> $SIDE/log; mkdir made'\n" +
                         check("test -d made && test ! -e litter && greet && touch litter && echo run >> kept && "
                               "wc -l < kept >> $SIDE/log && echo spoilt > a && test -z \"$GIT_DIR\""));
  files[".gitignore"] = "tools\nkept\n";
  const TestRepo repo(files);
  repo.script(repo.root + "/tools/bin/greet", "true");
  const auto report = good_and_bad(repo);
  repo.fix({report, "--select", "A=A"});
  repo.sh("GIT_DIR=$PWD/.git $FIXWRIGHT fix --all " + report);
  CHECK(repo.log() == Strings{"setup", "1", "2"});
  CHECK(repo.head("a") == "good\n");
  CHECK(repo.status().empty());
}

TEST_CASE("checks: a failed setup lands nothing and a wrecked checkout is made again") {
  const TestRepo repo(two_files("setup = 'echo no compiler; false'\n" + check("rm -rf .git a")));
  CHECK_CONTAINS(repo.fix({good_and_bad(repo), "--all"}, 1).entries["A"]["error"].text(), "no compiler");
  CHECK(repo.untouched());
  repo.write("fixwright.local.toml", "setup = 'true'\n");
  CHECK(repo.fix({good_and_bad(repo), "--all"}).fixed == Strings{"A", "B"});
}

TEST_CASE("checks: the checkout has the submodules at their recorded commits") {
  TestRepo repo(two_files(check("grep recorded lib/file")));
  repo.sh(
      "git init -q $SIDE/lib && (cd $SIDE/lib && echo recorded > file && git add file && git commit -qm Start) && "
      "git submodule -q add $SIDE/lib lib");
  repo.commit("Add a submodule");
  repo.write("lib/file", "mine\n");
  CHECK(repo.fix({good_and_bad(repo), "--all"}).fixed == Strings{"A", "B"});
}

TEST_CASE("checks: search paths into the work tree lead to the checkout") {
  TestRepo repo(two_files(check("verdict")));
  repo.script(repo.root + "/scripts/verdict", "! grep BAD \"$(dirname \"$0\")/../b\"");
  repo.commit("Add a script");
  CHECK(repo.try_sh("PATH=$PWD/scripts:$PATH $FIXWRIGHT fix --all " + good_and_bad(repo)).status == 1);
  CHECK(repo.head("a") + repo.head("b") == "good\nold\n");
}

/// `file` holds "41 + 1", and the check wants 42. Both fixes keep the file's size.
void require_that_the_check_sees_fixes(const TestRepo& repo, const std::string& file) {
  const auto before = repo.status();
  CHECK(repo.fix({repo.report(findings({finding("BAD", file, "41 + 1", "41 + 2")})), "--all"}, 1).failed ==
        Codes{{"BAD", "check-failed"}});
  CHECK(repo.fix({repo.report(findings({finding("GOOD", file, "41 + 1", "40 + 2")})), "--all"}).fixed ==
        Strings{"GOOD"});
  CHECK(repo.status() == before);
  repo.fixwright({"doctor"});
}

TEST_CASE("checks: an npm workspace's links lead to the fix") {
  if (!available("npm")) return;
  TestRepo repo(
      Files{{"package.json", R"({"private":true,"workspaces":["packages/*"]})"},
            {"packages/lib/package.json", R"({"name":"@shop/lib","version":"1.0.0","bin":{"answer":"cli.js"}})"},
            {"packages/lib/index.js", "module.exports = 41 + 1;\n"},
            {"packages/lib/cli.js", "#!/usr/bin/env node\nconsole.log(require('@shop/lib'));\n"},
            {".gitignore", "node_modules\n"},
            {"fixwright.toml", check("test $(answer) = 42")}});
  repo.sh("npm install --offline --no-audit --no-fund --no-update-notifier");
  repo.commit("Install");
  require_that_the_check_sees_fixes(repo, "packages/lib/index.js");
}

TEST_CASE("checks: a virtualenv's editable install leads to the fix") {
  if (!available("/usr/bin/python3")) return;
  // setuptools installs a path file for a src layout, and an import hook for a flat one.
  const std::string package = GENERATE("src/shop", "shop");
  const TestRepo repo(Files{{"pyproject.toml",
                             "[build-system]\nbuild-backend = 'setuptools.build_meta'\nrequires = []\n"
                             "[project]\nname = 'shop'\nversion = '1'\nscripts.answer = 'shop:main'\n"},
                            {package + "/__init__.py", "def main():\n    print(41 + 1)\n"},
                            {".gitignore", ".venv\n*.egg-info\n__pycache__\n"},
                            {"fixwright.toml", check("test $(answer) = 42")}});
  repo.sh(
      "/usr/bin/python3 -m venv --system-site-packages --without-pip .venv && "
      ".venv/bin/python -m pip install -q --no-index --no-build-isolation -e . && .venv/bin/answer");
  require_that_the_check_sees_fixes(repo, package + "/__init__.py");

  // This environment is active but not shared, like one outside the work tree.
  repo.write("fixwright.local.toml", "share = []\n");
  const auto report = repo.report(findings({finding("WORSE", package + "/__init__.py", "40 + 2", "40 + 3")}));
  CHECK_CONTAINS(repo.try_sh(". .venv/bin/activate && $FIXWRIGHT fix --all " + report).out,
                 "`tests` exited with status 1");
}

TEST_CASE("checks: a CMake build is made anew and never shared") {
  if (!available("cmake") || !available("make")) return;
  const TestRepo repo(Files{
      {"CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(a C)\nadd_executable(a a.c)\n"},
      {"a.c", "int main(void) { return 41 + 1 - 42; }\n"},
      {".gitignore", "build\n"},
      {"fixwright.toml",
       "share = ['build']\nsetup = 'cmake -B build'\n" + check("cmake --build build && build/a", "files = ['*.c']")}});
  repo.sh("cmake -B build");
  require_that_the_check_sees_fixes(repo, "a.c");
  CHECK_CONTAINS(repo.fixwright({"doctor"}).err, "build is not shared");
  CHECK_FALSE(exists(repo.root + "/build/a"));
}

TEST_CASE("doctor: it names checks that ignore the checkout, failing checks and missing fixers") {
  const TestRepo repo(Files{{"a.sh", "true\n"}});
  repo.write("fixwright.toml", check("sh a.sh", "", "sound") + check("sh $SIDE/work/a.sh", "", "blind") +
                                   check("false", "", "red") + check("./none", "optional = true", "absent") +
                                   "[[fixer]]\nname = 'lost'\ncommand = 'A=1 ./none'\n"
                                   "[[fixer]]\nname = 'found'\ncommand = 'touch $SIDE/ran'\n");
  const auto output = repo.json({"doctor"}, 1);
  Codes verdicts;
  for (const auto each : output["diagnoses"].items()) verdicts[each["subject"].text()] = each["verdict"].text();
  CHECK(verdicts == Codes{{"git", "ok"},
                          {"commits", "ok"},
                          {"reports", "note"},
                          {"check sound", "ok"},
                          {"check blind", "problem"},
                          {"check red", "problem"},
                          {"check absent", "note"},
                          {"fixer lost", "problem"},
                          {"fixer found", "ok"}});
  CHECK(repo.read("a.sh") == "true\n");
  CHECK_FALSE(exists(repo.side + "/ran"));
}

TEST_CASE("checks: a baseline run first repeats the earlier checks, whose build it may use") {
  const std::string config = R"(
[[check]]
name = "build"
command = "cat *.c > built"
mode = "batch"
[[check]]
name = "test"
command = "! grep BAD built"
mode = "batch"
)";
  const TestRepo repo(Files{{"a.c", "old\n"}, {"b.c", "old\n"}, {".gitignore", "built\n"}, {"fixwright.toml", config}});
  const auto run = repo.fix(
      {repo.report(findings({finding("A-1", "a.c", "old", "BAD"), finding("B-1", "b.c", "old", "new")})), "--all"}, 1);
  CHECK(run.fixed == Strings{"B-1"});
  CHECK_FALSE(contains(run.entries.at("A-1").json(), "also fails without"));
}

TEST_CASE("checks: files that setup creates are kept, whatever their names") {
  const TestRepo repo(Files{{"a.c", "old\n"}, {"b.c", "old\n"}, {"fixwright.toml", "setup = \"touch 'gen[1].h'\"\n"}});
  const auto report = repo.report(findings({finding("A-1", "a.c", "old", "new"), finding("B-1", "b.c", "old", "new")}));
  CHECK(repo.fix({report, "--all", "--check", "test -e 'gen[1].h'"}).fixed.size() == 2);
}

TEST_CASE("a finding with a duplicate fix still waits for its own dependency") {
  const TestRepo repo(Files{{"a.c", "old\n"}, {"b.c", "old\n"}});
  const auto report = repo.report(findings({finding("A-1", "a.c", "old", "new"), finding("B-1", "b.c", "old", "BAD"),
                                            finding("C-1", "a.c", "old", "new", R"("fix_dependencies": ["B-1"])")}));
  const auto run = repo.fix({report, "--all", "--check", "! grep BAD b.c"}, 1);
  CHECK(run.fixed == Strings{"A-1"});
  CHECK(run.skipped == Codes{{"C-1", "dependency-failed"}});
}

}  // namespace
}  // namespace fixwright::test
