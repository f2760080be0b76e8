#include "core/reports/reviews/contract.hpp"
#include "core/reports/reviews/written_location.hpp"
#include "tests/core/reports/read.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Returns a report with one finding in a.c. `members` are in YAML's flow style.
std::string own_format_report(const std::string& members) {
  return "findings: [{id: A-1, title: Problem, location: a.c, " + members + "}]";
}

std::string report_with_patch(const std::string& diff) {
  return own_format_report("patch: " + json_string(diff));
}

TEST_CASE("own format: an option edits, creates and deletes in one commit") {
  const TestRepo repo{{{"a.c", "one\r\ntwo\r\none\r\n"}, {"old.c", "gone\n"}}};
  repo.fix({repo.report(own_format_report(R"(edits: [{old: "one\ntwo", new: "1\n2"}, {file: old.c, delete: true},
      {file: bin/run, new: "made\n", executable: true}, {file: ./a.c, old: one, new: last, line: 3}])")),
            "--all"});
  CHECK(repo.tree() == Files{{"a.c", "1\r\n2\r\nlast\r\n"}, {"bin/run", "made\n"}});
  CHECK(file_info(repo.root + "/bin/run").executable());
  CHECK(repo.commits().size() == 1);
}

TEST_CASE("own format: a line may be off, but `old` must be found once") {
  const TestRepo repo{{{"a.c", numbered(5) + "twice;\ntwice;\n"}}};
  const auto run = repo.fix(
      {repo.report(findings({prose_finding("A-1", "a.c", R"("edits":[{"old":"line 4;","new":"ok;","line":1}])"),
                             finding("A-2", "a.c", "twice;", "no;"), finding("A-3", "a.c", "absent", "no")})),
       "--all"},
      1);
  CHECK(run.failed == Codes{{"A-2", "stale"}, {"A-3", "stale"}});
  CHECK(repo.head("a.c") == with(numbered(5), "line 4;", "ok;") + "twice;\ntwice;\n");
}

TEST_CASE("own format: an edit is read in each form that people write") {
  for (const auto* members :
       {"options: [{label: Fix, edits: [{old: a, new: 2}]}]", "options: {edits: {OLD: a, New: '2'}}",
        "options: [{label: Fix, old: a, new: 2}]", "options: {A: {edit: {old: a, new: 2}}}",
        "edits: [{path: a.c, old: a, new: 2, line: null}]", "old: a, new: 2"}) {
    CAPTURE(members);
    const Read read(own_format_report(members));
    const auto& edit = read.only().options.at(0).edits.at(0);
    CHECK(Strings{read.files.at(edit.file).path, edit.old, edit.text} == Strings{"a.c", "a", "2"});
    CHECK(read.only().options[0].safety == Safety::safe);
  }
}

TEST_CASE("own format: an ambiguous edit makes its whole option unsupported") {
  const Codes causes{{R"({"old_string":"a","new":"b"})", "the key is `old`"},
                     {R"({"old":"a"})", "`new` is missing, or is not text"},
                     {R"({"old":"a","new":1.10})", "Put it in quotes"},
                     {R"({"old":"a","new":["b"]})", "`new` is missing, or is not text"},
                     {R"({"old":null,"new":"b","line":7})", "no `old`"},
                     {R"({"old":null,"new":"nullptr"})", "Put it in quotes"},
                     {R"({"old":"a","delete":true})", "removes its whole file"}};
  for (const auto& [edit, cause] : causes) {
    const Read read(findings(
        {prose_finding("A-1", "a.c", R"("options":[{"edits":[{"old":"x","new":"y"},)" + edit + R"(]},"Words"])")}));
    CHECK_CONTAINS(read.only().options.at(0).unsupported_reason, cause);
    CHECK_CONTAINS(read.warnings, cause);
    CHECK(read.only().options.at(1).letter == 'B');
  }
  CHECK_CONTAINS(Read(own_format_report("options: [Fix], edits: [{old: a, new: b}]")).warnings,
                 "Indent them under an option");
}

TEST_CASE("own format: a label may give its letter and complexity") {
  const Read read(
      own_format_report("options: ['C: Redesign [high]', First, {label: Second, complexity: Low, safety: risky}]"));
  Strings headings;
  for (const auto& option : read.only().options) headings.push_back(Option{option}.heading());
  CHECK(headings == Strings{"A: First", "B: Second [LOW]", "C: Redesign [HIGH]"});
  CHECK(read.only().options[1].safety == Safety::unknown);
}

TEST_CASE("own format: a severity may have punctuation around it, and an unknown one gives a warning") {
  for (const std::string word : {"CRITICAL", "critical.", "**Critical**", "🔴 critical", "blocker"})
    CHECK(Read(own_format_report("severity: " + json_string(word))).only().severity == Severity::critical);
  const Read unknown(own_format_report("severity: not critical"));
  CHECK(unknown.only().severity == Severity::medium);
  CHECK_CONTAINS(unknown.warnings, "not critical");
}

TEST_CASE("own format: one bad finding is a warning") {
  const Read read(findings({"17", "{}", prose_finding("A-1", "a.c")}));
  CHECK(read.only().id == "A-1");
  CHECK_CONTAINS(read.warnings, "entry 2 is left out: it has no id, title or description");
  CHECK(Read('[' + prose_finding("A-1", "a.c") + ",null,3]").only().id == "A-1");
}

TEST_CASE("own format: the schema's example is read without a warning") {
  const auto schema = Document::parse(read_file(FIXWRIGHT_SOURCE_DIR "/docs/findings.schema.json").value()).value();
  const Read read(schema.root()["examples"].at(0).json());
  CHECK(read.warnings.empty());
  CHECK(read.only().options.at(0).edits.size() == 1);
}

TEST_CASE("unified diff: applying git's diff reproduces git's tree") {
  const TestRepo repo{{{"a.c", numbered(20)}, {"é.c", "-- note\nend"}, {"old.c", "gone\n"}, {"void.c", ""}}};
  repo.write("a.c", with(with(numbered(20), "line 2;\n", ""), "line 18;", "new;\n++ more;"));
  repo.write("é.c", "++ note\nend\n");
  repo.write("new dir/n.c", "made");
  repo.sh("rm old.c void.c && touch 'new dir/é.py' && git add -A");
  const auto wanted = repo.tree();
  for (const auto* context : {"-U3", "-U0"}) {
    const auto diff =
        repo.sh(fmt::format("git diff --cached --no-renames {0} {1} && git reset -q --hard {1}", context, repo.base));
    repo.fix({repo.report(report_with_patch(diff)), "--all"});
    CHECK(repo.tree() == wanted);
  }
}

TEST_CASE("unified diff: a hunk is found by its text, whatever its header says") {
  const TestRepo repo{{{"a.c", "one\r\n\r\ntwo\r\n"}}};
  for (const auto* diff :
       {"@@ -40,1 +40,9 @@\n one\n\n-two\n+2\n", "--- a.c\n+++ a.c\n@@ ... @@\n-two\n+2",
        "@@ -1 +1 @@\n one\n\n-two\n+2\n", "@@ -3,5 +3,5 @@\n-two\n+2\n\n\nThat is all.\n",
        "diff --git a/a.c b/a.c\nindex abcdefg..hijklmn 100644\n--- a/a.c\n+++ b/a.c\n@@\n-two\n+2\n"}) {
    repo.fix({repo.report(report_with_patch(diff)), "--all"});
    CHECK(repo.head("a.c") == "one\r\n\r\n2\r\n");
    repo.sh("git reset -q --hard " + repo.base);
  }
}

TEST_CASE("unified diff: a diff that cannot be applied in full is unsupported") {
  const Codes causes{{"Use a guard.", "no hunk"},
                     {"@@ b.c @@\n-a\n+b\n", "names b.c outside a header"},
                     {"@@\n-a\n+b\n*** Delete File: c.c\n", "not in the unified format"},
                     {"diff --git a/a.c b/a.c\ndeleted file mode 100644\nindex 1234567..0000000\n", "no hunk"},
                     {"--- a/a.c\n+++ b/b.c\n@@ -1 +1 @@\n-a\n+b\n", "renames"},
                     {"diff --git a/x b/x\nBinary files a/x and b/x differ\n", "not text"},
                     {"@@ -1 +1 @@\n-a\nprose\n+b\n", "outside any hunk"},
                     {"@@ @@\n+b\n", "no context"},
                     {"@@ -6,2 +6,3 @@\n+b\nunchanged\n  line\n", "no context"},
                     {"*** Update File: b.c\n@@\n-a\n+b\n", "names b.c outside a header"}};
  for (const auto& [diff, cause] : causes)
    CHECK_CONTAINS(Read(report_with_patch(diff), {"a.c", "b.c"}).only().options.at(0).unsupported_reason, cause);
}

TEST_CASE("review: a location is read as people write it") {
  const Codes locations{{"src/a.c", "src/a.c 0 0"},   {"src/a.c:12:3", "src/a.c 12 12"},
                        {"`a.c:12–14`", "a.c 12 14"}, {"a.c#L12-L14", "a.c 12 14"},
                        {"C:\\a.c:7", "C:\\a.c 7 7"}, {"a.c:99999999999", "a.c:99999999999 0 0"}};
  for (const auto& [text, parts] : locations) {
    const auto [path, region, column] = WrittenLocation::parse(text);
    CHECK(fmt::format("{} {} {}", path, region.line, region.end_line) == parts);
    CHECK(column == (text == "src/a.c:12:3" ? 3 : 0));
  }
}

TEST_CASE("review: every list of findings is read, with the severity that its key gives") {
  const auto with_item = [](std::string_view json) {
    return Read(replace_all(json, "ITEM", R"({"file": "a.c", "line": 3, "description": "Leak"})"));
  };
  for (const auto* json : {R"({"findings": [], "critical_issues": [ITEM]})", R"({"critical": [ITEM]})",
                           R"({"comments": [], "critical_bugs": [ITEM], "resolved_issues": [{"file": "b.c"}]})",
                           R"({"issues": {"critical": [ITEM]}})"}) {
    CAPTURE(json);
    CHECK(with_item(json).only().severity == Severity::critical);
  }
  CHECK(with_item(R"({"findings": [ITEM], "top_findings": [ITEM]})").findings.size() == 1);
  CHECK(Read(R"({"findings": [{"id": "G", "title": "Bugs", "items": [
      {"file": "a.c", "line": 3, "severity": "high", "description": "Leak"}]}]})")
            .findings.size() == 2);
}

TEST_CASE("own format: an edit or its option may name another file than the finding") {
  for (const auto* option : {R"({"label": "L", "edits": [{"file_path": "b.c", "old": "a", "new": "b"}]})",
                             R"({"label": "L", "file": "b.c", "edits": [{"old": "a", "new": "b"}]})"}) {
    const Read read(fmt::format(R"({{"findings": [{{"title": "T", "location": "a.c:1", "options": [{}]}}]}})", option));
    CHECK(read.files.at(read.only().options.at(0).edits.at(0).file).path == "b.c");
  }
}

TEST_CASE("review: each red-team layout gives its finding") {
  const std::string head = "id: RF-001, title: Problem, ";
  for (const auto& yaml : {
           "orchestrator_input: {findings: [{" + head + "severity: HIGH, affected_files: ['a.c:3']}]}",
           "pr_summary: {}\nfindings: [{" + head + "severity: HIGH, file_path: a.c, line_ranges: [[3, 5]]}]",
           "attack_results: {findings: [{" + head + "severity: HIGH, target: {file_path: a.c, line_numbers: [3, 5]}}]}",
           "executive_summary: Bad\nfindings: {critical: [], high: [{" + head + "file: a.c, line: '3'}]}",
       }) {
    CAPTURE(yaml);
    const Read read(yaml);
    CHECK(read.only().severity == Severity::high);
    CHECK(read.where(read.only().places.at(0)) == "a.c:3");
  }
  const Read input(
      "orchestrator_input: {mode: auto, pal_available: true, max_parallel: 2, commit_strategy: per-phase,"
      " policy: {auto_fix: {LOW: minimal}}, findings: []}");
  CHECK((input.requested.automatic && input.requested.import_conflicts));
  CHECK(input.requested.max_parallel == 2);
  CHECK(input.requested.commit_strategy == CommitStrategy::per_phase);
  CHECK(input.requested.policy.value().letter_for(Severity::low) == 'A');
}

TEST_CASE("review: fields with nonstandard names or values are still read") {
  const Read read(
      own_format_report("fix_strategy: Return early for an empty cart, root_cause: No guard, depends_on: 'B-1, ,B-2'"));
  CHECK(read.only().review->suggested_fix == "Return early for an empty cart");
  CHECK(read.only().review->root_cause == "No guard");
  CHECK(read.only().review->dependencies == Strings{"B-1", "B-2"});
  CHECK(Read(own_format_report("fix_strategy: Skip")).only().review->skip);
  CHECK(Read(own_format_report("status: false-positive")).hidden == 1);
}

TEST_CASE("review: a team review is joined by id with its sibling files, and a manifest narrows it") {
  const std::string run = ".workflow/.team/RV-shop/";
  const TestRepo repo{
      {{"a.c", numbered(5)},
       {run + "review/review-report.json",
        R"({"findings":[{"id":"A","severity":"high"},{"id":"B","severity":"low"}]})"},
       {run + "scan/scan-results.json", R"({"findings":[{"id":"A","title":"Joined","location":"a.c:4"}]})"},
       {run + "fix/fix-manifest.json", R"({"source":"/else/review/review-report.json","scope":"critical, high"})"}}};
  CHECK(repo.listed({}, "title") == Codes{{"A", "Joined"}, {"B", "B"}});
  CHECK(repo.listed({run + "fix/fix-manifest.json"}, "line") == Codes{{"A", "4"}});
}

TEST_CASE("review: an evaluation gives one finding for each ref, and a URL route is not a file") {
  const Read read(R"({"feature":"F07","failures":[{"kind":"gate","ref":"lint","message":"One","location":"a.ts:18"},
      {"kind":"observable-criterion","ref":"OC-01","message":"Wrong total","location":"GET /cart"},
      {"kind":"gate","ref":"lint","message":"Two","location":"b.ts:2"},{"kind":"test","ref":"unit","message":"Red"}]})");
  REQUIRE(read.findings.size() == 3);
  CHECK(read.findings[0].places.size() == 2);
  CHECK(read.findings[1].places.empty());
  CHECK_CONTAINS(read.findings[1].description, "GET /cart");
  CHECK(read.findings[2].review->test_failure);
}

TEST_CASE("review: a contract's gates and criteria are read by section") {
  CHECK(read_contract("## Quality Gates\r\nRun each.\r\n- [ ] `types` — no errors\r\n  anywhere\r\n* <lint: style>\r\n"
                      "## Surfaces\n- [ ] `cart` opens\n## Observable Criteria\n- [x] **OC-01** — zero\n") ==
        Codes{{"types", "`types` — no errors\nanywhere"}, {"lint", "<lint: style>"}, {"OC-01", "**OC-01** — zero"}});
}

}  // namespace
}  // namespace fixwright::test
