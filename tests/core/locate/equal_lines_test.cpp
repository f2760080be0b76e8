// These tests use a report whose line has an equal line elsewhere in the file.
#include <fmt/core.h>

#include "core/base/clock.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string function(const std::string& name) {
  return fmt::format("int {0}() {{\n  return old;\n}}\n\n", name);
}

/// Returns a report that replaces `old` on line 2, and quotes it.
std::string quoting_report(const TestRepo& repo) {
  const std::string region = R"({"startLine":2,"startColumn":10,"endColumn":13,"snippet":{"text":"old"}})";
  return repo.report(fmt::format(
      R"({{"version":"2.1.0","runs":[{{"tool":{{"driver":{{"name":"lint"}}}},"results":[{{"ruleId":"R1",)"
      R"("message":{{"text":"wrong"}},"locations":[{{"physicalLocation":{{"artifactLocation":{{"uri":"a.c"}},"region":{0}}}}}],)"
      R"("fixes":[{{"artifactChanges":[{{"artifactLocation":{{"uri":"a.c"}},"replacements":[{{"deletedRegion":{0},)"
      R"("insertedContent":{{"text":"new"}}}}]}}]}}]}}]}}]}})",
      region));
}

}  // namespace

TEST_CASE("equal lines: in a changed file, only a quotation that occurs once shows the place") {
  const bool is_repeated = GENERATE(false, true);
  TestRepo repo(Files{{"a.c", function("width")}});
  const auto report = quoting_report(repo);
  set_modified(report, now_ns() - 5'000'000'000);
  repo.write("a.c", is_repeated ? function("depth") + function("width") : function("width") + "int more;\n");
  repo.commit("feat: go on");
  CHECK(repo.listed({report}).begin()->second == (is_repeated ? "stale" : "open"));
}

TEST_CASE("equal lines: a fix is not made again while its result is elsewhere in the file") {
  const std::string rewrite = GENERATE("true", "git commit -q --amend --no-edit --signoff");
  TestRepo repo(Files{{"a.c", "start();\nopen();\nsum = old(all);\nclose();\nstop();\n"}});
  const auto report = repo.report(sarif({result("R", "a.c", 3, 7, 10, "new")}));
  repo.fix({report, "--all", "--allow", "unknown"});
  repo.sh(rewrite);
  repo.write("a.c", "sum = new(all);\nstart();\nopen();\nsum = old(all);\nclose();\nstop();\n");
  repo.commit("feat: sum twice");
  CHECK(repo.fix({report, "--all", "--allow", "unknown"}).fixed.empty());
  CHECK(repo.untouched());
}

TEST_CASE("equal lines: the source says whether a report that looks new means this function") {
  const std::string flawed = GENERATE("depth", "width");
  const auto source = fmt::format(
      "[[source]]\nname = 'lint'\ncommand = '''awk '/{}/ {{ print \"a.c:\" NR + 1 \":10: error: wrong [R1]\" }}' "
      "a.c'''\n",
      flawed);
  const TestRepo repo(Files{{"a.c", function("depth") + function("width")}, {"fixwright.toml", source}});
  const bool is_right = flawed == "depth";
  const auto run = repo.fix({quoting_report(repo), "--all", "--allow", "unknown"}, is_right ? 0 : 1);
  CHECK(run.fixed.size() == (is_right ? 1 : 0));
  CHECK(repo.untouched() == !is_right);
}

}  // namespace fixwright::test
