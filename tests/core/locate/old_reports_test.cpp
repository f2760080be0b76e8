// These tests use a report after its files have changed, by fixes or by the user.
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

#include "core/base/clock.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(9);

Run fix_all(const TestRepo& repo, const std::string& report, Strings more = {}, int status = 0) {
  more.insert(more.begin(), {report, "--all", "--allow", "unknown"});
  return repo.fix(more, status);
}

Codes ids_by_rule(const TestRepo& repo, const std::string& report) {
  Codes ids;
  for (const auto& [id, rule] : repo.listed({report}, "rule")) ids[rule] = id;
  return ids;
}

std::multiset<std::string> values_of(const Codes& codes) {
  std::multiset<std::string> values;
  for (const auto& entry : codes) values.insert(entry.second);
  return values;
}

}  // namespace

TEST_CASE("any subset of fixes, in any order and across restarts, gives the same bytes") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    // The fixes touch, some insert at the same offset, and the text is repetitive, so a diff alone could not place
    // them.
    const std::string line = "aaaaaaaaaaaa\n";
    Strings results;
    std::string expected;
    for (int column = 1; column <= 12; ++column) {
      const auto add = [&](int length, const std::string& replacement) {
        results.push_back(result(fmt::format("R{}", results.size()), "a.c", 2, column, column + length, replacement));
        expected += replacement;
      };
      for (auto count = random() % 5; count > 2; --count) add(0, fmt::format("<{}>", results.size()));
      const auto choice = random() % 4;
      if (choice < 2) {
        add(1, choice == 0 ? "" : "aa");
      } else {
        expected += 'a';
      }
    }
    TestRepo repo({{"a.c", line + line + line}});
    const auto report = repo.report(sarif(results));
    Strings ids;
    for (const auto& entry : repo.listed({report})) ids.push_back(entry.first);
    std::ranges::shuffle(ids, random);
    for (const auto& id : ids) REQUIRE(repo.fix({report, "--select", id + "=A"}).fixed == Strings{id});
    REQUIRE(repo.head("a.c") == line + expected + '\n' + line);
    std::ranges::shuffle(ids, random);
    for (const auto& id : ids) repo.fixwright({"undo", id});
    REQUIRE(repo.head("a.c") == line + line + line);
  }
}

TEST_CASE("findings follow later commits and uncommitted edits, or go stale with a reason") {
  TestRepo repo({{"a.c", text}});
  const auto report =
      repo.report(sarif({result("KEPT", "a.c", 5, 1, 5, "five"), result("GONE", "a.c", 9, 1, 5, "nine")}));
  const auto ids = ids_by_rule(repo, report);
  const auto moved = "new;\n" + with(text, "line 9;", "rewritten;");
  repo.write("a.c", moved);
  repo.commit("feat: move things");
  repo.write("a.c", "mine;\n" + moved);
  CHECK(repo.listed({report}, "line").at(ids.at("KEPT")) == "7");
  CHECK(repo.listed({report}).at(ids.at("GONE")) == "stale");
  CHECK(fix_all(repo, report, {}, 1).failed == Codes{{ids.at("GONE"), "stale"}});
  CHECK(repo.head("a.c") == with(moved, "line 5;", "five 5;"));
}

TEST_CASE("a report made on uncommitted text lands on HEAD") {
  TestRepo repo({{"a.c", text}});
  repo.write("a.c", "mine;\nmine;\n" + text);
  fix_all(repo, repo.report(sarif({result("R", "a.c", 7, 1, 5, "five")})));
  CHECK(repo.head("a.c") == with(text, "line 5;", "five 5;"));
  CHECK(repo.read("a.c") == "mine;\nmine;\n" + repo.head("a.c"));
}

TEST_CASE("a report older than its file needs a base, which is then remembered") {
  TestRepo repo({{"a.c", text}});
  const auto scanned = repo.base;
  const auto report = repo.report(sarif({result("R", "a.c", 5, 1, 5, "five")}));
  set_modified(report, now_ns() - 5'000'000'000);
  repo.write("a.c", "new;\n" + text);
  repo.commit("feat: add a line");
  CHECK_CONTAINS(fix_all(repo, report, {}, 1).entries.begin()->second["error"].text(), "--base");
  CHECK_CONTAINS(repo.fixwright({"list", report, "--base", "nowhere"}, 2).err, "nowhere");
  repo.listed({report, "--base", scanned});
  fix_all(repo, report);
  CHECK(repo.head("a.c") == "new;\n" + with(text, "line 5;", "five 5;"));
}

TEST_CASE("an inserted line that someone has moved is not inserted again") {
  TestRepo repo({{"a.c", text}});
  const auto report = repo.report(sarif({result("R", "a.c", 1, 1, 1, "import;\n")}));
  fix_all(repo, report);
  repo.write("a.c", text + "import;\n");
  repo.commit("Sort the imports");
  CHECK(fix_all(repo, report).fixed.empty());
}

TEST_CASE("locating many files in parallel gives the same result as one at a time") {
  Files files;
  Strings results;
  for (int i = 0; i < 340; ++i) {
    const auto path = fmt::format("f{}.c", i);
    files[path] = text;
    for (const auto& each : {result("A", path, 2, 1, 1, "first "), result("B", path, 5, 1, 5, "five"),
                             result("C", path, 2, 1, 1, "second ")})
      results.push_back(each);
  }
  const TestRepo repo(files);
  fix_all(repo, repo.report(sarif(results)), {"--commit", "none"});
  for (auto& file : files) file.second = with(with(text, "line 2;", "first second line 2;"), "line 5;", "five 5;");
  CHECK(repo.tree() == files);
}

TEST_CASE("git revert reopens its finding, and no other in the file") {
  const TestRepo repo{{{"a.c", text}}};
  const auto report =
      repo.report(findings({finding("A", "a.c", "line 2;", "two;"), finding("B", "a.c", "line 8;", "eight;")}));
  repo.sh(fix_all(repo, report).entries.at("A")["revert_command"].text() + " --no-edit");
  CHECK(repo.listed({report}) == Codes{{"A", "open"}, {"B", "fixed"}});
}

TEST_CASE("a committed report does not count as new after a checkout") {
  TestRepo repo({{"a.c", text}, {"scan.sarif", sarif({result("R", "a.c", 5, 1, 5, "five")})}});
  repo.write("a.c", "new;\n" + text);
  repo.commit("feat: add a line");
  set_modified(repo.root + "/scan.sarif", now_ns());
  CHECK(values_of(repo.listed({})) == std::multiset<std::string>{"stale"});
}

TEST_CASE("a second --base worktree does not include our own fixes in the baseline") {
  TestRepo repo({{"a.c", text}});
  const auto report =
      repo.report(sarif({result("A", "/ci/a.c", 1, 1, 1, "top;\n"), result("B", "/ci/a.c", 5, 1, 5, "five")}));
  fix_all(repo, report, {"--base", "worktree", "--rule", "A"});
  fix_all(repo, report, {"--base", "worktree"});
  CHECK(repo.head("a.c") == "top;\n" + with(text, "line 5;", "five 5;"));
}

TEST_CASE("a fix is never applied twice") {
  const bool positional = GENERATE(false, true);
  const std::string event = GENERATE("git reset -q --soft HEAD~2 && git commit -qm squashed",
                                     "git rebase -qf --committer-date-is-author-date --signoff HEAD~2",
                                     "rm -r .git/fixwright/ledger.jsonl", "git reset -q HEAD~2");
  CAPTURE(positional, event);
  TestRepo repo({{"a.c", text}});
  const auto report =
      repo.report(positional ? sarif({result("A", "a.c", 2, 1, 1, "added;\n"), result("B", "a.c", 7, 1, 1, "added;\n")})
                             : findings({finding("A", "a.c", "line 2;", "added;\nline 2;"),
                                         finding("B", "a.c", "line 7;", "added;\nline 7;")}));
  fix_all(repo, report);
  const auto once = repo.head("a.c");
  repo.sh(event);
  fix_all(repo, report);
  CHECK(repo.head("a.c") == once);
  CHECK(repo.status().empty());
  CHECK(values_of(repo.listed({report})) == std::multiset<std::string>{"fixed", "fixed"});
}

TEST_CASE("a reset or a revert reopens a finding, and another report's id is another finding") {
  TestRepo repo({{"a.c", text}});
  const auto report = repo.report(findings({finding("A-1", "a.c", "line 2;", "two;")}));
  for (const auto* event : {"git reset -q --hard HEAD~", "git revert --no-edit HEAD"}) {
    CHECK(fix_all(repo, report).fixed == Strings{"A-1"});
    repo.sh(event);
  }
  fix_all(repo, report);
  CHECK(fix_all(repo, repo.report(findings({finding("A-1", "a.c", "line 3;", "three;")}))).fixed == Strings{"A-1"});
}

TEST_CASE("edits without commits are not repeated, and a committing run commits them") {
  TestRepo repo({{"a.c", text}});
  const auto report = repo.report(sarif({result("A", "a.c", 2, 1, 1, "("), result("B", "a.c", 2, 7, 7, ")")}));
  fix_all(repo, report, {"--commit", "none", "--rule", "A"});
  CHECK(values_of(fix_all(repo, report, {"--commit", "none"}).skipped) == std::multiset<std::string>{"already-fixed"});
  CHECK(repo.read("a.c") == with(text, "line 2;", "(line 2);"));
  CHECK(repo.commits().empty());
  repo.fixwright({"undo"});
  CHECK(repo.read("a.c") == with(text, "line 2;", "(line 2;"));
  CHECK(repo.commits().empty());
  fix_all(repo, report);
  CHECK(repo.commits().size() == 2);
  CHECK(repo.head("a.c") == with(text, "line 2;", "(line 2);"));
  CHECK(repo.status().empty());
}

TEST_CASE("undo keeps an edit that a remaining fix shares, and restores files") {
  TestRepo repo({{"a.c", text}, {"old.sh", "old\n"}});
  repo.sh("chmod +x old.sh");
  repo.commit("chore: mode");
  const auto with_import = [](const std::string& id, int line) {
    return prose_finding(
        id, "a.c",
        fmt::format(
            R"("options":[{{"edits":[{{"old":"line 1;","new":"import;\nline 1;"}},{{"old":"line {};","new":"use;"}}]}}])",
            line));
  };
  const auto files = prose_finding(
      "F", "a.c", R"("options":[{"edits":[{"file":"old.sh","delete":true},{"file":"d/new.c","new":"n\n"}]}])");
  const auto report = repo.report(findings({with_import("A", 4), with_import("B", 7), files}));
  fix_all(repo, report);
  repo.fixwright({"undo", "A"});
  CHECK(repo.head("a.c") == "import;\n" + with(text, "line 7;", "use;"));
  CHECK(repo.listed({report}) == Codes{{"A", "open"}, {"B", "fixed"}, {"F", "fixed"}});
  CHECK(Run(repo.json({"undo"})).fixed == Strings{"B", "F"});
  CHECK(repo.sh("git diff " + repo.base).empty());
  CHECK(repo.status().empty());
  CHECK_CONTAINS(repo.fixwright({"undo", "A"}, 2).err, "no fix for A");
}

TEST_CASE("a dismissal moves with its code into a regenerated report") {
  TestRepo repo({{"a.c", text}});
  auto report = repo.report(sarif({result("R", "a.c", 5, 1, 5, "x")}));
  repo.fixwright({"dismiss", repo.listed({report}).begin()->first, "--report", report, "--reason", "meant"});
  repo.write("a.c", "new;\nnew;\n" + text);
  repo.commit("feat: move things");
  report = repo.report(sarif({result("R", "a.c", 5, 1, 5, "x"), result("R", "a.c", 7, 1, 5, "x")}));
  const auto skipped = fix_all(repo, report).skipped;
  CHECK(repo.head("a.c") == "new;\nnew;\n" + with(text, "line 3;", "x 3;"));
  REQUIRE(skipped.size() == 1);
  repo.fixwright({"dismiss", "--undo", skipped.begin()->first, "--report", report});
  CHECK(fix_all(repo, report).fixed.size() == 1);
}

TEST_CASE("each commit strategy groups the same fixes into commits differently") {
  for (const auto& [strategy, commits] : std::map<std::string, std::size_t>{
           {"per-fix", 6}, {"per-phase", 3}, {"per-rule", 3}, {"per-file", 2}, {"none", 0}}) {
    TestRepo repo({{"a.c", text}, {"b.c", text}});
    Strings results;
    for (const auto* file : {"a.c", "b.c"}) {
      for (int line = 1; line <= 3; ++line) results.push_back(result(fmt::format("R{}", line), file, line, 1, 5, "x"));
    }
    CHECK(fix_all(repo, repo.report(sarif(results)), {"--commit", strategy}).fixed.size() == 6);
    CHECK(repo.commits().size() == commits);
    CHECK(repo.read("b.c").starts_with("x 1;\nx 2;\nx 3;\nline 4;"));
    if (commits > 0) CHECK(repo.sh("git log --format='%(trailers:key=Fixwright-Finding)' | grep -c .") == "6\n");
  }
}

TEST_CASE("subjects follow the repository's style, or the config") {
  const Codes styles{{"Add a thing", "Fix A-1: Problem A-1"},
                     {"net: add a thing", "A-1: Problem A-1"},
                     {"[net] Add a thing", "[A-1] Problem A-1"},
                     {"feat(net): add a thing", "fix(A-1): problem A-1"},
                     {"configured", "Resolve Problem A-1 (A-1)"}};
  for (const auto& [usual, expected] : styles) {
    TestRepo repo({{"a.c", text},
                   {"fixwright.toml", usual == "configured" ? "[commit]\nsubject = 'Resolve {title} ({id})'" : ""}});
    for (int i = 0; i < 4; ++i) repo.commit(usual);
    fix_all(repo, repo.report(findings({finding("A-1", "a.c", "line 2;", "two;")})));
    CHECK(trim(repo.sh("git log -1 --format=%s")) == expected);
  }
}

}  // namespace fixwright::test
