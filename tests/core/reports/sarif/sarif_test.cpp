#include "tests/core/reports/read.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Reads a log with one result. `members` are added to the result, and `run` to the run.
Read read_result(const std::string& members, const std::string& run = {}) {
  return Read(sarif({'{' + members + R"(,"message":{"text":"Problem"}})"}, run));
}

auto mentions(const std::string& word) {
  return Catch::Matchers::Matches(".*" + word + ".*");
}

std::string at(const std::string& artifact, int line = 1) {
  return fmt::format(R"({{"physicalLocation":{{"artifactLocation":{},"region":{{"startLine":{}}}}}}})", artifact, line);
}

std::string fix_of(const std::string& region, const std::string& content = R"({"text":"the"})") {
  return fmt::format(R"({{"artifactChanges":[{{"artifactLocation":{{"uri":"a.txt"}},)"
                     R"("replacements":[{{"deletedRegion":{},"insertedContent":{}}}]}}]}})",
                     region, content);
}

std::string log_with(const std::string& fixes, const std::string& run = {}) {
  return sarif({R"({"ruleId":"R","message":{"text":"Problem"},"fixes":[)" + fixes + "]}"}, run);
}

TEST_CASE("SARIF: every kind of region selects the same text") {
  const std::string utf16 = R"("columnKind":"utf16CodeUnits")";
  const std::string before = "\uFEFFone\r\n😀 teh\r\n";
  const TestRepo repo{{{"a.txt", before}}};
  const std::vector<std::pair<std::string, std::string>> regions{
      {R"({"startLine":2,"startColumn":3,"endColumn":6})", ""},
      {R"({"startLine":"2","startColumn":"3","endLine":null})", R"("columnKind":"unicodeCodePoints")"},
      {R"({"startLine":2,"startColumn":4,"endLine":2,"endColumn":7})", utf16},
      {R"({"charOffset":7,"charLength":3})", ""},
      {R"({"startLine":2,"charOffset":8,"charLength":3})", utf16},
      {R"({"charOffset":-1,"byteOffset":13,"byteLength":3})", ""},
      {R"({"startLine":2,"startColumn":3,"charOffset":0,"charLength":0})", ""},
  };
  for (const auto& [region, run] : regions) {
    CAPTURE(region);
    repo.fix({repo.report(log_with(fix_of(region), run)), "--all", "--allow", "unknown"});
    CHECK(repo.head("a.txt") == with(before, "teh", "the"));
    repo.sh("git reset -q --hard " + repo.base);
  }
}

TEST_CASE("SARIF: newlineSequences says where lines end") {
  const TestRepo repo{{{"a.txt", "one\rteh\nteh\n"}}};
  const auto log = log_with(fix_of(R"({"startLine":2})"), R"("newlineSequences":["\r\n","\r","\n"])");
  repo.fix({repo.report(log), "--all", "--allow", "unknown"});
  CHECK(repo.head("a.txt") == "one\rthe\nteh\n");
}

TEST_CASE("SARIF: new text is never mistaken for a deletion") {
  const auto text_of = [](const std::string& content) {
    return Read(log_with(fix_of(R"({"startLine":1})", content))).only().options.at(0).edits.at(0).text;
  };
  CHECK(text_of(R"({"binary":"w6k="})") == "é");
  CHECK(text_of(R"("bare")") == "bare");
  CHECK(text_of(R"({"text":5})") == "5");
  CHECK(text_of("null").empty());
  CHECK_THROWS_WITH(text_of(R"({"rendered":{"text":"x"}})"), mentions("rendered"));
}

TEST_CASE("SARIF: a fix that would break code when taken literally is unsupported") {
  const auto reason = [](const std::string& region, const std::string& run = {}) {
    return Read(log_with(fix_of(region), run)).only().options.at(0).unsupported_reason;
  };
  CHECK_CONTAINS(reason("{}"), "does not say which text");
  CHECK_CONTAINS(reason(R"({"startLine":1,"startColumn":0,"endColumn":3})"), "from 0");
  CHECK_CONTAINS(reason(R"({"startLine":1,"startColumn":2,"charLength":3})"), "no offset");
  CHECK_CONTAINS(reason(R"({"startLine":1})", R"("defaultEncoding":"UTF-16")"), "utf-16");
  CHECK_CONTAINS(reason(R"({"startLine":1})", R"("artifacts":[{"location":{"uri":"a.txt"},"encoding":"latin1"}])"),
                 "latin1");

  const auto upgrade = with(fix_of(R"({"startLine":1})"), "{", R"({"description":{"text":"Upgrade to a@2"},)");
  const Read snyk(with(log_with(upgrade), "demo", "Snyk Open Source"));
  CHECK(snyk.only().options.at(0).label == "Upgrade to a@2");
  CHECK(snyk.only().options.at(0).edits.empty());
}

TEST_CASE("SARIF: one fix is of unknown safety, and several are alternatives") {
  const auto fix = fix_of(R"({"startLine":1})");
  CHECK(Read(log_with(fix)).only().options.at(0).safety == Safety::unknown);
  const Read two(log_with(fix + ',' + fix));
  CHECK(two.only().options.at(0).safety == Safety::manual);
  CHECK(two.only().options.at(1).letter == 'B');
}

TEST_CASE("SARIF: a file is named by URI, by a chain of bases or by index") {
  const std::string run = R"("originalUriBaseIds":{"TOP":{"uri":"file:///ci"},"SRC":{"uri":"src/","uriBaseId":"TOP"},
      "LOOP":{"uri":"x/","uriBaseId":"LOOP"},"BARE":{}},"artifacts":[{"location":{"uri":"i.c","uriBaseId":"SRC"}}])";
  const Codes paths{{R"({"uri":"a%20b+c.c"})", "a b+c.c:1"},
                    {R"({"uri":"a.c","uriBaseId":"SRC"})", "/ci/src/a.c:1"},
                    {R"({"uri":"file:///x/a.c","uriBaseId":"SRC"})", "/x/a.c:1"},
                    {R"({"uri":"a.c","uriBaseId":"BARE"})", "a.c:1"},
                    {R"({"uri":"a.c","uriBaseId":"%SRCROOT%"})", "a.c:1"},
                    {R"({"index":0})", "/ci/src/i.c:1"}};
  for (const auto& [artifact, path] : paths) {
    const auto read = read_result(R"("locations":[)" + at(artifact) + ']', run);
    CHECK(read.where(read.only().places.at(0)) == path);
  }
  CHECK(read_result(R"("locations":[)" + at(R"({"index":7})") + ']', run).only().places.empty());
  CHECK_THROWS_WITH(read_result(R"("locations":[)" + at(R"({"uri":"a","uriBaseId":"LOOP"})") + ']', run),
                    mentions("loop"));
}

TEST_CASE("SARIF: rules and message templates are found in the driver and in extensions") {
  const std::string tool = R"("tool":{"driver":{"name":"demo","globalMessageStrings":{"g":{"text":"Global {0}"}},
      "rules":[{"id":"D","helpUri":"javascript:x"}]},"extensions":[{"name":"pack","rules":[{"id":"E",
      "helpUri":"https://example.com/e","help":{"text":"Why"},"messageStrings":{"m":{"text":"{1} {{x}} [here](1) {0}"}}}]}]})";
  const auto title = [&](const std::string& members) { return read_result(members, tool).only().title; };
  CHECK(title(R"("ruleId":"E/sub","message":{"id":"m","arguments":["a","b"]})") == "b {x} here a");
  CHECK(title(R"("ruleId":"E","message":{"id":"g","arguments":["a"]})") == "Global a");
  CHECK(title(R"("message":{"text":"Use {0} or {{}}"})") == "Use {0} or {{}}");
  CHECK(title(R"("message":{"text":"\u001b[31mRed\u001b[0m\nmore"})") == "Red");

  const auto by_index = read_result(R"("rule":{"index":0,"toolComponent":{"index":0}})", tool);
  CHECK(by_index.only().rule == "E");
  CHECK(by_index.only().rule_info->url == "https://example.com/e");
  CHECK(by_index.only().rule_info->help == "Why");
  CHECK(read_result(R"("ruleIndex":0)", tool).only().rule == "D");
  CHECK(read_result(R"("ruleIndex":0)", tool).only().rule_info->url.empty());
}

TEST_CASE("SARIF: severity comes from the score, the level, the override, then the rule") {
  const std::string run =
      R"("tool":{"driver":{"name":"demo","rules":[{"id":"S","properties":{"security-severity":"9.1"}},
      {"id":"N","defaultConfiguration":{"level":"note"}},{"id":"O","defaultConfiguration":{"level":"note"}}]}},
      "invocations":[{"ruleConfigurationOverrides":[{"descriptor":{"index":2},"configuration":{"level":"error"}}]}])";
  const Codes severities{{R"("ruleId":"S","level":"note")", "critical"},
                         {R"("properties":{"security-severity":7})", "high"},
                         {R"("properties":{"security-severity":"3.9"})", "low"},
                         {R"("ruleId":"N","level":"ERROR")", "high"},
                         {R"("ruleId":"O")", "high"},
                         {R"("ruleId":"N")", "low"},
                         {R"("ruleId":"other")", "medium"},
                         {R"("kind":"informational")", "info"}};
  for (const auto& [members, severity] : severities) {
    CAPTURE(members);
    CHECK(name(read_result(members, run).only().severity) == severity);
  }
}

TEST_CASE("SARIF: suppressed, passing and absent results are hidden and counted") {
  for (const auto* members : {R"("suppressions":[{"kind":"inSource"},{"status":"accepted"}])", R"("kind":"pass")",
                              R"("kind":"notApplicable")", R"("baselineState":"absent")"}) {
    CAPTURE(members);
    CHECK(read_result(members).hidden == 1);
    CHECK(read_result(members).findings.empty());
  }
  for (const auto* members : {R"("suppressions":[])", R"("suppressions":null)", R"("baselineState":"unchanged")",
                              R"("suppressions":[{"status":"accepted"},{"status":"underReview"}])"}) {
    CAPTURE(members);
    CHECK(read_result(members).findings.size() == 1);
  }
}

TEST_CASE("SARIF: related locations and code flows are kept in order") {
  const auto read = read_result(
      fmt::format(
          R"("relatedLocations":[{}],"codeFlows":[{{"threadFlows":[{{"locations":[{{"location":{}}},{{"index":0}}]}}]}}])",
          at(R"({"uri":"r.c"})", 1), at(R"({"uri":"source.c"})", 2)),
      fmt::format(R"("threadFlowLocations":[{{"location":{}}}])", at(R"({"uri":"sink.c"})", 3)));
  Strings steps;
  for (const auto& place : read.only().related) steps.push_back(read.where(place) + ' ' + std::string(place.note));
  CHECK(steps == Strings{"r.c:1 ", "source.c:2 Step 1", "sink.c:3 Step 2"});
}

TEST_CASE("SARIF: a tool's failure, and information that its SARIF omits, are reported") {
  const Read failed(sarif({result("R", "a.c", 1, 1, 2, "x")}, R"("invocations":[{"executionSuccessful":false,
      "toolConfigurationNotifications":[{"level":"error","message":{"text":"Unexpected token"}}]}])"));
  CHECK_CONTAINS(failed.warnings, "Unexpected token");
  CHECK_CONTAINS(failed.warnings, "did not finish");
  CHECK_CONTAINS(Read(sarif({}, R"("results":null)")).warnings, "did not finish");
  CHECK(Read(sarif({})).warnings.empty());
  const auto log = sarif({result("R", "a.c", 1, 1, 2, "x")});
  CHECK_CONTAINS(Read(with(log, "demo", "ruff")).warnings, "--output-format json");
  CHECK_CONTAINS(Read(with(log, "demo", "ESLint")).warnings, "--format json");
  CHECK_CONTAINS(refusal_of(with(log, "2.1.0", "1.0.0")), "SARIF 2.1.0");
}

TEST_CASE("SARIF: one bad result is a warning") {
  const auto good = result("R", "a.c", 1, 1, 2, "x");
  const Read read(sarif({"17", with(good, R"("startLine":1)", R"("startLine":"many")"), good}));
  CHECK(read.findings.size() == 1);
  CHECK_CONTAINS(read.warnings, "entry 1 is left out");
  CHECK_CONTAINS(read.warnings, "entry 2 is left out");
}

TEST_CASE("SARIF: a snippet that is not in the file stops the fix") {
  const TestRepo repo{{{"a.txt", "something else\n"}}};
  const auto log = log_with(fix_of(R"({"startLine":1,"startColumn":1,"endColumn":4,"snippet":{"text":"teh"}})"));
  const auto run = repo.fix({repo.report(log), "--all", "--allow", "unknown"}, 1);
  CHECK(run.failed.begin()->second == "stale");
  CHECK(repo.untouched());
}

TEST_CASE("SARIF: list writes the open findings, with fixes that fit the files as they are now") {
  const TestRepo repo{{{"é 1.c", "top\n😀 teh\nend\n"}}};
  const auto report = repo.report(findings({finding("A-1", "é 1.c", "top", "two\nlines"),
                                            finding("A-2", "é 1.c", "teh", "the", R"("severity":"critical")"),
                                            prose_finding("A-3", "gone.c", R"("severity":"info")")}));
  repo.fix({report, "--select", "A-1=A"});
  const auto log = repo.fixwright({"list", report, "--format", "sarif"}).out;

  const Read read(log);
  REQUIRE(read.findings.size() == 2);
  CHECK(read.warnings.empty());
  CHECK(read.where(read.findings[0].places.at(0)) == "é 1.c:3");
  CHECK(read.findings[0].severity == Severity::critical);
  CHECK(read.findings[1].severity == Severity::info);
  CHECK_CONTAINS(log, "%C3%A9%201.c");
  repo.fix({repo.report(log, "again.sarif"), "--all", "--allow", "unknown"});
  CHECK(repo.head("é 1.c") == "two\nlines\n😀 the\nend\n");
  CHECK(Read(repo.fixwright({"list", repo.report("[]"), "--format", "sarif"}).out).warnings.empty());
}

}  // namespace
}  // namespace fixwright::test
