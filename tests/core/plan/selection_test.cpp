#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Returns a finding in the file named `id`, with one option for each safety. Each option writes its own letter.
std::string finding_with_options(const std::string& id, const std::string& severity, const Strings& safeties) {
  Strings options;
  for (const auto& safety : safeties) {
    options.push_back(fmt::format(R"({{"label":"Way","safety":"{}","edits":[{{"old":"old","new":"{:c}"}}]}})", safety,
                                  static_cast<char>('A' + options.size())));
  }
  return prose_finding(id, id, fmt::format(R"("severity":"{}","options":[{}])", severity, join(options, ",")));
}

const Files four{{"c", "old"}, {"h", "old"}, {"m", "old"}, {"l", "old"}};

std::string by_severity(const TestRepo& repo) {
  const Strings three{"safe", "safe", "safe"};
  return repo.report(
      findings({finding_with_options("l", "low", three), finding_with_options("m", "medium", three),
                finding_with_options("h", "high", three), finding_with_options("c", "critical", three)}));
}

std::string letters(const TestRepo& repo) {
  return join({repo.head("c"), repo.head("h"), repo.head("m"), repo.head("l")}, " ");
}

TEST_CASE("selection: --all takes safe options, and --allow cannot add manual ones") {
  const TestRepo repo(four);
  const auto report = repo.report(
      findings({finding_with_options("c", "high", {"unsafe", "safe"}), finding_with_options("h", "high", {"unknown"}),
                finding_with_options("m", "high", {"unsafe"}), finding_with_options("l", "high", {"manual"}),
                prose_finding("words", "c"), finding_with_options("none", "info", {"safe"})}));
  auto run = repo.fix({report, "--all"});
  CHECK(run.skipped ==
        Codes{{"h", "safety"}, {"m", "safety"}, {"l", "safety"}, {"words", "no-fix"}, {"none", "policy"}});
  CHECK_CONTAINS(run.entries["m"]["reason"].text(), "--allow unsafe");
  CHECK(letters(repo) == "B old old old");
  repo.fix({report, "--all", "--allow", "unknown,unsafe"});
  CHECK(letters(repo) == "B A A old");
  repo.fixwright({"fix", report, "--all", "--allow", "manual"}, 2);
  repo.fix({report, "--select", "l=a"});
  CHECK(letters(repo) == "B A A A");
}

TEST_CASE("selection: a selections file and --select override a rule") {
  const TestRepo repo(four);
  const auto answers = repo.report(
      "user_selections:\n- {finding_id: c, selected_option: 'C: Way'}\n- {finding_id: h, selected_option: skip}\n",
      "answers.yaml");
  auto run = repo.fix({by_severity(repo), "--selections", answers, "--select", "m=B", "--all"});
  CHECK(letters(repo) == "C old B A");
  CHECK(run.entries["h"]["reason"].text() == "User skipped");
  CHECK(run["execution_summary"]["selected_for_fix"].integer() == 3);
}

TEST_CASE("selection: without a terminal it prints questions and changes nothing") {
  const TestRepo repo(four);
  Strings items{finding_with_options("l", "low", {"safe"}), finding_with_options("m", "medium", {"safe", "unsafe"})};
  for (int i = 0; i < 5; ++i) items.push_back(finding(fmt::format("H{}", i), "h", "old", std::to_string(i)));
  const auto output = repo.json({"fix", repo.report(findings(items))});
  Strings batches;
  for (const auto batch : output["question_batches"].items())
    batches.push_back(fmt::format("{} {}", batch["severity_level"].text(), batch["questions"].items().size()));
  CHECK(batches == Strings{"CRITICAL_HIGH 4", "CRITICAL_HIGH 1", "MEDIUM 1", "LOW 1"});
  const auto options = output["question_batches"].at(0)["questions"].at(0)["options"];
  CHECK(options.at(0)["label"].text() == "A: Fix it [LOW]");
  CHECK(options.at(1)["label"].text() == "Skip");
  CHECK_CONTAINS(output.errors, "--select");
  CHECK(repo.untouched());
}

TEST_CASE("selection: the default policy requires a check and skips low severities") {
  const TestRepo repo(four);
  auto run = repo.fix({by_severity(repo), "--auto"});
  CHECK_CONTAINS(run.entries["c"]["reason"].text(), "require_tests");
  CHECK_CONTAINS(run.errors, "--policy");
  CHECK(repo.untouched());
  run = repo.fix({by_severity(repo), "--auto", "--check", "true"});
  CHECK(letters(repo) == "B A old old");
  CHECK(run.entries["m"]["reason"].text() == "Severity MEDIUM below policy threshold");
}

TEST_CASE("selection: the most specific policy wins, and defaults fill its gaps") {
  const TestRepo repo(four);
  auto report = by_severity(repo);
  const auto policy = [](const std::string& letter) {
    return fmt::format(R"({{"auto_fix":{{"LOW":"{}"}},"constraints":{{"require_tests":false}}}})", letter);
  };
  const auto chosen = [&](Strings flags) {
    flags.insert(flags.end(), {report, "--auto", "--dry-run"});
    auto run = repo.fix(flags);
    return run.entries["c"]["selected_option"].text() + run.entries["l"]["selected_option"].text();
  };
  repo.write(".claude/fix-policy.yaml", "fix_policy: " + policy("minimal"));
  CHECK(chosen({}) == "BA");
  repo.write("fixwright.toml", "[policy]\nauto_fix.LOW = 'balanced'\nconstraints.require_tests = false\n");
  CHECK(chosen({}) == "BB");
  report = repo.report(with(read_file(report).value(), "{", "{\"policy\":" + policy("comprehensive") + ','));
  CHECK(chosen({}) == "BC");
  CHECK(chosen({"--policy", repo.report(policy("skip"), "policy.json")}) == "B");
}

TEST_CASE("selection: the policy's limits hold, and a missing letter falls back to a lower one") {
  const TestRepo repo(four);
  repo.write("fixwright.toml",
             "[policy]\nauto_fix = {CRITICAL = 'comprehensive', LOW = 'minimal', MEDIUM = 'minimal'}\n"
             "constraints = {require_tests = false, max_total_fixes = 3, max_files_per_fix = 1}\n");
  const auto wide =
      prose_finding("h", "h", R"("options":[{"edits":[{"old":"old","new":"A"},{"file":"new","new":"x"}]}])");
  const auto run = repo.fix(
      {repo.report(findings({finding_with_options("l", "low", {"safe"}), finding_with_options("m", "medium", {"safe"}),
                             wide, finding_with_options("c", "critical", {"safe", "safe"})})),
       "--auto"},
      1);
  CHECK(letters(repo) == "B old A old");
  CHECK(run.failed == Codes{{"h", "constraint"}});
  CHECK(run.skipped == Codes{{"l", "policy"}});
}

TEST_CASE("selection: a limit keeps the most severe and the next run goes on") {
  const TestRepo repo(four);
  CHECK(repo.fix({by_severity(repo), "--all", "--limit", "2"}).fixed == Strings{"c", "h"});
  CHECK(repo.fix({repo.side + "/report.json", "--all", "--limit", "1"}).fixed == Strings{"m"});
}

TEST_CASE("selection: filters narrow by severity and rule and path and change") {
  TestRepo repo(Files{{"src/a.py", "x"}, {"src/b.js", "x"}, {"top.py", "x"}});
  repo.write("top.py", "x\n");
  repo.commit("Change the top");
  const auto report =
      repo.report(findings({prose_finding("A", "src/a.py", R"("rule":"E501","severity":"low")"),
                            prose_finding("B", "src/b.js", R"("rule":"semi")"), prose_finding("T", "top.py")}));
  const auto ids = [&](const std::string& flags, const std::string& directory = ".") {
    const auto document =
        Document::parse(repo.sh(fmt::format("cd {} && $FIXWRIGHT list {} --format json {}", directory, report, flags)));
    std::string found;
    for (const auto each : document.value().root()["findings"].items()) found += each["id"].text();
    return found;
  };
  CHECK(ids("--severity critical,HIGH") == "BT");
  CHECK(ids("--rule 'E5*'") == "A");
  CHECK(ids("--path '*.py'") == "AT");
  CHECK(ids("--path src --severity high") == "B");
  CHECK(ids("--path .", "src") == "AB");
  CHECK(ids("--changed-since HEAD~") == "T");
  CHECK_CONTAINS(repo.fixwright({"fix", report, "--all", "--rule", "none"}).err, "filters leave out all 3 findings");
}

TEST_CASE("selection: manual checks and commits the user's changes in the finding's files only") {
  const TestRepo repo(four);
  const auto report = repo.report(findings({prose_finding("M", "m")}));
  CHECK(repo.fix({report, "--select", "M=manual"}).skipped == Codes{{"M", "no-fix"}});
  repo.write("m", "mine");
  repo.write("l", "unrelated");
  CHECK(repo.fix({report, "--select", "M=manual", "--check", "grep -q old m"}, 1).failed ==
        Codes{{"M", "check-failed"}});
  repo.fix({report, "--select", "M=manual", "--check", "grep -q mine m && grep -q old l"});
  CHECK(letters(repo) == "old old mine old");
  CHECK(repo.status() == Strings{" M l"});
}

TEST_CASE("selection: a protected file changes only when a person picks the fix") {
  const TestRepo repo(Files{{"ci/job", "old"}, {"fixwright.toml", "protected = ['ci/**'] # old\n"}});
  const auto report =
      repo.report(findings({finding("CI", "ci/job", "old", "new"), finding("OWN", "fixwright.toml", "old", "new")}));
  CHECK(repo.fix({report, "--all"}, 1).failed == Codes{{"CI", "protected"}, {"OWN", "protected"}});
  CHECK(repo.fix({report, "--select", "CI=A"}).fixed == Strings{"CI"});
}

TEST_CASE("selection: a path that exists from the current directory means only that path") {
  const TestRepo repo(Files{{"m.txt", "bad\n"},
                            {"src/m.txt", "bad\n"},
                            {"api/src/m.txt", "bad\n"},
                            {"web/src/n.txt", "bad\n"},
                            {"fixwright.toml", bad_word_source}});
  CHECK(places(repo, {"--scan", "--path", "m.txt"}) == Strings{"m.txt:1"});
  CHECK(places(repo, {"--path", "src/"}) == Strings{"src/m.txt:1"});
  CHECK(places(repo, {"--path", "n.txt"}) == Strings{"web/src/n.txt:1"});
  const auto files_from_api = [&](const std::string& path) {
    const auto output = Document::parse(repo.sh("cd api && $FIXWRIGHT list --format json --path " + path));
    Strings files;
    for (const auto each : output.value().root()["findings"].items()) files.push_back(each["file"].text());
    return files;
  };
  CHECK(files_from_api("src") == Strings{"api/src/m.txt"});
  CHECK(files_from_api("'src/*.txt'") == Strings{"api/src/m.txt"});
  CHECK(files_from_api("web") == Strings{"web/src/n.txt"});
  CHECK(files_from_api("../src") == Strings{"src/m.txt"});
}

TEST_CASE("selection: a path filter takes the name of an existing file as it is") {
  const TestRepo repo(Files{{"app/[id].txt", "bad\n"},
                            {"app/i.txt", "bad\n"},
                            {"[lang]/docs/a.txt", "bad\n"},
                            {"fixwright.toml", bad_word_source}});
  CHECK(places(repo, {"--scan", "--path", "app/[id].txt"}) == Strings{"app/[id].txt:1"});
  CHECK(places(repo, {"--path", "app/[hi].txt"}) == Strings{"app/i.txt:1"});
  CHECK(places(repo, {"--path", repo.root + "/[lang]"}) == Strings{"[lang]/docs/a.txt:1"});
  CHECK_CONTAINS(repo.sh(R"(cd '[lang]' && "$FIXWRIGHT" list --path 'docs/*.txt')"), "docs/a.txt");
}

}  // namespace
}  // namespace fixwright::test
