#include <fmt/core.h>

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const Files namesakes{{"a.c", "int x;\n"},
                      {"lib/a.c", "int x;\n"},
                      {"web/a.c", "int x;\n"},
                      {"web/package.json", R"({"name": "@shop/web", "scripts": {"check": "cc", "lint": "cc"}})"},
                      {"lib/package.json", R"({"scripts": {"lint": "cc"}})"}};
const std::string warning_with_fix = "a.c:1:5: warning: odd\nfix-it:\"a.c\":{1:5-1:6}:\"y\"\n";

TEST_CASE("directories: a path starts where make, ninja, npm, pnpm or turbo ran the tool") {
  const TestRepo repo(namesakes);
  const Codes logs{{"make[1]: Entering directory '/ci/shop/lib'\n", "lib/a.c"},
                   {"make: Entering directory 'web'\nmake[1]: Entering directory 'lib'\n"
                    "make[1]: Leaving directory 'lib'\n",
                    "web/a.c"},
                   {"make: Entering directory 'lib'\nmake: Leaving directory 'lib'\n", "a.c"},
                   {"ninja: Entering directory `lib'\n", "lib/a.c"},
                   {"> @shop/web@1.0.0 check\n> cc\n\n", "web/a.c"},
                   {"> @shop/web@1.0.0 check\n##[group]Run cc\n", "a.c"},
                   {"> check\n> cc\n\n", "web/a.c"},
                   {"> lint\n> cc\n\n", "a.c"},
                   {"> @shop/web@1.0.0 all\n> lint\n\n", "web/a.c"},
                   {"> @shop/web@1.0.0 all\n> cc\n\n> Compiling\n", "web/a.c"},
                   {"cd lib && cc a.c\n##[group]Run cc\n", "a.c"},
                   {"web check$ cc\nlib check$ cc\nweb check: ", "web/a.c"},
                   {"@shop/web:check: ", "web/a.c"}};
  for (const auto& [start, file] : logs) {
    CAPTURE(start);
    const auto listed = repo.listed({repo.report(start + "a.c:1:5: warning: odd\n")}, "file");
    REQUIRE(listed.size() == 1);
    CHECK(listed.begin()->second == file);
  }
}

TEST_CASE("directories: a finding is unresolved if the log leaves it open which namesake it is in") {
  const TestRepo repo(Files{{"a.c", "int x;\n"},
                            {"lib/a.c", "long\tx;\r\n"},
                            {"package.json", R"({"scripts": {"lint": "cc"}})"},
                            {"lib/package.json", R"({"scripts": {"lint": "cc"}})"}});
  const std::string warning = "a.c:1:5: warning: odd\n";
  for (const auto& log : {"cd lib && cc a.c\n" + warning, "+ cd 'lib'\n+ cc a.c\n" + warning,
                          "##[group]Run cd lib; cc a.c\n" + warning, "> lint\n> cc\n\n" + warning + "\n> lint\n> cc\n",
                          warning + "    1 | long    x;\n      |         ^\n", warning + "long    x;\n        ^\n"}) {
    CAPTURE(log);
    const auto report = repo.report(log);
    const auto listed = repo.fixwright({"list", report}).out;
    CHECK_CONTAINS(listed, "a.c could be ");
    CHECK_CONTAINS(listed, "lib/a.c");
    CHECK(repo.listed({report, "--map-path", "a.c=lib/a.c"}, "file").begin()->second == "lib/a.c");
  }
  for (const auto* excerpt : {"    1 | int x;\n      |     ^\n", "    1 | char x;\n      |     ^\n"})
    CHECK_FALSE(contains(repo.fixwright({"list", repo.report(warning + excerpt)}).out, "lib/a.c"));
}

TEST_CASE("directories: `cd` tells apart the files that only subdirectories have") {
  const TestRepo repo(Files{{"web/src/a.ts", "x\n"}, {"api/src/a.ts", "y\n"}});
  const auto log = repo.report("cd web && tsc\nsrc/a.ts(1,1): error TS2304: No x\ncd api && tsc\n");
  const auto listed = repo.listed({log}, "file");
  REQUIRE(listed.size() == 1);
  CHECK(listed.begin()->second == "web/src/a.ts");
}

TEST_CASE("directories: a fix follows make, and is not applied while two makes are at work") {
  const TestRepo repo(namesakes);
  const std::string lib = "make[1]: Entering directory 'lib'\n";
  const auto unsure = repo.report(lib + "make[1]: Entering directory 'web'\n" + warning_with_fix, "both.log");
  CHECK_CONTAINS(repo.fixwright({"list", unsure, "--format", "json"}).out, "lib/a.c or web/a.c");
  CHECK(repo.fix({unsure, "--all", "--allow", "unknown"}, 1).fixed.empty());
  CHECK(repo.fix({repo.report(lib + warning_with_fix, "lib.log"), "--all", "--allow", "unknown"}).fixed.size() == 1);
  CHECK(repo.head("lib/a.c") == "int y;\n");
  CHECK(repo.head("a.c") + repo.head("web/a.c") == "int x;\nint x;\n");
}

const std::string gcc_json =
    R"([{"kind": "warning", "message": "odd", "locations": [{"caret": {"file": "a.c", "line": 1, "byte-column": 5}}],)"
    R"( "fixits": [{"start": {"file": "a.c", "line": 1, "byte-column": 5}, "next": {"file": "a.c", "line": 1, "byte-column": 6}, "string": "y"}]}])"
    "\n";
const std::string diff_of_a = "--- a.c\n+++ a.c\n@@ -1 +1 @@\n-int x;\n+int y;\n";

TEST_CASE("directories: data, a diff and standard error follow make, but never to a namesake at the top") {
  const bool has_namesake = GENERATE(false, true);
  const auto output = GENERATE(warning_with_fix, gcc_json, diff_of_a);
  const bool is_source = GENERATE(false, true);
  CAPTURE(has_namesake, output, is_source);
  const std::string entering = "make[1]: Entering directory 'lib'\n";
  const std::string leaving = "make[1]: Leaving directory 'lib'\n";
  Files files{{"lib/a.c", "int x;\n"}, {"web/a.c", "int x;\n"}, {"out.txt", entering + leaving}, {"err.txt", output}};
  if (has_namesake) files["a.c"] = "int x;\n";
  if (is_source)
    files["fixwright.toml"] =
        "[[source]]\nname = \"cc\"\ncommand = \"cat out.txt; ! grep -q x lib/a.c || cat err.txt >&2\"\n";
  const TestRepo repo(files);
  const auto report = is_source ? "--scan" : repo.report(entering + output + leaving);
  const bool is_sure = !has_namesake || (!is_source && output == warning_with_fix);
  CHECK(repo.fix({report, "--all", "--allow", "unknown"}, is_sure ? 0 : 1).fixed.size() == (is_sure ? 1 : 0));
  CHECK(repo.head("lib/a.c") == (is_sure ? "int y;\n" : "int x;\n"));
  CHECK(repo.head("web/a.c") == "int x;\n");
  if (has_namesake) CHECK(repo.head("a.c") == "int x;\n");
}

std::string source_config(std::string_view command, std::string_view cwd = ".") {
  return fmt::format("[[source]]\nname = \"cc\"\ncwd = \"{}\"\ncommand = '''{}'''\n", cwd, command);
}

TEST_CASE("directories: a source's own `cd` counts, from its `cwd`") {
  const std::string xml = "<log>\n<bug file='a.c' line='1' message='Unused variable x'/>\n</log>\n";
  const auto output = GENERATE_COPY(warning_with_fix, gcc_json, diff_of_a, xml);
  const std::string command = GENERATE("cd lib && cat out.txt", "(cd web; true); (cd 'lib'; cat out.txt)");
  CAPTURE(output, command);
  const TestRepo repo(Files{{"app/a.c", "int x;\n"},
                            {"app/lib/a.c", "int x;\n"},
                            {"app/lib/out.txt", output},
                            {"app/web/b.c", ""},
                            {"fixwright.toml", source_config(command, "app")}});
  CHECK_CONTAINS(repo.fixwright({"list", "--scan"}).out, "a.c could be ");
  if (output != xml) CHECK(repo.fix({"--all", "--allow", "unknown"}, 1).fixed.empty());
}

TEST_CASE("directories: data that follows make's return starts at the root") {
  const TestRepo repo(namesakes);
  const auto log = "make[1]: Entering directory 'lib'\n[]\nmake[1]: Leaving directory 'lib'\n" + gcc_json;
  CHECK(repo.fix({repo.report(log), "--all", "--allow", "unknown"}).fixed.size() == 1);
  CHECK(repo.head("a.c") == "int y;\n");
}

TEST_CASE("directories: equal findings whose file is in doubt are not merged") {
  const TestRepo repo(namesakes);
  CHECK(repo.listed({repo.report("cd lib && cc a.c\n" + warning_with_fix + warning_with_fix)}, "file").size() == 2);
}

TEST_CASE("directories: a tool that could not run in one directory fails the gate") {
  const std::string output = GENERATE("a.c:1:1: warning: odd", "[]", "make: Entering directory lib");
  const std::string failure = GENERATE("sh: 1: lint: not found", "make[1]: *** [Makefile:2: lint] Error 127");
  const std::string stream = GENERATE("", " >&2");
  CAPTURE(output, failure, stream);
  const TestRepo repo(Files{
      {"a.c", "int x;\n"},
      {"fixwright.toml", source_config(fmt::format("echo \"{}\"; echo \"{}\"{}; true", output, failure, stream))}});
  CHECK_CONTAINS(repo.fixwright({"list", "--scan", "--fail-on", "high"}, 2).err, failure);
}

TEST_CASE("directories: a source is clean if only make or npm has printed anything") {
  const auto scan = [](const std::string& output, int status, int expected) {
    const TestRepo repo(
        Files{{"out.txt", output}, {"fixwright.toml", source_config(fmt::format("cat out.txt; exit {}", status))}});
    repo.fixwright({"list", "--scan"}, expected);
  };
  for (const std::string output :
       {"\n> shop@1.0.0 lint\n> eslint .\n\n", "> lint\n> ruff check\n\nAll checks passed!\n",
        "make[1]: Entering directory 'lib'\nmake[1]: Leaving directory 'lib'\n"}) {
    CAPTURE(output);
    scan(output, 0, 0);
    scan(output, 1, 2);
  }
  scan("make: Nothing to be done for 'lint'.\n", 0, 2);
  scan("> shop@1.0.0 lint\n> eslint .\n\nSkipped\n", 0, 2);
}

TEST_CASE("directories: a fix-it does not edit a namesake whose line is not the compiler's excerpt") {
  const TestRepo repo(Files{{"util.c", "int r = p->colour;\n"}, {"lib/util.c", "int l = p->colour;\n"}});
  const auto log = [](std::string_view code) {
    return fmt::format(
        "util.c:1:12: error: no member\n    1 | {}\n      |            ^~~~~~\n"
        "fix-it:\"util.c\":{{1:12-1:18}}:\"color\"\n",
        code);
  };
  CHECK(repo.fix({repo.report(log("int l = p->colour;")), "--all", "--allow", "unknown"}, 1).fixed.empty());
  CHECK(repo.fix({repo.report(log("int r = p->colour;")), "--all", "--allow", "unknown"}).fixed.size() == 1);
  CHECK(repo.head("util.c") == "int r = p->color;\n");
}

}  // namespace
}  // namespace fixwright::test
