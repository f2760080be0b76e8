#include <fmt/core.h>

#include <algorithm>

#include "tests/core/reports/read.hpp"

namespace fixwright::test {
namespace {

Strings places_in_log(const std::string& text) {
  const Read report(text);
  Strings all;
  for (const auto& finding : report.findings) all.push_back(report.where(finding.places.at(0)));
  std::ranges::sort(all);
  return all;
}

std::string with_each_line(const std::string& text, std::string_view before, std::string_view after) {
  std::string decorated;
  for (const auto line : split(text, '\n')) decorated += fmt::format("{}{}{}\n", before, line, after);
  return decorated;
}

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST_CASE("log: lines that end in CR alone are lines, and a progress bar is not") {
  const Strings both{"a.py:1", "b.py:2"};
  CHECK(places_in_log("a.py:1:1: E100 Odd\rb.py:2:1: E101 Worse\r") == both);
  CHECK(places_in_log("# Review\r\r- `a.py:1` is odd.\r- `b.py:2` is worse.\r") == both);
  CHECK(places_in_log("z.py:9: 50%\ra.py:1:1: E100 Odd\nb.py:2:1: E101 Worse\n") == both);
}

TEST_CASE("log: every tool in it is read, whatever its form") {
  const std::string log = R"(- step 1 of a.py:9
a.py:1: error: Bad  [misc]
[
  {"message": "Odd", "location": {"path": "b.py", "range": {"start": {"line": 2}}}}
]c.go:3:1: Lost (errcheck)
--- d.py
+++ d.py
@@ -4,2 +4,2 @@
-x.py:1: error: in a string
+y
 {"message":
+ cppcheck --xml
<?xml version="1.0"?>
<checkstyle version="8">
<file name="e.java"><error line="5" message="Wide" source="Len"/></file>
</checkstyle>
findings:
  - title: Slow
    location: f.py:6
    description: |
      z.c:1:1: error: quoted
./b.py:2:1: E100 Odd
--- expected
+++ actual
@@ -1 +1 @@
-1
+2
g.c:7:1: warning: Idle
)";
  const Strings all{"a.py:1", "b.py:2", "c.go:3", "d.py:4", "e.java:5", "f.py:6", "g.c:7"};
  CHECK(places_in_log(log) == all);
  CHECK(places_in_log(with_each_line(log, "2031-02-03T04:05:06.789Z ", "\r")) == all);
  CHECK(places_in_log(with_each_line(log, "\x1b[1m", "\x1b[m")) == all);
}

TEST_CASE("log: any tool's XML is read beside a banner and other findings") {
  const std::string xml =
      "<?xml version='1.0'?>\n<!DOCTYPE all>\n<all\n by='x'>\n<hit file='b.py' line='2' message='Odd'/>\n</all>\n";
  const std::string line = "a.py:1: error: Bad\n";
  CHECK(places_in_log("\n> app@1.0.0 lint\n> check --xml\n\n" + xml + "Done.\n") == Strings{"b.py:2"});
  for (const auto& log : {line + xml, xml + line, "<?xml version='1.0'?><all/>\n" + line + xml})
    CHECK(places_in_log(log) == Strings{"a.py:1", "b.py:2"});
  CHECK_CONTAINS(refusal_of(line + xml.substr(0, xml.size() - 7)), "its XML is cut off");
}

TEST_CASE("log: skipped content gives a warning") {
  const std::string line = "a.py:1: error: Bad\n";
  CHECK_CONTAINS(Read(line + "{\"odd\": 1}\n").warnings, "data at line 2");
  CHECK_CONTAINS(Read(line + "web:lint: b.ts(1,2): error TS1005: Odd\n").warnings, "1 line looks like");
  CHECK_CONTAINS(refusal_of(line + "[{\"message\": \"cut\n" + line), "line 2: the JSON is cut off");
  CHECK(Read(line + "[]\n[[ -f x ]]\n").warnings.empty());
}

TEST_CASE("log: a diff loses only the colours and timestamps that its header has") {
  const std::string diff = "--- a\n+++ a\n@@ -1 +1 @@\n-x \n+\t\t10:00:00 y \n";
  for (const auto& text : {diff, with_each_line(diff, "[10:15:30] \x1b[32m", "\x1b[0m")}) {
    const Read report(text);
    CHECK(report.only().options.at(0).edits.at(0).old == "x \n");
    CHECK(report.only().options.at(0).edits.at(0).text == "\t\t10:00:00 y \n");
  }
  CHECK(Read("--- a\n+++ a\n@@ -1 +1 @@\n-x\n+\x1b[0m\n").only().options.at(0).edits.at(0).text == "\x1b[0m\n");
}

TEST_CASE("log: a hunk may end in lines that look like a header") {
  const std::string diff = "--- a.sql\n+++ a.sql\n@@ -1 +1 @@\n--- x\n+++ y\n@@ -9 +9 @@\n-d\n+e\n";
  for (const auto& text : {diff, "- `a.sql:1` Odd\n```diff\n" + diff + "```\n"}) {
    const Read report(text);
    const auto& edits = report.only().options.at(0).edits;
    REQUIRE(edits.size() == 2);
    CHECK(edits[0].old + edits[0].text == "-- x\n++ y\n");
  }
}

TEST_CASE("a text that many findings share is shortened, or else the report is refused") {
  const auto long_text = times(200'000, "w");
  const Read sarif(R"({"version": "2.1.0", "runs": [{"tool": {"driver": {"globalMessageStrings": {"m": {"text": ")" +
                   long_text + R"("}}}}, "results": [)" + times(60, R"({"message": {"id": "m"}},)") + "{}]}]}");
  CHECK(sarif.findings.at(0).description == long_text);
  CHECK(sarif.findings.at(59).description.size() < 400);
  CHECK_CONTAINS(sarif.warnings, "limit of 2 MiB");
  CHECK_CONTAINS(refusal_of(R"({"filePath": ")" + long_text + R"(", "messages": [)" + times(200, "{},") + "{}]}"),
                 "limit of 32 MiB");
}

TEST_CASE("log: printed findings and an embedded report stay whole, whichever has more") {
  const auto [printed, embedded] = GENERATE(table<int, int>({{1, 5}, {5, 1}}));
  std::string log;
  Strings titles;
  for (int line = 1; line <= printed + embedded; ++line) {
    const auto& title = titles.emplace_back(fmt::format("This is finding number {}", line));
    log += line <= printed ? fmt::format("a.c:{}:1: warning: {}\n", line, title)
                           : fmt::format(R"({{"file": "a.c", "line": {}, "message": "{}"}})"
                                         "\n",
                                         line, title);
  }
  const Read report(log, {"a.c"});
  CHECK(std::ranges::equal(report.findings, titles, {}, &ReportedFinding::title));
}

TEST_CASE("log: a program's own error beside a warning is a failure of the run") {
  for (const auto* error : {"collect2: error: ld returned 1 exit status\n", "cc1: fatal error: gone.c: No such file\n",
                            "make[1]: *** No rule to make target 'b.c', needed by 'all'.  Stop.\n",
                            "Makefile:4: *** missing separator.  Stop.\n"})
    CHECK(Read(std::string("a.c:1:1: warning: unused\n") + error).failures.size() == 1);
  CHECK(Read("a.c:1:1: warning: unused\nmake: *** [Makefile:2: lint] Error 1\n").failures.empty());
}

TEST_CASE("log: the command below npm's banner is not a finding") {
  const Read report("> shop@1.0.0 lint\n> lint --skip \"a.c:2:1: error: old\"\n\n> a.c:1:1: warning: unused\n",
                    {"a.c"});
  CHECK(report.only().title == "unused");
  CHECK(report.warnings.empty());
}

TEST_CASE("log: a mild review comment does not hide a tool's error on its line") {
  CHECK(Read(R"({"issues": [{"file": "a.py", "line": 2, "severity": "low", "description": "Rename it"}]})"
             "\na.py:2: error: Wrong type\n")
            .findings.size() == 2);
}

}  // namespace
}  // namespace fixwright::test
