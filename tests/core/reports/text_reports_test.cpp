#include <fmt/core.h>

#include "core/config/line_pattern.hpp"
#include "core/reports/formats.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

Report report_of(const std::string& text) {
  return read_report(text, {.name = "r"}, "/", [](const std::string&) {});
}

Strings outline(const std::string& text) {
  const auto report = report_of(text);
  Strings all;
  for (const auto& finding : report.findings) {
    const auto& place = finding.places.at(0);
    all.push_back(fmt::format("{}:{} {} {}", report.files[place.file].path, place.region.line, name(finding.severity),
                              finding.title));
  }
  return all;
}

void fix_all(const TestRepo& repo, const std::string& report) {
  repo.fixwright({"fix", repo.report(report, "report"), "--all", "--allow", "unknown"});
}

TEST_CASE("a diff is one finding for each file, however its tool names the sides") {
  for (const std::string names :
       {"--- x.py\n+++ x.py\n", "--- a/x.py\n+++ b/x.py\n", "--- x.py.orig\n+++ x.py\n", "--- x.py\n+++ -\n",
        "--- x.py:before\n+++ x.py:after\n", "--- original/x.py\n+++ fixed/x.py\n", "--- c/x.py\n+++ w/x.py\n"}) {
    CHECK(outline("would reformat\n" + names +
                  "@@ -3,3 +3,3 @@\n a\n--- b\n+++ c\n z\n@@ -9 +9 @@\n-d\n+e\n\n1 file\n") ==
          Strings{"x.py:4 low Change the file as the diff shows"});
  }
}

TEST_CASE("a diff or a review that is cut off is an error") {
  const std::string diff = "--- x.py\n+++ x.py\n@@ -1,2 +1,2 @@\n a\n-b\n";
  for (const auto& text : {diff, diff + "+c", std::string("- `x.py:1` Wrong\n  ```suggestion\n  half\n")})
    CHECK_THROWS_WITH(report_of(text), Catch::Matchers::StartsWith("r: the diff is cut off") ||
                                           Catch::Matchers::EndsWith("cut off. Save the whole review."));
}

TEST_CASE("two diffs of one file are one finding only if they are equal") {
  const TestRepo repo(Files{{"x.py", "a\n"}});
  const auto diff_to = [](std::string_view line) {
    return fmt::format("--- x.py\n+++ x.py\n@@ -1 +1 @@\n-a\n+{}\n", line);
  };
  const auto count = [&](const Strings& texts) {
    Strings arguments{"list", "--format", "json"};
    for (const auto& text : texts) arguments.push_back(repo.report(text, fmt::format("{}.diff", arguments.size())));
    return Document::parse(repo.fixwright(arguments).out).value().root()["findings"].items().size();
  };
  CHECK(count({diff_to("b") + diff_to("c") + diff_to("b")}) == 2);
  CHECK(count({diff_to("b") + replace_all(diff_to("c"), "x.py", repo.root + "/x.py")}) == 2);
  CHECK(count({diff_to("b"), diff_to("c"), diff_to("b") + "Done\n"}) == 2);
}

TEST_CASE("a diff of two directories creates and deletes files") {
  const TestRepo repo(Files{{"old.py", "gone\n"}});
  fix_all(repo, repo.sh("cd $SIDE && mkdir a b && echo gone > a/old.py && echo made > b/new.py; diff -ruN a b; true"));
  CHECK(repo.sh("git ls-files") == "new.py\n");
  CHECK(repo.head("new.py") == "made\n");
}

TEST_CASE("a change of mode does not pass to the next file's diff") {
  const auto report = report_of(
      "diff --git a/s.sh b/s.sh\nold mode 100644\nnew mode 100755\n"
      "--- x.py\n+++ x.py\n@@ -1 +1 @@\n-a\n+b\n");
  REQUIRE(report.findings.size() == 2);
  CHECK_FALSE(report.findings[1].options.at(0).edits.at(0).executable.has_value());
}

TEST_CASE("a formatter's diff may change line ends") {
  const TestRepo repo(Files{{"x.py", "a\r\nb\r\n"}});
  fix_all(repo, "--- x.py\n+++ x.py\n@@ -1,2 +1,2 @@\n-a\r\n-b\r\n+a\n+b\n");
  CHECK(repo.head("x.py") == "a\nb\n");
}

TEST_CASE("a Markdown review's findings are its headings and items that name a place") {
  CHECK(outline(R"(# Review
## Summary
Mostly fine, but see `a.py:1`.
## Critical issues
- [a b.py](https://example.com/o/r/blob/main/src/a%20b.py#L9-L10): High memory use
- pkg/__init__.py:4 - Leak (nit)
- It calls `example.com:8080`.
## High-level remarks
### 2. Slow loop
- **File:** `b.py`
- **Line:** 7
#### Why
- It runs for each call of `c.py:2`.
## What looks good
- `d.py:1` is neat.
)") == Strings{"src/a b.py:9 critical High memory use", "pkg/__init__.py:4 low Leak", "b.py:7 medium Slow loop"});
}

TEST_CASE("a report in a fence is read instead of the prose that repeats it") {
  CHECK(outline(
            "- `a.py:1` Prose\n\n```json\n{\"findings\": [{\"title\": \"Data\", \"location\": \"a.py:2\"}]}\n```\n") ==
        Strings{"a.py:2 medium Data"});
}

TEST_CASE("a review's fenced fixes use the file's line ends") {
  const TestRepo repo(Files{{"a.py", "1\r\n2\r\n3"}, {"b.py", "1\n2\n3\n"}, {"c.py", "x\ny\nx\n"}});
  fix_all(repo,
          "1. `a.py:2-3` Join\n\n   ```suggestion\n   two\n    three\n   ```\n"
          "2. `b.py:2` Drop\n\n```suggestion\n```\n"
          "3. `c.py:3` Rename\n   ```diff\n   -x\n   +z\n   ```\n");
  CHECK(repo.tree() == Files{{"a.py", "1\r\ntwo\r\n three"}, {"b.py", "1\n3\n"}, {"c.py", "x\ny\nz\n"}});
}

TEST_CASE("two fenced fixes for one file are manual alternatives") {
  const auto report = report_of("## `a.py:1` Wrong\n```suggestion\nx\n```\nOr:\n```suggestion\ny\n```\n");
  REQUIRE(report.findings.at(0).options.size() == 2);
  for (const auto& option : report.findings[0].options) CHECK(option.safety == Safety::manual);
}

TEST_CASE("an invalid pattern's error explains the problem") {
  CHECK(LinePattern(R"([(?<x]\(?<(?<file>.+):(?P<line>\d+) (?<message>.*))").problem().empty());
  CHECK(contains(LinePattern("(?<file>.+) (?<line>.)").problem(), "`message`"));
  CHECK(contains(LinePattern("(?<file>.)(?<line>.)(?<message>.)(?<col>.)").problem(), "`col`"));
  CHECK(contains(LinePattern("(?<file>.+").problem(), "not a valid regular expression"));
}

TEST_CASE("a pattern reads coloured and garbled lines on either stream, and its scan is kept") {
  const TestRepo repo(Files{{"a.py", "1\n2\n"}, {"fixwright.toml", R"toml([[source]]
name = "house"
command = '"$SIDE/house"'
pattern = '^(?<rule>\w+) at (?<line>\d+) of (?<file>\S+) (?<message>.+)$'
)toml"}});
  repo.script("house", R"(printf '\033[31mR1\033[0m at 1 of a.py bad\r\n'; printf 'R2 at 2 of a.py caf\351\n' >&2)");
  const auto scanned = repo.listed({"--scan"}, "rule");
  CHECK(scanned.size() == 2);
  CHECK(repo.listed({}, "rule") == scanned);
  repo.script("house", "echo no licence; exit 1");
  CHECK(contains(repo.fixwright({"list", "--scan"}, 2).err, "`pattern`"));
}

}  // namespace
}  // namespace fixwright::test
