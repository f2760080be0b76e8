#include <fmt/core.h>

#include <random>

#include "tests/core/reports/read.hpp"

namespace fixwright::test {
namespace {

const Strings record_files{"src/a.c", "b.c"};

Strings records_in(const std::string& text) {
  const Read report(text, record_files);
  Strings all;
  for (const auto& finding : report.findings) {
    all.push_back(fmt::format("{} {} {} {}", finding.places.empty() ? "-" : report.where(finding.places[0]),
                              name(finding.severity), finding.rule, finding.title));
  }
  return all;
}

TEST_CASE("records: a file, a line and a message are found under usual keys, in parents and in map keys") {
  for (const auto* text : {
           R"([{"RuleID": "R", "File": "src/a.c", "StartLine": 4, "Text": "Idle", "Level": "error"}])",
           R"({"src/a.c": [{"code": "R", "lnum": "4-5", "msg": "Idle", "type": "E"}]})",
           R"({"scans": [{"target": "src/a.c", "hits": [{"rule": {"id": "R", "severity": "high"}, "title": "Idle",
               "range": {"start": {"line": 3, "character": 0}, "end": {"line": 8, "character": 0}}}]}]})",
           R"({"checks": [{"id": "R", "level": "error", "text": "Idle", "seen": [{"at": "src/a.c:4:2"}]}]})",
           R"({"issues": [{"component": "shop:src/a.c", "line": 4, "rule": "R", "severity": "MAJOR", "message": "Idle"},
               {"component": "shop:b.c", "line": 1, "severity": "MAJOR", "message": "Gone", "status": "CLOSED"}]})",
           R"({"hits": [{"path": "src/a.c", "row": 4, "id": "R", "kind": "error", "msg": "Idle",
               "trace": [{"path": "b.c", "row": 1, "msg": "From here"}]}], "passed": [{"path": "b.c", "row": 1, "id": "S"}]})",
           R"(<scan><unit name="src/a.c"><hit beginline="4" rule="R" level="error">Idle</hit></unit></scan>)",
           R"(<?xml version="1.0"?><all><hit id="R" severity="Error"><where><file>src/a.c</file><line>4</line></where>
               <description>Idle</description></hit></all>)",
           R"([{"file": "src/a.c", "line": 4, "type": "ERROR", "source": "R", "hint": "Idle"}])",
           R"(<all><file name="src/a.c"><error line="4" source="R" severity="5">Idle</error></file></all>)",
           R"(<all><case name="src/a.c (4:1) fails" id="R"><failure type="error" message="Idle"/></case></all>)",
           R"(<all><error><id>R</id><what>Idle</what><stack><frame><file>/lib/c.c</file><line>9</line></frame>
               <frame><file>src/a.c</file><line>4</line></frame></stack></error></all>)",
           R"([{"path": "src/a.c", "id": "R", "level": "error", "text": "Idle", "start_point": {"row": 3}}])",
           "- source_file: src/a.c\n  hits:\n  - code: R\n    lineno: 4\n    level: error\n    text: Idle\n",
       }) {
    CAPTURE(text);
    CHECK(records_in(text) == Strings{"src/a.c:4 high R Idle"});
  }
}

TEST_CASE("records: one with no named level takes it from a language server's number, or from its message") {
  const std::string range = R"("range": {"start": {"line": 3, "character": 0}}, )";
  const std::vector<std::pair<std::string, std::string>> records{
      {range + R"("severity": 1, "message": "Idle")", "high  Idle"},
      {range + R"("severity": 4, "message": "Idle")", "low  Idle"},
      {range + R"("severity": 9, "message": "Idle")", "medium  Idle"},
      {R"("line": 4, "severity": 1, "text": "Idle")", "medium  Idle"},
      {R"("line": 4, "text": "[error] Idle")", "high  [error] Idle"},
      {R"("line": 4, "text": "Error is ignored")", "medium  Error is ignored"},
      {R"("line": 4, "level": "low", "text": "error: Idle")", "low  error: Idle"}};
  for (const auto& [members, expected] : records)
    CHECK(records_in(R"({"hits": [{"path": "b.c", )" + members + "}]}") == Strings{"b.c:4 " + expected});
}

TEST_CASE("records: each one is read once, however they are grouped and nested") {
  const auto seed = GENERATE(1U, 2U);
  CAPTURE(seed);
  std::mt19937 random(seed);
  const Strings line_keys{"line", "lineNumber", "start_line", "Row"};
  for (int round = 0; round < 200; ++round) {
    Strings groups;
    Strings expected;
    for (auto group = 1 + random() % 3; group > 0; --group) {
      const auto& file = record_files[random() % 2];
      Strings items;
      for (auto item = 1 + random() % 3; item > 0; --item) {
        auto line = fmt::format(R"("{}": {})", line_keys[random() % line_keys.size()], expected.size() + 1);
        if (random() % 2 == 0) line = R"("position": {)" + line + '}';
        items.push_back(fmt::format(R"({{{}, "text": "Idle"}})", line));
        expected.push_back(fmt::format("{}:{} medium  Idle", file, expected.size() + 1));
      }
      const std::string_view layout = random() % 2 == 0 ? R"({{"{}": [{}]}})" : R"({{"unit": "{}", "hits": [{}]}})";
      groups.push_back(fmt::format(fmt::runtime(layout), file, join(items, ",")));
    }
    auto text = '[' + join(groups, ",") + ']';
    for (auto depth = random() % 6; depth > 0; --depth) text = R"({"data": )" + text + '}';
    CAPTURE(text);
    CHECK(records_in(text) == expected);
  }
}

TEST_CASE("records: an entry without a line or a file is kept") {
  CHECK(
      records_in(R"({"hits": [{"path": "b.c", "msg": "Long", "level": "error"}, {"msg": "Slow", "level": "note"}]})") ==
      Strings{"b.c:0 high  Long", "- low  Slow"});
}

TEST_CASE("records: an entry without a message is counted in a warning") {
  const Read report(R"([{"path": "b.c", "row": 1, "msg": "Long"}, {"path": "b.c", "row": 2, "level": "error"}])");
  CHECK(report.only().title == "Long");
  CHECK_CONTAINS(report.warnings, "1 line looks like a finding");
  const Read by_file(
      "hits:\n  b.c:\n    line: '1' \n    level: error.\n    msg: Long\n  src/a.c:\n    line: '2' \n    level: info\n",
      record_files);
  CHECK(by_file.only().severity == Severity::high);
  CHECK_CONTAINS(by_file.warnings, "1 line looks like a finding");
}

TEST_CASE("records: an empty list is a clean scan, unless errors or unknown entries are beside it") {
  for (const auto* text : {R"({"violations": [], "errors": []})", R"(<?xml version="1.0"?><pmd version="7"/>)"})
    CHECK(records_in(text).empty());
  for (const auto* text : {R"({"violations": [], "errors": ["no config"]})", R"({"success": false, "results": []})",
                           R"({"results": [], "errors": [{"message": "ENOENT"}]})",
                           R"({"Issues": [], "Build errors": {"b.c": [{"line": 1, "error": "no such import"}]}})"})
    CHECK_CONTAINS(refusal_of(text, record_files), "not count as a clean scan");
  for (const auto* text : {R"({"warnings": [], "results": [{"a": 1, "b": [2]}]})", R"({"name": "shop", "main": "b.c"})",
                           R"({"time": "1", "level": "error", "file": "b.c", "lineno": 3, "msg": "A program's log"})"})
    CHECK_CONTAINS(refusal_of(text, record_files), "not a findings report");
}

}  // namespace
}  // namespace fixwright::test
