#include <fmt/core.h>

#include <random>

#include "tests/core/reports/read.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const Strings shop_files{"src/pay.c", "src/my cart.c", "tax.py", "app.js", "pay_test.go", "Makefile", "build"};

/// Returns each finding as `file:line|severity|rule|title`.
Strings general_outline(const std::string& text) {
  const Read report(text, shop_files);
  Strings all;
  for (const auto& finding : report.findings) {
    all.push_back(fmt::format("{}|{}|{}|{}", report.where(finding.places.at(0)), lower(name(finding.severity)),
                              finding.rule, finding.title));
  }
  return all;
}

TEST_CASE("general text: a file of the repository, a line and a message are a finding in any order") {
  const Codes lines{
      {"e: file:///ci/app.js:4:2 No such name", "file:///ci/app.js:4|high||No such name"},
      {"\"src/pay.c\", line 4: Warning[X17]: It is idle", "src/pay.c:4|medium|X17|It is idle"},
      {"[cc] C:\\My Jobs\\src\\my cart.c (4): error C100: It is idle",
       "C:\\My Jobs\\src\\my cart.c:4|high|C100|It is idle"},
      {"*** ERROR C206 IN LINE 4 OF src\\pay.c: It is idle", "src\\pay.c:4|high|C206|It is idle"},
      {"[src/pay.c:4]: (style) It is idle", "src/pay.c:4|low||It is idle"},
      {"src/pay.c|4 col 2| It is idle", "src/pay.c:4|medium||It is idle"},
      {"src/pay.c,4,2,error,It is idle", "src/pay.c:4|high||It is idle"},
      {R"("src/pay.c","4","error","未使用")", "src/pay.c:4|high||未使用"},
      {"4,src/pay.c,error,It is idle", "src/pay.c:4|high||It is idle"},
      {"src/pay.c\t4\tIt is idle", "src/pay.c:4|medium||It is idle"},
      {"src/pay.c:4: error #12: It is idle", "src/pay.c:4|high||error #12: It is idle"},
      {"R001: It is idle: ./tax.py:4", "./tax.py:4|medium|R001|It is idle"},
      {"error • It is idle • app.js:4:2 • idle_code", "app.js:4|high|idle_code|It is idle"},
      {"Fatal error:  It is idle in /ci/app.js on line 4", "/ci/app.js:4|high||It is idle"},
      {"× app.js:4:2: lint/idle: It is idle", "app.js:4|high|lint/idle|It is idle"},
      {"app.js:4:2:\u00A0error:\u00A0It is idle", "app.js:4|high||It is idle"},
      {"1. ERROR in src/pay.c (at line 4)\n\tint x;\n\t    ^\nIt is idle", "src/pay.c:4|high||It is idle"},
      {"E301 It is idle\ntax.py:4:2", "tax.py:4|medium|E301|It is idle"},
      {"[B101] It is idle\n   Severity: High   Confidence: Low\n   Location: ./tax.py:4:0",
       "./tax.py:4|high|B101|It is idle"},
      {"[INFO] Running\n\nIn app.js line 4:\nv = 1\n  ^-- SC2283 (error): It is idle",
       "app.js:4|high|SC2283|It is idle"},
      {"tax.py:4 in function f:\n    D100: It is idle", "tax.py:4|medium|D100|It is idle"},
      {"PHP Parse error: It is idle in app.js on line 4", "app.js:4|high||It is idle"},
      {"tax.py: It is idle at line 4, column 2.  See the manual's page 33.", "tax.py:4|medium||It is idle"},
      {"ERROR It is idle [idle]\n --> tax.py:4:2", "tax.py:4|high|idle|ERROR It is idle"},
      {"tax.py:4: (ERROR/3) It is idle", "tax.py:4|high||(ERROR/3) It is idle"},
      {"app.js(4) : error in column=2: It is idle", "app.js:4|high||error in column=2: It is idle"},
      {"app.js:4:2: Error return value is not checked", "app.js:4|medium||Error return value is not checked"},
      {"app.js:4:2: It is idle [Error/no-idle]", "app.js:4|high|Error/no-idle|It is idle"},
      {"app.js:4:2: error [no-idle] It is idle", "app.js:4|high||error [no-idle] It is idle"},
      {"In app.js\nf();\n^^\nIt is idle on line 4 at column 0", "app.js:4|medium||It is idle"},
      {"app.js\n  4:1-4:3  warning  It is idle", "app.js:4|medium||It is idle"},
      {"app.js\n1: warning at line 4, col 5\nIt is idle", "app.js:4|medium||It is idle"},
      {"app.js\n1: error at line 4, col 5\nIt is idle at line 4.", "app.js:4|high||It is idle at line 4."},
      {"app.js: 4: It is idle", "app.js:4|medium||It is idle"},
      {"app.js\nH005 4:0 It is idle", "app.js:4|medium|H005|It is idle"},
      {"FILE: app.js\n 4 | ERROR | [x] It is idle", "app.js:4|high||It is idle"},
      {"FILE: app.js\n------\n 4 | ERROR | It is idle", "app.js:4|high||It is idle"},
      {"./app.js\n4:2  Error: It is idle  no-idle", "./app.js:4|high|no-idle|It is idle"},
      {"app.js\n  line 4  col 2  It is idle", "app.js:4|medium||It is idle"}};
  for (const auto& [text, expected] : lines) {
    CAPTURE(text);
    CHECK(general_outline(text) == Strings{expected});
  }
}

TEST_CASE("general text: a message keeps its first and last words") {
  for (const std::string message : {"No newline at end of file", "Expected '===' and saw '=='", "Unexpected token ;",
                                    "--fix is gone", ".only is not allowed", "Expected \";\""}) {
    CHECK(general_outline("app.js\n  4:2  error  " + message + "  idle") == Strings{"app.js:4|high|idle|" + message});
    CHECK(general_outline("\"app.js\", line 4: error: " + message) == Strings{"app.js:4|high||" + message});
  }
  CHECK(general_outline(R"(Error: Expected ";" in "app.js" on line 4)") == Strings{"app.js:4|high||Expected \";\""});
}

TEST_CASE("general text: no mix of the usual spellings loses a place") {
  const Strings prefixes{"", "[javac] ", "2>", "web-1  | ", "12:00:01 "};
  const Strings places{"{}:{}", "{}({},3)", "\"{}\", line {}", "[{}:{}]", "{}:[{},3]", "line {1} of {0}", "{}|{}"};
  const Strings layouts{"{}: error: It is idle", "error: {}: It is idle", "ERROR: It is idle at {}",
                        "[error] {} - It is idle"};
  const auto seed = GENERATE(1U, 2U);
  CAPTURE(seed);
  std::mt19937 random(seed);
  const auto any_of = [&](const Strings& choices) { return choices[random() % choices.size()]; };
  for (int round = 0; round < 20; ++round) {
    std::string log;
    Strings expected;
    for (int line = 1; line <= 15; ++line) {
      const auto file = any_of({"src/pay.c", "src/my cart.c", "/ci/shop/tax.py"});
      const auto place = fmt::format(fmt::runtime(any_of(places)), file, line);
      log += any_of(prefixes) + fmt::format(fmt::runtime(any_of(layouts)), place) + '\n';
      expected.push_back(fmt::format("{}:{}|high||It is idle", file, line));
    }
    CAPTURE(log);
    CHECK(general_outline(log) == expected);
  }
}

TEST_CASE("general text: traces, prose, progress and excerpts are not findings") {
  for (const auto* text :
       {"Traceback (most recent call last):\n  File \"/ci/tax.py\", line 3, in <module>\n    f()\nKeyError: 1",
        "/ci/app.js:2\n  throw e;\n  ^\n\nError: no config\n    at load (/ci/app.js:2:9)",
        "tax.py:7: in total\n    assert 1 == 2\ntax.py:3: AssertionError",
        "--- FAIL: TestPay\n    pay_test.go:9: got 1",
        "thread 'main' panicked at src/pay.c:2:5:\nno config",
        "    #0 0x4f in main src/pay.c:3:5",
        "WARNING  shop:tax.py:12 the rate is old",
        "I think tax.py line 3 has an error in it.",
        "tax.py ..F    [100%]\ntax.py     12      3    75%",
        "app.js (3 errors)\napp.js  1.2 kB",
        "build 3 is done",
        "1/1 app.js 1111.11ms",
        "app.js:2:11\n    1| f();\n  > 2| g();",
        "/ci/tax.py:5: ZeroDivisionError: division by zero",
        "build: line 2: lint: command not found",
        "app.js\n  3 | let error = 1;",
        "==7== Invalid write\n==7==    at 0x1091E1: main (src/pay.c:13)",
        "Breakpoint 1, main () at src/pay.c:2",
        "not ok 1 pay\n#     at Object.<anonymous> (/ci/app.js:2:1)",
        "Compiling: src/pay.c\n 6 lines: 1 error, 1 warning",
        "lua: app.js:1: no config\nstack traceback:\n\tapp.js:2: in main chunk",
        "PHP Fatal error:  Uncaught Exception: no config in /ci/app.js:2\nStack trace:\n#0 /ci/app.js(3): f()",
        "other.c, line 3: warning: not our file"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(Read(text, shop_files), Error);
  }
}

TEST_CASE("general text: a place that is not read is counted, unless it belongs to a finding") {
  const std::string finding = "src/pay.c:3:1: warning: It is idle\n";
  const Read prose(finding + "See tax.py line 3 as well.\nThen app.js:9 too.\n", shop_files);
  CHECK_CONTAINS(prose.warnings, "2 lines look like findings");
  CHECK_CONTAINS(prose.warnings, "See tax.py line 3");
  CHECK(prose.failures.empty());
  CHECK_CONTAINS(Read(finding + "tax.py: DEP002 It is idle\n", shop_files).warnings, "tax.py: DEP002");
  CHECK(Read("In file included from src/my cart.c:1:\n" + finding +
                 "    3 | f(\"tax.py:9\");\nmake: *** [Makefile:4: all] Error 1\nFound 1 error in src/pay.c:3\n",
             shop_files)
            .warnings.empty());
}

TEST_CASE("general text: a gate does not pass on an error that was not read") {
  const TestRepo repo(Files{{"a.c", "1\n2\n3\n"}});
  const std::string finding = "a.c:1:1: warning: It is idle\n";
  repo.fixwright({"list", repo.report(finding + "Warning: a.c: It is odd\n"), "--fail-on", "high"});
  const auto failed =
      repo.fixwright({"list", repo.report(finding + "Error: a.c: It is odd\n"), "--fail-on", "high"}, 2);
  CHECK_CONTAINS(failed.err, "Error: a.c: It is odd");
}

TEST_CASE("general text: a refusal names the likely cause") {
  const Codes causes{{"TypeError: no\n    at f (/ci/app.js:2:9)\n", "stack trace"},
                     {"lint: starting\nsh: 1: eslint: not found\n", "It says: sh: 1: eslint: not found"},
                     {"<html><body>Sign in</body></html>", "web page"},
                     {"Failures:\n\n  1) pay\n     got: 1: 2\n     # ./app.js:2:in `pay'\n", "a test's output"},
                     {"TAP version 13\nnot ok 1 - pay\n  ---\n  data:\n    line: 2\n  ...\n", "`pattern`"},
                     {"Note: all is well: really\n", "`pattern`"},
                     {"findings:\n  - title: Bug: null\n", "Put quotes around"}};
  for (const auto& [text, cause] : causes) {
    const auto refusal = refusal_of(text, shop_files);
    CHECK_CONTAINS(refusal, cause);
    CHECK(contains(refusal, "quotes") == text.starts_with("findings"));
  }
}

TEST_CASE("general text: a summary that points to a finding is not another one") {
  CHECK(general_outline("app.js:4:2 - error TS2322: It is wrong\n\nFound 1 error, starting at: app.js:4\n") ==
        Strings{"app.js:4|high|TS2322|It is wrong"});
  CHECK(general_outline("app.js:4:2 - error TS2322: It is wrong\n\nIt is idle: app.js:5\n").size() == 2);
}

TEST_CASE("general text: an arrow below a message without a level points to its place") {
  CHECK(general_outline("It would be reformatted\n --> tax.py:1:2\n  |\n  - x=1\n1 + x = 1\n") ==
        Strings{"tax.py:1|medium||It would be reformatted"});
}

TEST_CASE("general text: an arrow below `info` explains the finding above it") {
  const Read report("error[idle]: It is idle\n --> tax.py:4:2\n\ninfo: Defined here\n --> tax.py:1:1\n", shop_files);
  CHECK(report.where(report.only().related.at(0)) == "tax.py:1");
}

TEST_CASE("general text: a shell's error is not taken for YAML because its file is named like JSON") {
  const TestRepo repo(Files{{"lint.json", "sh: 1: eslint: not found\n"}});
  CHECK_CONTAINS(repo.fixwright({"list", "lint.json"}, 2).err, "It says: sh: 1: eslint: not found");
}

TEST_CASE("general text: the refusal of a test's output does not deny that it names a place") {
  const auto refusal = refusal_of("F [100%]\n/ci/tax.py:2: NameError: no name w\n1 failed\n", shop_files);
  CHECK(contains(refusal, "look like a test's output"));
}

}  // namespace
}  // namespace fixwright::test
