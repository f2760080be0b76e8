#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Returns a fixer that runs `edit` and then replies with `json`.
std::string replying(const std::string& json, const std::string& edit = "true") {
  return fmt::format("{}; printf %s '{}' > \"$FIXWRIGHT_REPLY\"", edit, json);
}

Run fix_file_a(const TestRepo& repo, const std::string& fixer, int status = 0) {
  return repo.fix({repo.report(findings({prose_finding("A", "a")})), "--all", "--fixer", fixer}, status);
}

TEST_CASE("replies: a summary is the subject, in the repository's style and without directives") {
  const auto [history, summary, subject] = GENERATE(table<std::string, std::string, std::string>(
      {{"", "Close the file.", "fix(A): close the file"},
       {"", "fix(io)!: SQL stays upper case", "fix(A): SQL stays upper case"},
       {"", R"(fixes #1 [skip ci]\n\u001b[31mnow)", "fix(A): fixes ref #1 (skip ci) \uFFFD[31mnow"},
       {"[io] Read more", "close the file", "[A] Close the file"}}));
  TestRepo repo(Files{{"a", "old\n"}});
  if (!history.empty()) repo.sh(fmt::format("for n in 1 2 3 4; do git commit -q --allow-empty -m '{}'; done", history));
  auto run = fix_file_a(repo, replying(R"({"false_positive": false, "summary": ")" + summary + "\"}", "echo new > a"));
  CHECK(repo.sh("git log -1 --format=%s") == subject + '\n');
  CHECK(run.entries["A"]["files_changed"].texts() == Strings{"a"});
}

TEST_CASE("replies: the body says what changed, and the log keeps the output") {
  const TestRepo repo(Files{{"a", "old\n"}});
  const std::string summary = "Replace the old word by two new ones, so that nobody has to read it ever again";
  auto run = fix_file_a(repo, replying(R"({"summary": ")" + summary + "\"}", "seq 2 > a; expr 6 '*' 7 >&2"));
  const auto body = replace_all(repo.sh("git log -1 --format=%b"), "\n", " ");
  CHECK_CONTAINS(body, "A fixer changed a (+2 -1).");
  CHECK_CONTAINS(body, summary);
  CHECK_FALSE(contains(body, "option"));
  CHECK(read_file(run.entries["A"]["log"].text()).value_or("").ends_with("\n42\n"));
}

TEST_CASE("replies: a bad reply is named, and does not cost a good change") {
  const auto [write, problem] = GENERATE(table<std::string, std::string>(
      {{replying("Done!"), "is not valid JSON"},
       {replying("[]"), "is not a JSON object"},
       {replying(R"({"title": "x"})"), "has neither"},
       {replying(R"({"summary": 1})"), "not a string"},
       {replying(R"({"false_positive": true})"), "gives no reason"},
       {replying(R"({"false_positive": {"Z": "no"}})"), "`Z`, which is not a finding of this call"},
       {"seq 100000 > $FIXWRIGHT_REPLY", "is larger than 256 KiB"},
       {"mkfifo $FIXWRIGHT_REPLY", "is not a regular file"}}));
  const TestRepo repo(Files{{"a", "old\n"}});
  auto idle = fix_file_a(repo, write, 1);
  CHECK(idle.failed == Codes{{"A", "fixer-failed"}});
  CHECK_CONTAINS(idle.entries["A"]["error"].text(), problem);
  auto busy = fix_file_a(repo, "echo new > a; " + write);
  CHECK_CONTAINS(join(busy.entries["A"]["warnings"].texts(), "\n"), problem);
  CHECK(repo.sh("git ls-files") == "a\n");
}

TEST_CASE("replies: a dispute holds only from a fixer that succeeds and changes nothing") {
  const TestRepo repo(Files{{"a", "old\n"}, {"b", "old\n"}});
  const std::string dispute = R"({"false_positive": "It is meant so."})";
  auto changed = fix_file_a(repo, replying(dispute, "echo new > a"), 1);
  CHECK(changed.failed == Codes{{"A", "fixer-failed"}});
  CHECK_CONTAINS(changed.entries["A"]["error"].text(), "It is meant so");
  CHECK(fix_file_a(repo, replying(dispute) + "; exit 1", 1).failed == Codes{{"A", "fixer-failed"}});
  // The reply of the call before must not answer this one.
  CHECK(fix_file_a(repo, "true", 1).failed == Codes{{"A", "fixer-failed"}});

  const auto report =
      repo.report(findings({prose_finding("A", "a"), prose_finding("B", "b", R"("fix_dependencies": ["A"])")}));
  auto run = repo.fix({report, "--all", "--fixer", replying(dispute)});
  CHECK(run.skipped == Codes{{"A", "disputed"}, {"B", "dependency-failed"}});
  CHECK_CONTAINS(run.entries["A"]["reason"].text(), "It is meant so");
  CHECK(exists(run.entries["A"]["log"].text()));
  CHECK(run["execution_summary"]["fixer_calls"].integer() == 1);
  CHECK(repo.untouched());
}

TEST_CASE("replies: a finding that is disputed in a group is left out of the retry and the commit") {
  const TestRepo repo(Files{{"a", "old\n"}});
  const auto report = repo.report(findings({prose_finding("A", "a"), prose_finding("B", "a")}));
  const auto fixer =
      "echo $FIXWRIGHT_FINDING >> $SIDE/log; echo $FIXWRIGHT_ATTEMPT > a; [ $FIXWRIGHT_ATTEMPT = 2 ] || { " +
      replying(R"({"false_positive": {"A": "wrong"}})") + "; }";
  const auto run = repo.fix({report, "--all", "--fixer", fixer, "--group", "file", "--check", "! grep 1 a"});
  CHECK(run.skipped == Codes{{"A", "disputed"}});
  CHECK(run.fixed == Strings{"B"});
  CHECK(repo.log() == Strings{"A B", "B"});
  CHECK_FALSE(contains(repo.sh("git log -1 --format=%B"), "Finding: A"));
}

TEST_CASE("replies: a disputed finding that the group's change removes is fixed") {
  const TestRepo repo(Files{{"a.txt", "bad one\nfine\nbad two\n"}, {"fixwright.toml", bad_word_source}});
  const auto* fixer =
      R"(sed -i s/bad/good/ a.txt; echo "{\"false_positive\": {\"${FIXWRIGHT_FINDING%% *}\": \"no\"}}" > $FIXWRIGHT_REPLY)";
  const auto run = repo.fix({"--all", "--fixer", fixer, "--group", "file"});
  CHECK(run.fixed.size() == 2);
  CHECK(run.skipped.empty());
}

TEST_CASE("replies: a later round does not ask about a disputed finding again") {
  const TestRepo repo(Files{{"a.txt", "bad\n"}, {"b.txt", "bad\n"}, {"fixwright.toml", bad_word_source}});
  const auto fixer =
      "if [ {files} = a.txt ]; then echo good > a.txt; else " + replying(R"({"false_positive": "no"})") + "; fi";
  const auto run = repo.fix({"--all", "--fixer", fixer, "--until-clean"});
  CHECK(run.fixed.size() == 1);
  REQUIRE(run.skipped.size() == 1);
  CHECK(run.skipped.begin()->second == "disputed");
  CHECK(run["execution_summary"]["fixer_calls"].integer() == 2);
}

}  // namespace
}  // namespace fixwright::test
