#include "tests/core/reports/read.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string outline(const std::string& report) {
  const Read read(report);
  const auto& finding = read.only();
  const auto& place = finding.places.at(0);
  return fmt::format("{} {} {} {}:{} {}", finding.tool, finding.rule, name(finding.severity), read.where(place),
                     place.region.column, finding.title);
}

TEST_CASE("linters: each row reads the rule, the level and the location") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"file":"a.py","line":2,"column":0,"message":"M","hint":null,"code":"misc","severity":"error"})",
       "mypy misc high a.py:2:1 M"},
      {R"({"generalDiagnostics":[{"file":"a.py","severity":"information","message":"M","rule":"R",
          "range":{"start":{"line":0,"character":4},"end":{"line":0,"character":5}}}]})",
       "pyright R low a.py:1:5 M"},
      {R"([{"type":"convention","symbol":"s","message":"M","message-id":"C1","path":"a.py","line":3,"column":2}])",
       "pylint C1 low a.py:3:3 M"},
      {R"({"errors":[],"metrics":{"_totals":{}},"results":[{"filename":"a.py","line_number":6,"line_range":[5,6],
          "col_offset":40,"test_id":"B1","issue_severity":"HIGH","issue_text":"M"}]})",
       "bandit B1 high a.py:6:0 M"},
      {R"({"metadata":{"rubocop_version":"1"},"files":[{"path":"a.rb","offenses":[{"corrected":true},
          {"severity":"refactor","message":"M","cop_name":"A/B","location":{"line":2,"column":3}}]}]})",
       "rubocop A/B low a.rb:2:3 M"},
      {R"({"summary":{},"command":"lint","diagnostics":[{"severity":"error","message":"M","category":"lint/a",
          "location":{"path":"a.js","start":{"line":4,"column":2}}}]})",
       "biome lint/a high a.js:4:2 M"},
      {R"({"number_of_files":1,"diagnostics":[{"message":"M","code":"R","severity":"warning","filename":"a.js",
          "labels":[{"span":{"line":7,"column":3}}]}]})",
       "oxlint R medium a.js:7:3 M"},
      {R"([{"code":"DL3006","column":1,"file":"Dockerfile","level":"info","line":1,"message":"M"}])",
       "hadolint DL3006 low Dockerfile:1:0 M"},
      {"{}\n# shop\n"
       R"({"shop":{"printf":[{"posn":"my a.go:6:2","message":"M"}]}})",
       "go-vet printf medium my a.go:6:2 M"},
      {"Checking a.c ...\n<?xml version='1.0'?>\n<results version='2'><cppcheck/><errors>"
       "<error id='R' severity='style' msg='a &lt; b'><location file='a.c' line='9' column='4'/></error>"
       "</errors></results>",
       "cppcheck R low a.c:9:4 a < b"},
      {"<checkstyle version='8'><file name='R&#38;D.java'><error line='1' severity='info' message='M' "
       "source='com.puppycrawl.x.TabCheck'/></file></checkstyle>\nCheckstyle ends with 1 errors.\n",
       "checkstyle TabCheck low R&D.java:1:0 M"},
  };
  for (const auto& [report, expected] : cases) CHECK(outline(report) == expected);

  const Read quality(R"([{"check_name":"R","description":"M","severity":"minor","fingerprint":"1",
      "location":{"path":"a.js","lines":{"begin":3,"end":3}}}])");
  CHECK(quality.where(quality.only().places.at(0)) == "a.js:3");
}

TEST_CASE("linters: a failed run is not a clean scan") {
  for (const auto* report :
       {R"({"errors":[{"filename":"a.py","reason":"syntax error"}],"metrics":{"_totals":{}},"results":[]})",
        R"([{"source":"a.css","errored":true,"warnings":[],"invalidOptionWarnings":[{"text":"Bad option"}]}])",
        R"({"Issues":null,"Report":{"Error":"no go files"}})", R"({"type":"error","path":"a","msg":"denied"})",
        R"({"shop":{"printf":{"error":"analysis skipped due to errors in package"}}})",
        "<checkstyle version='8'><file name='A.java'><exception>boom</exception></file></checkstyle>"}) {
    CAPTURE(report);
    CHECK_CONTAINS(refusal_of(report), "not count as a clean scan");
  }
  CHECK_CONTAINS(refusal_of(R"({"generalDiagnostics":[7]})"), "none of its entries");
  CHECK(Read("{}\n{}\n").findings.empty());
  CHECK_THROWS(Read("{}\n{}\nvet: no space left\n"));
}

TEST_CASE("linters: truncated XML is an error, and custom entities are not expanded") {
  const std::string whole =
      "<?xml version='1.0'?>\n<!DOCTYPE checkstyle [<!ENTITY e 'expanded'>]>\n<checkstyle version='8'>\n"
      "<file name='a'><error line='1' message='&e;' source='R'/></file>\n</checkstyle>";
  CHECK(Read(whole).only().title == "&e;");
  for (std::size_t size = 6; size < whole.size(); ++size) {
    CAPTURE(size);
    CHECK_CONTAINS(refusal_of(whole.substr(0, size)), "cut off");
  }
}

TEST_CASE("linters: markdownlint's fixes keep the file's line ends, and remove blank lines at its end") {
  const auto entry = [](int line, std::string_view fix) {
    return fmt::format(R"({{"fileName":"a.md","lineNumber":{},"ruleNames":["MD"],"fixInfo":{{{}}}}})", line, fix);
  };
  const TestRepo repo(Files{{"a.md", "😀 a  \r\n# B\r\n\r\n\r\n"}});
  const Strings entries{entry(1, R"("editColumn":5,"deleteCount":2)"), entry(2, R"("insertText":"\n")"),
                        entry(4, R"("deleteCount":-1)"), entry(5, R"("deleteCount":-1)")};
  CHECK(repo.fix({repo.report('[' + join(entries, ",") + ']'), "--all"}).fixed.size() == 4);
  CHECK(repo.head("a.md") == "😀 a\r\n\r\n# B\r\n");
}

TEST_CASE("linters: only what a tool's own fixer applies is safe") {
  const TestRepo repo(Files{{"a.txt", "\uFEFFteh ned\n"},
                            {"a.css", "\uFEFF/*😀*/a{top:0px}\n"},
                            {"a.go", "// é one two\n"},
                            {"b.go", "f(x)\n"}});
  const auto report = repo.report(R"json(
{"type":"typo","path":"a.txt","line_num":1,"byte_offset":3,"typo":"teh","corrections":["the"]}
{"type":"typo","path":"a.txt","line_num":1,"byte_offset":7,"typo":"ned","corrections":["need","end"]}
{"type":"typo","path":"a.txt","byte_offset":0,"typo":"a","corrections":["b"]}
{"type":"binary_file","path":"a.png"}
{"source":"a.css","errored":true,"warnings":[{"line":1,"rule":"R","text":"M","fix":{"range":[13,15],"text":""}}]}
{"Issues":[{"FromLinter":"L","Text":"M","Pos":{"Filename":"a.go","Line":1},"SuggestedFixes":[{"TextEdits":[
  {"Pos":6,"End":9,"NewText":"w6k="},{"Pos":9,"End":13,"NewText":null}]}]}]}
{"shop":{"printf":[{"posn":"b.go:1:3","message":"M","suggested_fixes":[{"edits":[
  {"filename":"b.go","start":2,"end":2,"new":"s, "}]}]}]}})json");
  CHECK(repo.fix({report, "--all"}).fixed.size() == 3);
  CHECK(repo.head("a.css") == "\uFEFF/*😀*/a{top:0}\n");
  CHECK(repo.head("a.go") == "// é é\n");
  CHECK(repo.fix({report, "--all", "--allow", "unknown,unsafe"}).fixed.size() == 1);
  CHECK(repo.head("b.go") == "f(s, x)\n");
  CHECK(repo.head("a.txt") == "\uFEFFthe ned\n");
}

TEST_CASE("linters: init writes a source for each linter that the project has set up") {
  const TestRepo repo(Files{{"a.py", ""},
                            {"pyproject.toml", "[tool.mypy]\nfiles = ['a.py']\n[tool.pyright]\n"},
                            {"package.json", "{}"},
                            {"biome.json", "{}"},
                            {"tsconfig.json", "{}"},
                            {"go.mod", "module shop\n"},
                            {".golangci.yml", "linters: {}\n"}});
  repo.fixwright({"init"});
  for (const auto* part : {"mypy --show-column-numbers --no-pretty\"", "pyright --outputjson", "biome lint",
                           "tsc --noEmit --pretty false", "go vet -json", "move to golangci-lint 2"})
    CHECK_CONTAINS(repo.read("fixwright.toml"), part);

  const TestRepo plain(Files{{"a.py", ""}, {"package.json", "{}"}});
  plain.fixwright({"init"});
  for (const auto* tool : {"mypy", "pyright", "biome", "tsc", "go vet"})
    CHECK_FALSE(contains(plain.read("fixwright.toml"), tool));
}

}  // namespace
}  // namespace fixwright::test
