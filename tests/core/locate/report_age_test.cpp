// Most of these reports come through a pipe, so only their positions can show which text they saw.
#include <fmt/core.h>

#include "core/base/clock.hpp"
#include "core/text/text.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(9);

/// Returns a SARIF result whose message quotes `name`, with a fix that replaces its range.
std::string result_quoting(const std::string& name, const std::string& uri, int line, int from, int to,
                           const std::string& replacement) {
  const auto region = fmt::format(R"({{"startLine":{},"startColumn":{},"endColumn":{}}})", line, from, to);
  return fmt::format(
      R"({{"ruleId":"R","message":{{"text":"`{0}` is unused"}},"locations":[{{"physicalLocation":{{"artifactLocation":{{"uri":"{1}"}},"region":{2}}}}}],)"
      R"("fixes":[{{"artifactChanges":[{{"artifactLocation":{{"uri":"{1}"}},"replacements":[{{"deletedRegion":{2},"insertedContent":{{"text":"{3}"}}}}]}}]}}]}})",
      name, uri, region, replacement);
}

Exit fix_from_pipe(const TestRepo& repo, const std::string& report, const std::string& flags = {}) {
  repo.report(report);
  return repo.try_sh("cat $SIDE/report.json | $FIXWRIGHT fix - --all --allow unknown " + flags);
}

}  // namespace

TEST_CASE("a file that lacks one reported position is refused for all its findings") {
  TestRepo repo({{"a.c", text}});
  const auto exit =
      fix_from_pipe(repo, sarif({result("A", "a.c", 2, 1, 5, "two"), result("B", "a.c", 3, 40, 45, "far")}));
  CHECK(exit.status == 1);
  CHECK_CONTAINS(exit.out, "--base");
  CHECK(repo.untouched());

  SECTION("unless the user names it as the base, and no version has that position") {
    fix_from_pipe(repo, sarif({result("A", "a.c", 2, 1, 5, "two"), result("B", "a.c", 3, 40, 45, "far")}),
                  "--base worktree");
    CHECK(repo.head("a.c") == with(text, "line 2;", "two 2;"));
  }
}

TEST_CASE("a commit that fits one file better counts as the baseline of the whole report") {
  TestRepo repo({{"a.c", "use os;\nuse re;\n"}, {"b.c", text}, {"c.c", text}});
  const auto scanned = repo.base;
  const auto report = sarif({result_quoting("os", "a.c", 1, 5, 7, "xx"), result("B", "b.c", 2, 1, 5, "two"),
                             result("C", "c.c", 2, 1, 5, "two")});
  const std::string how = GENERATE("committed", "uncommitted", "amended");
  CAPTURE(how);
  repo.write("a.c", "use io;\nuse os;\nuse re;\n");
  repo.write("b.c", "mine 0;\n" + text);
  if (how == "committed") repo.commit("feat: add lines");
  if (how == "amended") repo.sh("git commit -qa --amend -m other");

  const auto exit = fix_from_pipe(repo, report);
  CHECK_CONTAINS(exit.out, "fits commit " + scanned.substr(0, 12));
  CHECK(repo.read("a.c") == "use io;\nuse os;\nuse re;\n");
  CHECK(repo.read("b.c") == "mine 0;\n" + text);
  CHECK(repo.head("c.c") == with(text, "line 2;", "two 2;"));

  CHECK(fix_from_pipe(repo, report, "--base " + scanned).status == 0);
  CHECK(repo.read("a.c") == "use io;\nuse xx;\nuse re;\n");
  CHECK(repo.read("b.c") == "mine 0;\n" + with(text, "line 2;", "two 2;"));
}

TEST_CASE("an up-to-date report is applied although its range splits a word") {
  TestRepo repo(Files{{"a.c", "elif x;\n"}});
  repo.write("a.c", "elif y;\nelif x;\n");
  repo.commit("feat: add a line");
  CHECK(fix_from_pipe(repo, sarif({result_quoting("else", "a.c", 1, 1, 3, "")})).status == 0);
  CHECK(repo.head("a.c") == "if y;\nelif x;\n");
}

TEST_CASE("a base that the report contradicts is refused if another version fits") {
  TestRepo repo({{"a.c", text}});
  repo.write("a.c", "a line that is much longer;\n" + text);
  repo.commit("feat: add a line");
  const auto report = sarif({result("A", "a.c", 1, 16, 20, "far"), result("B", "a.c", 5, 1, 5, "four")});
  CHECK(fix_from_pipe(repo, report, "--base HEAD~").status == 1);
  CHECK(repo.untouched());
  CHECK(fix_from_pipe(repo, report, "--base HEAD").status == 0);
  CHECK_CONTAINS(repo.head("a.c"), "four 4;");
}

TEST_CASE("a line number chooses among equal texts only if the baseline is certain") {
  TestRepo repo(Files{{"a.c", "return;\nreturn;\n"}});
  const auto report = repo.report(
      findings({prose_finding("A", "a.c", R"("options":[{"edits":[{"old":"return","new":"exit","line":1}]}])")}));
  set_modified(report, now_ns() - 5'000'000'000);
  repo.write("a.c", "return; // new\nreturn;\nreturn;\n");
  repo.commit("feat: add one");
  CHECK_CONTAINS(repo.fix({report, "--all"}, 1).entries.at("A")["error"].text(), "--base");
  CHECK(repo.untouched());
}

TEST_CASE("a file name alone does not match a file in another directory") {
  const TestRepo repo{{{"src/util.c", ""}, {"src/main.c", ""}, {"setup.py", ""}, {"tests/other.c", ""}}};
  const auto first_resolved = [&](const Strings& paths) {
    Strings items;
    for (const auto& path : paths) items.push_back(prose_finding(fmt::format("A-{}", items.size()), path));
    return repo.listed({repo.report(findings(items))}, "file").at("A-0");
  };
  CHECK(first_resolved({"/ci/app/vendor/util.c"}).empty());
  CHECK(first_resolved({"tests/setup.py"}).empty());
  CHECK(first_resolved({"build/setup.py"}).empty());
  CHECK(first_resolved({"app/setup.py", "app/src/main.c"}) == "setup.py");
  CHECK(first_resolved({"/ci/app/setup.py"}) == "setup.py");
  CHECK(first_resolved({"/ci/app/setup.py", "/ci/app/src/main.c"}) == "setup.py");
  CHECK(first_resolved({"/ci/lib/setup.py", "/ci/app/src/main.c"}).empty());
}

TEST_CASE("reverting a fix by hand reopens its finding, whatever the commit message") {
  TestRepo repo({{"a.c", text}});
  const auto report =
      repo.report(findings({finding("A", "a.c", "line 2;", "two;"), finding("B", "a.c", "line 8;", "eight;")}));
  repo.fix({report, "--all"});
  repo.write("a.c", "new;\n" + with(text, "line 8;", "eight;"));
  repo.commit("chore: not now");
  CHECK(repo.listed({report}) == Codes{{"A", "open"}, {"B", "fixed"}});
  repo.write("a.c", "new;\n" + with(text, "line 8;", "rewritten since;"));
  repo.commit("feat: go on");
  CHECK(repo.listed({report}).at("B") == "fixed");
}

TEST_CASE("old snapshots are deleted, along with the texts that nothing else needs") {
  TestRepo repo({{"a.c", text}});
  const auto state = repo.root + "/.git/fixwright";
  const auto list_with_draft = [&](const std::string& draft, const std::string& rule) {
    repo.write("a.c", text + draft);
    auto report = repo.report(sarif({result(rule, "a.c", 2, 1, 5, "two")}), rule + ".json");
    repo.listed({report});
    return report;
  };
  list_with_draft("first;\n", "A");
  const auto fixed = list_with_draft("second;\n", "B");
  repo.fix({fixed, "--all", "--allow", "unknown"});
  REQUIRE(list_directory(state + "/texts").size() == 2);
  repo.sh(
      "cd .git/fixwright && touch -d '3 days ago' format texts/* snapshots/* && for n in $(seq 500); do echo '[]' > "
      "snapshots/$n.json; done");

  repo.fixwright({"undo"});
  CHECK(list_directory(state + "/snapshots").size() == 500);
  CHECK_FALSE(exists(state + "/texts/" + Text(text + "first;\n").id()));
  CHECK(repo.read("a.c") == text + "second;\n");
}

}  // namespace fixwright::test
