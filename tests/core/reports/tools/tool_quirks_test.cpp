#include "core/sources/command_report.hpp"
#include "core/text/code_pages.hpp"
#include "tests/core/reports/read.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Returns the contents of the file `a` after all of the report's fixes.
std::string fixed(const std::string& text, const std::string& report, int status = 0) {
  const TestRepo repo(Files{{"a", text}});
  repo.fix({repo.report(report), "--all", "--allow", "unknown"}, status);
  return repo.head("a");
}

std::string sarif_by(const std::string& tool, int from, int to, const std::string& text) {
  return with(sarif({result("R", "a", 2, from, to, text)}), "demo", tool);
}

std::string suggestion(int from, int to, const std::string& text) {
  return fmt::format(R"({{"range":{{"start":{{"line":1,"column":{}}},"end":{{"line":1,"column":{}}}}},"text":"{}"}})",
                     from, to, text);
}

std::string rdjson(const std::string& tool, const Strings& suggestions, const std::string& more = {}) {
  return fmt::format(R"({{"source":{{"name":"{}"}},"message":"m","location":{{"path":"a"}},"suggestions":[{}]{}}})",
                     tool, join(suggestions, ","), more);
}

Strings options_of(const std::string& report) {
  const Read read(report);
  Strings options;
  for (const auto& option : read.only().options) {
    options.emplace_back(name(option.safety));
    for (const auto& edit : option.edits) options.back() += ' ' + edit.text;
  }
  return options;
}

std::string patched(const std::string& hunks, const std::string& header = {}) {
  return findings({R"({"id":"P","title":"t","patch":)" + json_string(header + "--- a/a\n+++ b/a\n" + hunks) + '}'});
}

/// Returns the number of findings, or the reason why the command counts as failed.
std::string outcome(int status, const std::string& out, const std::string& err = {}) {
  try {
    const Exit exit{.status = status, .out = out, .err = err};
    return std::to_string(read_command_report(exit, std::nullopt, {}, "/nonexistent").report.findings.size());
  } catch (const Error& error) {
    return error.what();
  }
}

TEST_CASE("quirks: gcc's SARIF counts screen cells") {
  CHECK(fixed("x\n\ta\tteh;\n", sarif_by("GNU C17", 17, 20, "the")) == "x\n\ta\tthe;\n");
  CHECK(fixed("x\n/*日本é*/teh;\n", sarif_by("GNU C++17", 10, 13, "the")) == "x\n/*日本é*/the;\n");
  CHECK(fixed("x\nteh\t;\n", sarif_by("GNU C17", 1, 8, "the")) == "x\nthe\t;\n");
}

TEST_CASE("quirks: Semgrep counts bytes, and repeats whole lines") {
  const std::string text = "x\r\n  é = load(a)  # in\r\n";
  CHECK(fixed(text, sarif_by("Semgrep OSS", 8, 15, "  é = safe(a)  # in")) == with(text, "load", "safe"));
  CHECK(fixed(text, sarif_by("Semgrep OSS", 8, 15, "safe(a)"), 1) == text);
}

TEST_CASE("quirks: Biome counts code points, and its older advice is not code") {
  CHECK(fixed("é teh\n", rdjson("Biome", {suggestion(3, 6, "the")}, R"(,"severity":"ERROR")")) == "é the\n");
  const Read older(rdjson("Biome", {suggestion(3, 6, "Spell it right.")}));
  CHECK(older.only().options.empty());
  CHECK(older.only().related.at(0).note.view() == "Spell it right.");
}

TEST_CASE("quirks: alternatives in one list are options") {
  const Strings two{suggestion(1, 1, "a"), suggestion(1, 4, "b")};
  CHECK(options_of(rdjson("eslint", two)) == Strings{"manual a", "manual b"});
  CHECK(options_of(rdjson("eslint", two, R"(,"original_output":)" + json_string(R"({"ruleId":"r","fix":{}})"))) ==
        Strings{"unknown a", "manual b"});
  CHECK(options_of(rdjson("other", {suggestion(1, 1, "a"), suggestion(1, 1, "b")})) == Strings{"unknown a b"});
  CHECK(options_of(sarif({R"({"message":{"text":"m"},"fixes":[{"artifactChanges":[{"artifactLocation":{"uri":"a"},
      "replacements":[{"deletedRegion":{"charOffset":1,"charLength":4},"insertedContent":{"text":"which"}},
      {"deletedRegion":{"charOffset":1,"charLength":4},"insertedContent":{"text":"witch"}}]}]}]})"})) ==
        Strings{"manual which", "manual witch"});
}

TEST_CASE("quirks: a model's review is read under its usual keys") {
  const std::string issue = R"({"filePath":"a.c","lineNumber":3,"body":"Leak","location":"the loop","priority":1})";
  const auto review = R"({"summary":"One","severity":"low","issues":[)" + issue + "]}";
  for (const auto& text :
       {review, '[' + issue + ']',
        R"({"comments":[{"path":"a.c","start_line":3,"line":5,"body":"b","severity":"P1"}]})" + std::string(),
        R"({"type":"result","result":"Done","structured_output":)" + review + '}',
        R"({"type":"system"} {"type":"result","result":)" + json_string("See:\n```json\n" + review + "\n```") + '}'}) {
    CAPTURE(text);
    const Read read(text);
    CHECK(read.where(read.only().places.at(0)) == "a.c:3");
    CHECK(read.only().severity == Severity::high);
  }
  CHECK(Read(findings({prose_finding("A", "a", R"("severity":"Nit")")})).only().severity == Severity::low);
  CHECK(Read(R"({"summary":"Fine","severity":"low","issues":[]})").findings.empty());
  CHECK_CONTAINS(refusal_of(R"({"type":"result","is_error":true,"result":"[]"})"), "run failed");
  CHECK_CONTAINS(refusal_of(R"({"type":"result","result":"Looks good"})"), "report: ");
}

TEST_CASE("quirks: text that a code page has garbled is refused, and other text is accepted") {
  for (const auto* text : {"caf├⌐", "caf├®", "cafÃ©", "cafГ©", "caf\uFFFD"}) CHECK(is_garbled(text, "café"));
  CHECK(is_garbled("ΓÇö", "ASCII"));
  for (const auto* text : {"café", "сад", "“CAFÉ”", "─┐", "日本", "😀"}) CHECK_FALSE(is_garbled(text, "ASCII"));
  CHECK_FALSE(is_garbled("'Ã©'", "\"Ã©\" is é"));
  CHECK(fixed("x\nf'é'\n", sarif_by("demo", 1, 5, "'├⌐'"), 1) == "x\nf'é'\n");
  CHECK(fixed("'é'; teh; and more\n", R"([{"filePath":"a","source":"'├⌐'; teh; and more\n","messages":[
      {"message":"m","line":1,"column":6,"fix":{"range":[5,8],"text":"the"}}]}])") == "'é'; the; and more\n");
}

TEST_CASE("quirks: a tool that failed is never a clean scan") {
  const auto one = findings({prose_finding("A", "a")});
  CHECK(outcome(1, "[]") == "0");
  CHECK(outcome(0, "", "warning: no files found\n12:30:01 done") == "0");
  CHECK(outcome(0, "All checks passed!\n") == "0");
  CHECK(outcome(134, one) == "1");
  CHECK(outcome(0, "", one) == "1");
  CHECK_CONTAINS(outcome(1, ""), "no report");
  CHECK_CONTAINS(outcome(2, "[]"), "means that it failed");
  CHECK(outcome(0, "", "a.c:3:1: warning: unused") == "1");
  CHECK_CONTAINS(outcome(0, "", "a.c:3 is odd"), "2>&1");
  CHECK_CONTAINS(outcome(0, "[]", "sh: 1: lint: not found"), "printed an error");
  CHECK_CONTAINS(outcome(0, sarif({}, R"("results":null)")), "has no results");
  CHECK_CONTAINS(refusal_of(sarif({}, R"("invocations":[{"executionSuccessful":false}])")),
                 "not count as a clean scan");
  CHECK_CONTAINS(refusal_of(R"({"reason":"build-finished","success":false})"), "build failed");
}

TEST_CASE("quirks: a comparing check fails when its tool stops finishing, though findings remain") {
  const TestRepo repo(Files{{"a", "one\ntwo\n"}});
  repo.write("fixwright.toml",
             "[[check]]\nname = 'lint'\ncompare = true\n"
             "command = 'if grep -q broken a; then cat $SIDE/broken; else cat $SIDE/sound; fi'\n");
  const Strings old{result("R", "a", 1, 1, 2, "x")};
  repo.report(sarif(old), "sound");
  repo.report(sarif(old, R"("invocations":[{"executionSuccessful":false}])"), "broken");
  CHECK(repo.fix({repo.report(findings({finding("A", "a", "two", "broken")})), "--all"}, 1).failed ==
        Codes{{"A", "check-failed"}});
  CHECK(repo.fix({repo.report(findings({finding("B", "a", "two", "fine")})), "--all"}).fixed == Strings{"B"});
}

TEST_CASE("quirks: either of ruff's deletions in a block lands, but never both") {
  const auto deletion = [](const std::string& id, const std::string& line) {
    return finding(id, "a.py", line, "", R"("tool":"ruff")");
  };
  for (const auto* strategy : {"per-fix", "per-file", "none"}) {
    CAPTURE(strategy);
    const TestRepo repo(Files{{"a.py", "def f():\n    import os\n    # why\n    pass\nf()\n"}});
    const auto report = repo.report(findings({deletion("A", "    import os\n"), deletion("B", "    pass\n")}));
    CHECK(repo.fix({report, "--all", "--commit", strategy, "--dry-run"}, 1).failed == Codes{{"B", "conflict"}});
    CHECK(repo.fix({report, "--select", "B=A", "--commit", strategy}).fixed == Strings{"B"});
    CHECK(repo.fix({report, "--all", "--commit", strategy}, 1).failed == Codes{{"A", "conflict"}});
    CHECK(repo.read("a.py") == "def f():\n    import os\n    # why\nf()\n");
  }
}

TEST_CASE("quirks: an insertion without context moves with its neighbouring hunks, or is refused") {
  const auto patch = patched("@@ -1 +1 @@\n-a\n+A\n@@ -2,0 +3 @@\n+new\n@@ -4 +5 @@\n-d\n+D\n");
  CHECK(fixed("top\r\na\r\nb\r\nc\r\nd\r\n", patch) == "top\r\nA\r\nb\r\nnew\r\nc\r\nD\r\n");
  CHECK(fixed("a\nmore\nb\nc\nd\n", patch, 1) == "a\nmore\nb\nc\nd\n");
}

TEST_CASE("quirks: a patch's index line identifies the version that it was made from") {
  TestRepo repo(Files{{"a", numbered(9)}});
  const auto header = "index " + repo.sh("git rev-parse HEAD:a").substr(0, 7) + "..1234567 100644\n";
  repo.write("a", "top\n" + numbered(9));
  repo.commit("Add a line");
  repo.fix({repo.report(patched("@@ -6,0 +7 @@\n+new\n", header)), "--all"});
  CHECK(repo.head("a") == "top\n" + with(numbered(9), "line 7;", "new\nline 7;"));
  const std::string unknown = "index 1234567..89abcde\n";
  CHECK(fixed("a\nb\n", patched("@@ -1,0 +2 @@\n+new\n", unknown), 1) == "a\nb\n");
  CHECK(fixed("a\nb\n", patched("@@ -1 +1 @@\n-a\n+A\n", unknown)) == "A\nb\n");
}

}  // namespace
}  // namespace fixwright::test
