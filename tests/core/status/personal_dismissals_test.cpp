#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

/// Returns the status of each finding in a report of our own format, by id.
Codes statuses_in(const TestRepo& repo, const Strings& items) {
  return repo.listed({repo.report(findings(items))});
}

void dismiss_in(const TestRepo& repo, const std::string& report, const std::string& id) {
  repo.fixwright({"dismiss", id, "--report", report});
}

TEST_CASE("a personal dismissal survives an amend and a pruning gc") {
  TestRepo repo(Files{{"a.txt", "one\n"}, {"fixwright.toml", bad_word_source}});
  repo.write("a.txt", "one\nbad\n");
  repo.commit("wip");
  repo.fixwright({"dismiss", repo.listed({"--scan"}).begin()->first});
  const std::string blob(trim(repo.sh("git rev-parse HEAD:a.txt")));

  repo.write("a.txt", "bad too\none\nbad\n");
  repo.sh("git commit -qa --amend -m done && git reflog expire --expire=now --all && git gc -q --prune=now");
  REQUIRE_FALSE(repo.try_sh("git cat-file -e " + blob).ok());
  CHECK(places(repo, {"--scan"}, 0, "dismissed") == Strings{"a.txt:3"});
}

TEST_CASE("a personal dismissal holds while the rest of its line changes, and ends with the code that it marks") {
  const TestRepo repo(Files{{"a.c", "top;\nbad(1);\nbottom;\n"}});
  const auto report_to = [&](int end_column) {
    return repo.report(sarif({fmt::format(
        R"({{"ruleId": "R", "message": {{"text": "Avoid it"}}, "locations": [{{"physicalLocation": {{"artifactLocation":
        {{"uri": "a.c"}}, "region": {{"startLine": 2, "startColumn": 1, "endColumn": {}}}}}}}]}})",
        end_column)}));
  };
  dismiss_in(repo, report_to(4), repo.listed({report_to(4)}).begin()->first);
  const auto status_with = [&](const std::string& line, int end_column) {
    repo.write("a.c", "top;\n" + line + "\nbottom;\n");
    repo.sh("rm -rf .git/fixwright/snapshots");  // Otherwise an equal report would be read against its first text.
    return repo.listed({report_to(end_column)}).begin()->second;
  };
  CHECK(status_with("bad(2);", 4) == "dismissed");
  CHECK(status_with("worse(1);", 6) == "open");
}

TEST_CASE("a personal dismissal follows a report's own id, and does not pass to another id on an equal line") {
  const TestRepo repo(Files{{"a.c", "a\nsame\nb\nc\nsame\nd\n"}});
  const auto on_line = [](const std::string& id, int line) {
    return fmt::format(R"({{"id": "{}", "title": "Say more", "file": "a.c", "line": {}}})", id, line);
  };
  dismiss_in(repo, repo.report(findings({on_line("A", 2)})), "A");
  CHECK(statuses_in(repo, {on_line("A", 4)}) == Codes{{"A", "dismissed"}});
  CHECK(statuses_in(repo, {on_line("B", 2)}) == Codes{{"B", "dismissed"}});
  CHECK(statuses_in(repo, {on_line("B", 5)}) == Codes{{"B", "open"}});
}

TEST_CASE("a personal dismissal of a finding with no file or no line outlasts edits") {
  const TestRepo repo(Files{{"a.c", "one\n"}});
  const std::string location = GENERATE("", R"({"physicalLocation": {"artifactLocation": {"uri": "a.c"}}})");
  const auto report =
      repo.report(sarif({R"({"ruleId": "R", "message": {"text": "Too big"}, "locations": [)" + location + "]}"}));
  const auto id = repo.listed({report}).begin()->first;
  dismiss_in(repo, report, id);
  repo.write("a.c", "other\n");
  repo.sh("rm -rf .git/fixwright/snapshots");
  CHECK(repo.listed({report}) == Codes{{id, "dismissed"}});
  repo.fixwright({"dismiss", "--undo", id, "--report", report});
  CHECK(repo.listed({report}) == Codes{{id, "open"}});
}

}  // namespace
}  // namespace fixwright::test
