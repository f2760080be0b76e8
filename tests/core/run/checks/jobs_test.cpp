#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

Files old_files(int count, const std::string& config = {}) {
  Files files{{"fixwright.toml", config}};
  for (int i = 0; i < count; ++i) files[fmt::format("f{}.c", i)] = "old\n";
  return files;
}

/// Returns a report in which the fix for the nth file writes the nth word.
std::string report_writing(const TestRepo& repo, const Strings& words) {
  Strings items;
  for (const auto& word : words)
    items.push_back(finding(fmt::format("F-{:02}", items.size()), fmt::format("f{}.c", items.size()), "old", word));
  return repo.report(findings(items));
}

/// Returns a command that waits until `count` copies of it have started.
std::string barrier_command(const std::string& name, int count) {
  return fmt::format("pwd >> $SIDE/{0}; until [ $(wc -l < $SIDE/{0}) -ge {1} ]; do sleep 0.01; done", name, count);
}

TEST_CASE("jobs: checks overlap for fix and undo, while formatters and hooks run once for each commit") {
  const TestRepo repo(old_files(
      3, fmt::format("jobs = 3\n[[check]]\nname = 'meet'\ntimeout = 20\ncommand = '{}'\n[[formatter]]\nname = 'up'\n"
                     "command = 'echo >> $SIDE/formats; sed -i s/new/NEW/ {{files}}'\n",
                     barrier_command("log", 3))));
  repo.hook("pre-commit", "git diff --cached --name-only >> $SIDE/hooks");
  CHECK(repo.fix({report_writing(repo, Strings(3, "new")), "--all"}).fixed.size() == 3);
  CHECK(repo.head("f2.c") == "NEW\n");
  CHECK(repo.log("hooks") == Strings{"f0.c", "f1.c", "f2.c"});
  CHECK(repo.sh("wc -l < $SIDE/formats; wc -l < $SIDE/log; sort -u $SIDE/log | wc -l; rm $SIDE/log") == "3\n3\n3\n");
  repo.fixwright({"undo"});
  CHECK(repo.log().size() == 3);
  CHECK(repo.sh("git diff " + repo.base).empty());
}

TEST_CASE("jobs: a failure cancels the checks of later fixes, even while an earlier one runs") {
  const TestRepo repo(old_files(3));
  const auto check = repo.script("check", R"sh(
case "$(cat f0.c f1.c f2.c | tr -d '\n')" in
  aoldold) until [ -s $SIDE/log ] && ! kill -0 $(cat $SIDE/log); do sleep 0.01; done ;;
  aBADold) until [ -s $SIDE/log ]; do sleep 0.01; done; exit 1 ;;
  aBADc) echo $$ > $SIDE/log; exec sleep 600 ;;
esac)sh");
  const auto run =
      repo.fix({report_writing(repo, {"a", "BAD", "c"}), "--all", "--jobs", "3", "--check", "timeout 20 " + check}, 1);
  CHECK(run.fixed == Strings{"F-00", "F-02"});
  CHECK(run.failed == Codes{{"F-01", "check-failed"}});
}

TEST_CASE("jobs: Ctrl-C ends every check and keeps what is finished") {
  const TestRepo repo(old_files(3));
  const auto run =
      repo.fix({report_writing(repo, Strings(3, "new")), "--all", "--jobs", "2", "--check",
                R"([ {files} = f0.c ] && exit; sleep 600 & echo $! >> $SIDE/log; if [ {files} = f2.c ]; then
until [ $(wc -l < $SIDE/log) = 2 ] && grep -q new $SIDE/work/f0.c; do sleep 0.01; done
kill -INT $(cut -d' ' -f4 /proc/$PPID/stat); fi; wait)"},
               130);
  CHECK(run.fixed == Strings{"F-00"});
  CHECK(run.failed == Codes{{"F-01", "cancelled"}, {"F-02", "cancelled"}});
  CHECK(repo.status().empty());
  for (const auto& id : repo.log())
    wait_for("a check to end", [&] { return contains(read_file("/proc/" + id + "/stat").value_or(") Z "), ") Z "); });
}

TEST_CASE("jobs: proof scans overlap, and only a failed proof costs another call") {
  const TestRepo repo(old_files(3, fmt::format(R"([[source]]
name = "lint"
timeout = 20
command = 'grep -q new *.c && {{ {}; }}; grep -Hn old *.c | sed "s/:old.*/:1: warning: is old [R]/"'
)",
                                               barrier_command("log", 3))));
  const auto run = repo.fix({"--all", "--jobs", "3", "--fixer", R"(echo {files} >> $SIDE/calls
if [ {files}$FIXWRIGHT_ATTEMPT = f1.c1 ]; then echo new >> {files}; else echo new > {files}; fi)"});
  REQUIRE(run.fixed.size() == 3);
  for (const auto& id : run.fixed) CHECK(run.entries.at(id)["proof"].text() == "rescan");
  CHECK(repo.sh("sort $SIDE/calls") == "f0.c\nf1.c\nf1.c\nf2.c\n");
}

TEST_CASE("jobs: a count that makes no sense is refused") {
  const TestRepo repo(old_files(1));
  for (const auto* count : {"0", "-1", "many", "100000"})
    CHECK_CONTAINS(repo.fixwright({"undo", "--jobs", count}, 2).err, "--jobs takes a whole number from 1 to 256");
  repo.write("fixwright.toml", "jobs = 0\n");
  CHECK_CONTAINS(repo.fixwright({"list"}, 2).err, "must be a whole number from 1 to 256, not 0");
}

TEST_CASE("bisection: a file name in a check's output saves runs, and a wrongly named fix still lands") {
  struct Case {
    std::string named;
    std::size_t max_runs;
  };
  // The fix in f20.c comes after a bad fix, so the stack up to it does fail.
  const auto [named, max_runs] = GENERATE(Case{"$f", 6}, Case{"f20.c", 20});
  const TestRepo repo(old_files(32));
  Strings words(32, "new");
  words[9] = words[26] = "BAD";
  const auto run =
      repo.fix({report_writing(repo, words), "--all", "--check-mode", "batch", "--check",
                "pwd >> $SIDE/log; for f in $(grep -l BAD *.c); do echo " + named + ":1: bad; exit 1; done"},
               1);
  CHECK(run.failed == Codes{{"F-09", "check-failed"}, {"F-26", "check-failed"}});
  CHECK(run.fixed.size() == 30);
  CHECK(repo.log().size() <= max_runs);
}

TEST_CASE("a batch of fixes in one file is bisected beside the user's lines, and published one by one") {
  const TestRepo repo(Files{{"a.c", numbered(20)}});
  repo.hook("post-commit", "grep -c new a.c >> $SIDE/log");
  repo.write("a.c", numbered(20) + "mine\n");
  Strings items;
  auto fixed = numbered(20);
  for (int line = 1; line < 16; line += 2) {
    const auto old = fmt::format("line {};", line);
    items.push_back(finding(fmt::format("F-{:02}", line), "a.c", old, line == 9 ? "BAD" : "new"));
    if (line != 9) fixed = with(fixed, old, "new");
  }
  const auto run =
      repo.fix({repo.report(findings(items)), "--all", "--check-mode", "batch", "--check", "! grep BAD a.c"}, 1);
  CHECK(run.failed == Codes{{"F-09", "check-failed"}});
  CHECK(repo.log() == Strings{"1", "2", "3", "4", "5", "6", "7"});
  CHECK(repo.head("a.c") == fixed);
  CHECK(repo.read("a.c") == fixed + "mine\n");
}

TEST_CASE("a preview leaves out large diffs once they have filled 4 MiB") {
  const std::string filler(1U << 20U, 'x');
  const TestRepo repo(Files{{"a.js", "first\none " + filler + " two three four\n"}});
  Strings items;
  for (const std::string word : {"one", "two", "three", "four"})
    items.push_back(finding(fmt::format("F-{}", items.size()), "a.js", word, "new"));
  const auto text = repo.fixwright({"fix", repo.report(findings(items)), "--all", "--dry-run"}).out;
  CHECK(contains(text, "+new " + filler + " two three four\n"));
  CHECK(contains(text, "its diff is not shown"));
  CHECK(text.size() < 5 * filler.size());
}

}  // namespace
}  // namespace fixwright::test
