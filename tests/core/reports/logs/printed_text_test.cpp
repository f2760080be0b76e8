#include <fmt/core.h>

#include "core/reports/formats.hpp"
#include "core/sources/command_report.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

Report read_text(const std::string& text) {
  return read_report(
      text, {.name = "log"}, "/nonexistent", [](const std::string&) {},
      [](const std::string&) { return Strings{"a.py", "a.sh", "a.js", "A.java", "a.pl", "main.go"}; });
}

/// Returns each finding as `file|line|column|severity|rule|title`.
Strings outline(const std::string& text) {
  const auto report = read_text(text);
  Strings all;
  for (const auto& finding : report.findings) {
    const auto& place = finding.places.at(0);
    all.push_back(fmt::format("{}|{}|{}|{}|{}|{}", report.files[place.file].path, place.region.line,
                              place.region.column, lower(name(finding.severity)), finding.rule, finding.title));
  }
  return all;
}

std::size_t count_findings(const std::string& out, const std::string& err) {
  Exit exit;
  exit.how = Exit::How::exited;
  exit.status = 0;
  exit.out = out;
  exit.err = err;
  return read_command_report(exit, std::nullopt, {}, "/nonexistent").report.findings.size();
}

TEST_CASE("printed: each line pattern gives the location, level and rule") {
  const Codes patterns{
      {"p/a b.py:4: error: Bad (very) at c.py:9: here  [misc]", "p/a b.py|4|0|high|misc|Bad (very) at c.py:9: here"},
      {"a.py:4:2:4:9: error: Bad\nand long \n[misc]", "a.py|4|2|high|misc|Bad and long"},
      {"a.py:4:0: C0301: Long (line-too-long)", "a.py|4|1|low|C0301|Long (line-too-long)"},
      {"a.py:4:2: E711 [*] Compare", "a.py|4|2|medium|E711|Compare"},
      {"  /w/a.py:4:2 - error: Bad (reportX)", "/w/a.py|4|2|high|reportX|Bad"},
      {"a (1).ts(4,2): error TS1005: Odd", "a (1).ts|4|2|high|TS1005|Odd"},
      {"C:\\w\\a.c:4:2: error: Idle [-Werror=unused]", "C:\\w\\a.c|4|2|high|unused|Idle"},
      {"a.c:4:2: error: Idle [-Werror,-Wunused]", "a.c|4|2|high|unused|Idle"},
      {"a.py:4: SyntaxWarning: \"is\" with 1\n  x is 1", "a.py|4|0|medium|SyntaxWarning|\"is\" with 1"},
      {"Odd at best at a.pl line 4.\na.pl syntax OK", "a.pl|4|0|medium||Odd at best"},
      {"syntax error at a.pl line 4, near \"x at b line 1.\"\na.pl had compilation errors.",
       "a.pl|4|0|high||syntax error"},
      {"##vso[task.logissue type=error;sourcepath=a%3B.py;linenumber=4;columnnumber=2;code=F401;]Idle",
       "a;.py|4|2|high|F401|Idle"},
      {"A.java:4: warning: [rawtypes] Raw", "A.java|4|0|medium|rawtypes|Raw"},
      {"In a.sh line 4:\n x $1\n   ^-- SC2086 (info): Quote it", "a.sh|4|4|low|SC2086|Quote it"},
      {"a.js:4:2 lint/style/x  FIXABLE  ━━━\n\n  ! Odd\n\n  i More", "a.js|4|2|medium|lint/style/x|Odd"},
      {"a.py:\n  4:2 F401 [*] Idle", "a.py|4|2|medium|F401|Idle"},
      {"Checking a.lua  1 warning\n\n    a.lua:4:2: unused variable x", "a.lua|4|2|medium||unused variable x"},
      {"#8 1.25 a.py:4: error: Bad", "a.py|4|0|high||Bad"},
      {"a.sh:4:2: note: Quote it [SC2086]", "a.sh|4|2|low|SC2086|Quote it"},
      {"a.rb:4:2: C: [Correctable] Style/Not: Use !", "a.rb|4|2|low|Style/Not|Use !"},
      {"Dockerfile:4 DL3008 warning: Pin it", "Dockerfile|4|0|medium|DL3008|Pin it"},
      {"[ERROR] /w/A.java:[4,2] no symbol", "/w/A.java|4|2|high||no symbol"},
      {"# pkg\nvet: ./a.go:4:2: undefined: x", "./a.go|4|2|medium||undefined: x"},
      {"/w/a.js\n  4:2  warning  Too  wide  max-len", "/w/a.js|4|2|medium|max-len|Too  wide"},
      {"error[E0425]: no `x`\n --> a.rs:4:2\nnote: see\n --> b.rs:1:1", "a.rs|4|2|high|E0425|no `x`"},
      {"E711 [*] Compare\n --> a.py:4:2\n  |\n4 | b.py:1: x", "a.py|4|2|medium|E711|Compare"},
      {"::notice file=a,b.c,line=4,title=t (R1)::50%25%0Amore", "a,b.c|4|0|low|R1|50%"},
      {"a.py:4:2: E999 Odd\nb.py:1:1: E1 in a string\n ^", "a.py|4|2|medium|E999|Odd"},
      {"[]\na.go:4:2: Lost (errcheck)", "a.go|4|2|medium|errcheck|Lost"}};
  for (const auto& [text, expected] : patterns) {
    CAPTURE(text);
    CHECK(outline(text) == Strings{expected});
    std::string log;
    for (const auto line : split(text, '\n'))
      log += fmt::format("job\tstep\t2031-02-03T04:05:06.789Z \x1b[33m{}\x1b[0m\r\n", line);
    CHECK(outline(log) == Strings{expected});
  }
}

TEST_CASE("printed: text that only resembles findings is an error") {
  for (const auto* text :
       {"db.example.com:5432: refused", "2031/02/03 04:05:06 main.go:7: started", "Look at a.py:3: it is odd",
        "Makefile:4: *** missing separator.  Stop.", "Error: no\n    at f (/w/a.js:2:9)", "http://a.b/c.js:80: gone",
        "/lib/x.py:3: DeprecationWarning: old", "{\"findings\": [\na.py:3: error: cut off",
        "No licence at a.pl line 3.", "All checks passed!\nSegmentation fault",
        "0 files inspected, no offenses detected"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(read_text(text), Error);
  }
  CHECK(read_text("\x1b[32mAll checks passed!\x1b[0m\n0 issues.\n").findings.empty());
}

TEST_CASE("printed: warnings on standard error count, but not those of the tool's own runtime") {
  const std::string warning = "a.c:1:1: warning: idle\n";
  CHECK(count_findings("cc -c a.c\n", warning) == 1);
  CHECK(count_findings("[]", warning) == 1);
  CHECK(count_findings("a.py:1: error: bad\n", warning) == 2);
  CHECK(count_findings(R"({"message": "bad", "location": {"path": "a.py"}})", warning) == 2);
  CHECK(count_findings("[]", "/var/gems/x.rb:3: warning: old\n") == 0);
  CHECK_THROWS_AS(count_findings("[{\"code\":", warning), Error);
}

TEST_CASE("printed: a misspelling is fixed as a whole word, in its own line") {
  const TestRepo repo(Files{{"a.txt", "wrod\n“wrod” wrods wrod_ éwrod wrod\nfo\n"}});
  const auto report = repo.report("a.txt:2: wrod ==> word\na.txt:3: fo ==> of, for\n");
  CHECK(repo.fix({report, "--all", "--allow", "unknown"}).fixed.size() == 1);
  CHECK(repo.head("a.txt") == "wrod\n“word” wrods wrod_ éwrod word\nfo\n");
}

TEST_CASE("printed: the fix-its of one message are one fix, and a note's are manual") {
  const auto report = read_text(R"(a.c:2:1: warning: odd [-Wodd]
fix-it:"a.c":{2:1-2:1}:"\303\251\"\n"
fix-it:"a.c":{2:4-2:6}:""
a.c:2:1: note: or this
fix-it:"a.c":{2:1-2:2}:"cut
)");
  const auto& options = report.findings.at(0).options;
  REQUIRE(options.size() == 2);
  CHECK(options[0].safety == Safety::unknown);
  CHECK(options[0].edits.at(0).text == "é\"\n");
  CHECK(options[0].edits.at(1).region.end_column == 6);
  CHECK(options[1].safety == Safety::manual);
  CHECK_CONTAINS(options[1].unsupported_reason, "damaged");
}

}  // namespace
}  // namespace fixwright::test
