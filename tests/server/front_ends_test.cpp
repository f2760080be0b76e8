#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "tests/server/lsp/test_editor.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(9);
const std::string review_run = ".workflow/.team/RV-shop-2026-03-02";

std::string line_five_finding(const std::string& id, const std::string& file, const std::string& more = {}) {
  return finding(id, file, "line 5;", "five;", more);
}

Files reviewed(const Strings& items, const std::string& config) {
  return {
      {"a.c", text},
      {"b.c", text},
      {"c.c", text},
      {"fixwright.toml", config},
      {".gitignore", ".workflow/\n"},
      {review_run + "/review/review-report.json", R"({"review_id":"REV-001","findings":[)" + join(items, ",") + "]}"}};
}

/// Fixes git's dates, so that equal commits get equal hashes. `TestRepo` restores the environment.
void fix_commit_dates(TestRepo& repo) {
  for (const auto* name : {"GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"}) ::setenv(name, "1700000000 +0000", 1);
  repo.base = trim(repo.sh("git commit -q --amend --reset-author --no-edit && git rev-parse HEAD"));
}

/// Returns the hand-off files without the fields that depend on the time.
Json hand_off_files(const TestRepo& repo) {
  Json files;
  for (const std::string name : {"fix-plan.json", "execution-results.json", "fix-summary.json"}) {
    files[name] = Json::parse(repo.read(join_path(review_run + "/fix", name)));
    for (const auto* key : {"plan_id", "fix_id", "fix_date"}) files[name].erase(key);
  }
  return files;
}

/// Returns a script that reports each line of a.c that starts with "bad". An `&` in `title` becomes the line number.
std::string linter(const std::string& title = "It is bad") {
  const auto item =
      fmt::format(R"({{"ruleId":"R1","message":{{"text":"{}"}},"locations":[{{"physicalLocation":{{"artifactLocation":)"
                  R"({{"uri":"a.c"}},"region":{{"startLine":&,"startColumn":1,"endColumn":4}}}}}}]}})",
                  title);
  return fmt::format("printf '{}' \"$(sed -n /^bad/= a.c | sed 's/.*/{}/' | paste -s -d , -)\"\n", sarif({"%s"}), item);
}

Files linted(const std::string& code, const std::string& script = linter()) {
  return {
      {"a.c", code}, {"lint.sh", script}, {"fixwright.toml", "[[source]]\nname = 'lint'\ncommand = 'sh lint.sh'\n"}};
}

/// Scans, and returns the findings' ids in order of line.
Strings scanned_ids(const TestRepo& repo) {
  const auto output = repo.json({"list", "--scan"});
  Strings ids;
  for (const auto each : output["findings"].items()) ids.push_back(each["id"].text());
  return ids;
}

}  // namespace

TEST_CASE("one request gives the same commits and hand-off files through both front ends") {
  const std::string strategy = GENERATE("per-fix", "per-file");
  const auto files =
      reviewed({line_five_finding("A-1", "a.c", R"("fix_dependencies":["B-1"])"), line_five_finding("B-1", "b.c"),
                finding("A-2", "a.c", "line 7;", "seven;"), finding("C-1", "c.c", "line 5;", "broken;")},
               fmt::format("[commit]\nstrategy = '{}'\n[[check]]\nname = 'tests'\n"
                           "command = '! grep -q broken c.c'\n",
                           strategy));
  const auto through = [&](const std::function<Run(const TestRepo&)>& front_end) {
    TestRepo repo(files);
    fix_commit_dates(repo);
    const auto run = front_end(repo);
    CHECK(run.fixed == Strings{"A-1", "A-2", "B-1"});
    CHECK(run.failed == Codes{{"C-1", "check-failed"}});
    return std::pair(repo.commits(), hand_off_files(repo).dump(1));
  };
  const auto from_command_line = through([](const TestRepo& repo) { return repo.fix({"--auto"}, 1); });
  const auto from_editor = through([](const TestRepo& repo) { return TestEditor(repo).run("applyPolicy"); });
  CHECK_FALSE(from_command_line.first.empty());
  CHECK(from_editor.first == from_command_line.first);
  CHECK(from_editor.second == from_command_line.second);
}

TEST_CASE("an editor follows the policy's commit_strategy") {
  const auto [strategy, commits] =
      GENERATE(table<std::string, std::size_t>({{"per-fix", 3}, {"per-file", 2}, {"per-rule", 1}}));
  const std::string rule = R"("rule":"R")";
  const TestRepo repo(
      reviewed({line_five_finding("A-1", "a.c", rule), finding("A-2", "a.c", "line 7;", "seven;", rule),
                line_five_finding("B-1", "b.c", rule)},
               fmt::format("[policy]\ncommit_strategy = '{}'\nconstraints.require_tests = false\n", strategy)));
  CHECK(TestEditor(repo).run("applyPolicy").fixed == Strings{"A-1", "A-2", "B-1"});
  CHECK(repo.commits().size() == commits);
}

TEST_CASE("no message to an editor names a command-line flag") {
  const TestRepo repo(
      reviewed({line_five_finding("A-1", "a.c"), prose_finding("B-1", "b.c"), line_five_finding("C-1", "elsewhere/d.c"),
                finding("D-1", "c.c", "no such text", "new"), line_five_finding("E-1", "c.c", R"("severity":"info")")},
               ""));
  CHECK_CONTAINS(repo.fixwright({"fix", "--select", "C-1=A", "--format", "json"}, 1).out, "--map-path");

  TestEditor editor(repo);
  editor.wait_for_diagnostics("a.c", 1);
  auto messages = editor.execute("applyPolicy").dump();
  for (const auto* id : {"B-1", "C-1", "D-1"}) {
    const Json argument{{"id", id}, {"option", "A"}};
    messages += editor
                    .reply(editor.send_request("workspace/executeCommand", {{"command", "fixwright.apply"},
                                                                            {"arguments", Json::array({argument})}}))
                    .dump();
  }
  for (const auto& message : editor.received) messages += message.dump();
  CHECK_CONTAINS(messages, "`map_path`");
  CHECK_CONTAINS(messages, "[[check]]");
  CAPTURE(messages);
  for (const auto* flag : {" --", "`--", "(--"}) CHECK_FALSE(contains(messages, flag));
}

TEST_CASE("a dismissal holds when the line number in its message changes") {
  const TestRepo repo(linted("bad one;\n" + text + "bad two;\n", linter("It is bad from line &")));
  repo.fixwright({"dismiss", scanned_ids(repo).at(0)});
  repo.write("a.c", "new;\n" + repo.read("a.c"));
  repo.fixwright({"list", "--scan"});
  const auto output = repo.json({"list"});
  Codes statuses;
  for (const auto each : output["findings"].items()) statuses[each["title"].text()] = each["status"].text();
  CHECK(statuses == Codes{{"It is bad from line 2", "dismissed"}, {"It is bad from line 12", "open"}});
}

TEST_CASE("a comparing check notices a new finding that replaces a fixed one") {
  const TestRepo repo(Files{{"a.c", "bad one;\n" + text + "bad two;\n"},
                            {"lint.sh", linter("It is bad from line &")},
                            {"fixwright.toml", "[[check]]\nname = 'lint'\ncommand = 'sh lint.sh'\ncompare = true\n"}});
  const auto trade = prose_finding("A-1", "a.c",
                                   R"("options":[{"label":"Trade it","edits":[{"old":"bad one;","new":"good one;"},)"
                                   R"({"old":"line 5;","new":"bad five;"}]}])");
  const auto run =
      repo.fix({repo.report(findings({trade, finding("A-2", "a.c", "line 8;", "eight;\nand more;")})), "--all"}, 1);
  CHECK(run.failed == Codes{{"A-1", "check-failed"}});
  CHECK_CONTAINS(run.entries.at("A-1").json(), "1 new finding");
  CHECK(run.fixed == Strings{"A-2"});
}

TEST_CASE("a finding keeps its id through later scans and a new one at its old position gets another") {
  const TestRepo repo(linted("bad one;\n" + text));
  const auto first = scanned_ids(repo);
  REQUIRE(first.size() == 1);
  for (const auto* line : {"new;\n", "newer;\n"}) {
    repo.write("a.c", line + repo.read("a.c"));
    CHECK(scanned_ids(repo) == first);
  }

  repo.write("a.c", "bad other;\n" + repo.read("a.c"));
  const auto both = scanned_ids(repo);
  REQUIRE(both.size() == 2);
  CHECK(both[0] != first[0]);
  CHECK(both[1] == first[0]);
  CHECK(scanned_ids(repo) == both);
}

TEST_CASE("the snapshots of a replaced scan are removed") {
  const TestRepo repo(linted("bad one;\n" + text));
  const auto snapshots = [&] { return list_directory(repo.root + "/.git/fixwright/snapshots"); };
  repo.listed({repo.report(sarif({result("R2", "a.c", 2, 1, 5, "new")}))});
  const auto of_report = snapshots();
  REQUIRE(of_report.size() == 1);
  for (int scan = 0; scan < 3; ++scan) {
    repo.write("a.c", "new;\n" + repo.read("a.c"));
    scanned_ids(repo);
    CHECK(snapshots().size() == 2);
  }
  CHECK(std::ranges::count(snapshots(), of_report[0]) == 1);
}

TEST_CASE("state of format 1 is migrated to 3, and its scan no longer depends on a file's time") {
  const TestRepo repo(Files{{"a.c", ""}});
  repo.sh(fmt::format(
      "git fast-import --quiet --force < '{0}/history.fast-import' && git reset -q --hard && cp -r '{0}/state' "
      ".git/fixwright && cp -r '{0}/work/.' . && touch -d @1798518774.472528501 .git/fixwright/scans/*",
      FIXWRIGHT_SOURCE_DIR "/tests/released/format-1-scan"));
  REQUIRE(repo.read(".git/fixwright/format") == "1\n");
  const auto listed = repo.listed({});
  CHECK(listed.at("fixed-e7d5468") == "fixed");
  CHECK(repo.read(".git/fixwright/format") == "3\n");
  CHECK(list_directory(repo.root + "/.git/fixwright/scans") == Strings{"c53448009a43e5ea.scan"});
  repo.sh("touch .git/fixwright/scans/*");
  CHECK(repo.listed({}) == listed);
}

}  // namespace fixwright::test
