#include <filesystem>

#include "tests/core/reports/read.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

namespace fs = std::filesystem;

Files files_in(const fs::path& directory) {
  Files files;
  if (!fs::exists(directory)) return files;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    auto path = entry.path().lexically_relative(directory);
    if (path.extension() == ".sample") path.replace_extension();
    if (entry.is_regular_file()) files[path] = read_file(entry.path()).value();
  }
  return files;
}

/// When two fixes conflict, either may win. This checks that each line comes from one of the two correct results.
void check_lines(const Files& tree, const Files& one, const Files& other) {
  for (const auto& [path, text] : tree) {
    for (const auto line : split(text, '\n'))
      CHECK_CONTAINS('\n' + one.at(path) + other.at(path), fmt::format("\n{}\n", line));
  }
}

/// Runs one recorded case. tests/cases/README.md describes the layout of its directory.
void check_case(const fs::path& directory) {
  const auto files = files_in(directory);
  const auto document = Document::parse(files.at("case.json")).value();
  const auto facts = document.root();
  const TestRepo repo(files_in(directory / "before"));
  const auto report = repo.report(replace_all(files.lower_bound("report.")->second, "@ROOT@", repo.root), "report");
  const auto kind = facts["kind"].text();
  const bool is_partly_unsupported = kind == "needs-cleanup" || kind == "one-at-a-time";

  const auto listed = repo.json({"list", report});
  CHECK(std::ssize(listed["findings"].items()) + listed["duplicates"].integer().value() +
            listed["hidden"].integer().value() >=
        facts["findings"].integer());
  auto arguments = facts["flags"].texts();
  // The fixes must be correct on their own, without a check to catch a broken file.
  if (is_partly_unsupported) arguments.clear();
  arguments.insert(arguments.begin(), {report, "--all"});
  const auto run = repo.fix(arguments, is_partly_unsupported || facts["conflict"].integer() > 0 ? 1 : 0);
  CHECK(repo.status().empty());

  if (kind == "needs-cleanup") {
    CHECK(run.failed.begin()->second == "unsupported");
    CHECK_FALSE(repo.try_sh("grep -E ': *,|, *,|[:,] *\\{' ./*").ok());
    return;
  }
  CHECK(std::ssize(repo.commits()) == facts["applied"].integer());
  for (const auto& [id, code] : run.failed) CHECK(code == "conflict");
  const auto expected = files_in(directory / (fs::exists(directory / "expected") ? "expected" : "after"));
  if (const auto other = files_in(directory / "expected-alt"); !other.empty())
    return check_lines(repo.tree(), expected, other);
  CHECK(repo.tree() == expected);
}

TEST_CASE("tools: each recorded report gives what the tool's own fixer gave") {
  std::size_t count = 0;
  for (const auto& entry : fs::directory_iterator(FIXWRIGHT_SOURCE_DIR "/tests/cases")) {
    if (!entry.is_directory()) continue;
    INFO(entry.path().filename());
    check_case(entry.path());
    ++count;
  }
  CHECK(count > 0);
}

std::string ruff(const std::string& applicability, const std::string& more = {}) {
  return fmt::format(R"({{{}"code":"X1","filename":"a.py","message":"Problem","location":{{"row":1,"column":1}},)"
                     R"("fix":{{"applicability":"{}","edits":[{{"content":"b","location":{{"row":1,"column":1}},)"
                     R"("end_location":{{"row":1,"column":2}}}}]}}}})",
                     more, applicability);
}

std::vector<Safety> safeties(const ReportedFinding& finding) {
  std::vector<Safety> all;
  all.reserve(finding.options.size());
  for (const auto& option : finding.options) all.push_back(option.safety);
  return all;
}

TEST_CASE("tools: an empty report of each format is a clean scan") {
  for (const auto* empty : {"[]", "[]\n[]\n", R"({"comments":[]})", R"({"diagnostics":[]})", "findings: []",
                            R"([{"filePath":"a.js","messages":[]}])", R"({"reason":"build-finished","success":true})",
                            "MainSourceFile: a.c\nDiagnostics: []\n"}) {
    CAPTURE(empty);
    CHECK(Read(empty).findings.empty());
    CHECK(Read(empty).warnings.empty());
  }
}

TEST_CASE("tools: ruff's JSON lines keep each fix's safety") {
  const Read read(join({ruff("safe"), ruff("unsafe"), ruff("displayonly")}, "\n"));
  REQUIRE(read.findings.size() == 3);
  CHECK(safeties(read.findings[0]) == std::vector{Safety::safe});
  CHECK(safeties(read.findings[1]) == std::vector{Safety::unsafe});
  CHECK(safeties(read.findings[2]) == std::vector{Safety::manual});
}

TEST_CASE("tools: an edit with missing text is not a deletion") {
  const Read read(ruff("safe") + '\n' + with(ruff("safe"), R"("content":"b",)", ""));
  CHECK(read.findings.size() == 1);
  CHECK_CONTAINS(read.warnings, "`text` is missing");
  CHECK_CONTAINS(Read(R"([{"filePath":"a.js","messages":[]},{"filePath":"b.js","messages":[{"message":"m"},
      {"message":"m","fix":{"range":[0,1]}}]}])")
                     .warnings,
                 "`text` is missing");
}

TEST_CASE("tools: a fix in a notebook is unsupported") {
  const TestRepo repo{{{"a.ipynb", "{}\n"}}};
  const auto run = repo.fix({repo.report(ruff("safe", R"("filename":"a.ipynb","cell":2,)")), "--all"}, 1);
  CHECK(run.failed.begin()->second == "unsupported");
  CHECK(repo.untouched());
}

TEST_CASE("tools: several reports make one plan, and a repeated finding counts once") {
  const TestRepo repo{{{"a.py", "a\n"}, {"b.c", "b\n"}}};
  const auto one = repo.report(ruff("safe"), "one");
  const auto again = repo.report('[' + ruff("safe", fmt::format(R"("filename":"{}/a.py",)", repo.root)) + ']', "again");
  const auto other = repo.report(findings({finding("B-1", "b.c", "b", "c")}), "other");
  CHECK(repo.json({"list", one, again, other})["duplicates"].integer() == 1);
  CHECK(repo.fix({one, again, other, "--all"}).fixed.size() == 2);
  CHECK(repo.tree() == Files{{"a.py", "b\n"}, {"b.c", "c\n"}});
}

TEST_CASE("tools: ESLint's fixes are unsupported when it has fixed the text itself") {
  const Read read(R"({"metadata":{"rulesMeta":{}},"results":[{"filePath":"a.js","output":"x","suppressedMessages":[{}],
      "messages":[{"ruleId":"semi","severity":2,"message":"m","line":1,"fix":{"range":[0,0],"text":";"}}]}]})");
  CHECK_CONTAINS(read.only().options.at(0).unsupported_reason, "without --fix");
  CHECK(read.hidden == 1);
}

TEST_CASE("tools: ShellCheck's fixes that change word splitting or globbing are unsafe") {
  if (!available("shellcheck")) return;
  const TestRepo repo(Files{{"a.sh", "#!/bin/bash\nls $1\necho \"${2#$3}\"\necho \"`date`\"\n"}});
  const auto report = repo.report(repo.try_sh("shellcheck --format json1 a.sh").out);
  repo.fix({report, "--all"});
  CHECK(repo.head("a.sh") == "#!/bin/bash\nls $1\necho \"${2#$3}\"\necho \"$(date)\"\n");
  repo.fix({report, "--all", "--allow", "unsafe"});
  CHECK_CONTAINS(repo.head("a.sh"), "ls \"$1\"");
}

TEST_CASE("tools: ShellCheck's quotes go around its braces, in whichever order they come") {
  const auto comment = [](int code, int end_of_opening, std::string_view opening, std::string_view closing) {
    const auto part = [](int from, int to, std::string_view point, std::string_view text) {
      return fmt::format(R"({{"line":1,"endLine":1,"column":{},"endColumn":{},"insertionPoint":"{}","precedence":7,)"
                         R"("replacement":{}}})",
                         from, to, point, json_string(text));
    };
    return fmt::format(R"({{"file":"a.sh","line":1,"column":6,"endColumn":8,"level":"style","code":{},"message":"m",)"
                       R"("fix":{{"replacements":[{},{}]}}}})",
                       code, part(6, end_of_opening, "afterEnd", opening), part(8, 8, "beforeStart", closing));
  };
  const auto quotes = comment(2248, 6, "\"", "\"");
  const auto braces = comment(2250, 7, "${", "}");
  for (const auto& comments : {quotes + ',' + braces, braces + ',' + quotes}) {
    const TestRepo repo{{{"a.sh", "echo $x\n"}}};
    repo.fix({repo.report(R"({"comments":[)" + comments + "]}"), "--all"});
    CHECK(repo.head("a.sh") == "echo \"${x}\"\n");
  }
  CHECK_CONTAINS(Read('[' + quotes + ']').only().options.at(0).unsupported_reason, "json1");
}

TEST_CASE("tools: rustc's single machine-applicable suggestion is safe, and alternatives are not") {
  const auto span = [](std::string_view text, std::string_view applicability) {
    return fmt::format(R"({{"file_name":"a.rs","byte_start":0,"byte_end":1,"suggested_replacement":"{}",)"
                       R"("suggestion_applicability":"{}"}})",
                       text, applicability);
  };
  const auto with_children = [&](const Strings& spans) {
    const Read read(fmt::format(R"({{"level":"warning","message":"m","spans":[{}],"children":[{{"spans":[{}]}}]}})",
                                span("", ""), join(spans, R"(]},{"spans":[)")));
    return safeties(read.only());
  };
  const auto certain = span("a", "MachineApplicable");
  using enum Safety;
  CHECK(with_children({certain, span("b", "MaybeIncorrect")}) == std::vector{safe, manual});
  CHECK(with_children({certain, span("b", "MachineApplicable")}) == std::vector{manual, manual});
  CHECK(with_children({certain + ',' + span("b", "MachineApplicable")}) == std::vector{manual, manual});
  CHECK(with_children({span("b", "HasPlaceholders")}) == std::vector{manual});
}

/// Returns clang-tidy's report on the name `Old` in a.h, from checking `unit`, which also uses that name.
std::string rename_report(const std::string& unit) {
  return fmt::format(R"(---
MainSourceFile: {0}
Diagnostics:
  - DiagnosticName: readability-identifier-naming
    DiagnosticMessage:
      Message: invalid case style
      FilePath: a.h
      FileOffset: 4
      Replacements:
        - {{FilePath: a.h, Offset: 4, Length: 3, ReplacementText: old}}
        - {{FilePath: {0}, Offset: 0, Length: 3, ReplacementText: old}}
    Level: Warning
)",
                     unit);
}

TEST_CASE("tools: clang-tidy's renaming reaches the uses in every translation unit") {
  const TestRepo repo{{{"a.h", "int Old();\n"}, {"a.c", "Old();\n"}, {"b.c", "Old();\n"}}};
  const Files renamed{{"a.h", "int old();\n"}, {"a.c", "old();\n"}, {"b.c", "old();\n"}};
  SECTION("as one commit, from one report") {
    repo.fix({repo.report(rename_report("a.c") + rename_report("b.c")), "--all"});
    CHECK(repo.commits().size() == 1);
  }
  SECTION("from a report for each unit") {
    repo.fix({repo.report(rename_report("a.c"), "a.yaml"), repo.report(rename_report("b.c"), "b.yaml"), "--all"});
  }
  CHECK(repo.tree() == renamed);
}

TEST_CASE("tools: clang-tidy's fixes are not safe in a unit that did not compile") {
  const Read read(rename_report("a.c") + "  - {DiagnosticName: clang-diagnostic-error, Message: no such header}\n");
  CHECK(safeties(read.findings.at(0)) == std::vector{Safety::unknown});
  CHECK_CONTAINS(read.warnings, "compiler errors");
}

TEST_CASE("tools: gcc's columns may count from 0, and must be in bytes") {
  const std::string report = R"([{"kind":"warning","option":"-Wx","message":"m","column-origin":0,"locations":[],
      "fixits":[{"start":{"file":"a.c","line":1,"byte-column":3},"next":{"line":1,"byte-column":6},"string":"the"}]}])";
  const TestRepo repo{{{"a.c", "é teh\n"}}};
  repo.fix({repo.report("[]\n" + report + "\ncompilation terminated.\n"), "--all", "--allow", "unknown"});
  CHECK(repo.head("a.c") == "é the\n");
  CHECK_CONTAINS(Read(replace_all(report, "byte-column", "column")).only().options.at(0).unsupported_reason,
                 "not in bytes");
}

TEST_CASE("tools: rdjsonl counts bytes, and a suggestion without columns takes whole lines") {
  const auto line = [](const std::string& range, const std::string& text) {
    return fmt::format(R"({{"message":"m","location":{{"path":"a.go","range":{0}}},)"
                       R"("suggestions":[{{"range":{0},"text":"{1}"}}]}})"
                       "\n",
                       range, text);
  };
  const TestRepo repo{{{"a.go", "é teh\ntwo\nthree\nfour\n"}}};
  repo.fix({repo.report(line(R"({"start":{"line":1,"column":4},"end":{"line":1,"column":7}})", "the") +
                        line(R"({"start":{"line":2}})", "2") + line(R"({"start":{"line":3},"end":{"line":3}})", "") +
                        line(R"({"start":{"line":4,"column":2}})", "-")),
            "--all", "--allow", "unknown"});
  CHECK(repo.head("a.go") == "é the\n2\nf-our\n");
}

TEST_CASE("tools: GitLab's Code Quality format is listed, and says that it has no fixes") {
  const Read read(R"([{"check_name":"F401","description":"Unused","severity":"major","fingerprint":"1",
      "location":{"path":"a.py","positions":{"begin":{"line":3,"column":1},"end":{"line":3,"column":2}}}}])");
  CHECK(read.only().rule == "F401");
  CHECK(read.where(read.only().places.at(0)) == "a.py:3");
  CHECK_CONTAINS(read.warnings, "no fixes");
}

}  // namespace
}  // namespace fixwright::test
