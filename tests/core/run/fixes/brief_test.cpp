#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// Returns a finding of the rule `id` in the file `id`, with one option that has edits.
std::string finding_of_safety(const std::string& id, const std::string& safety) {
  return prose_finding(id, id,
                       fmt::format(R"("rule": "{}", "options": [{{"label": "Use the hint", "safety": "{}",)"
                                   R"( "edits": [{{"old": "old", "new": "hinted"}}]}}])",
                                   id, safety));
}

TEST_CASE("briefs: a fix that needs judgement is a suggestion, unless the config asks for a person") {
  const TestRepo repo(Files{{"allowed", "old\n"},
                            {"unsafe", "old\n"},
                            {"manual", "old\n"},
                            {"ours", "old\n"},
                            {"fixwright.toml",
                             "[[rule]]\nmatch = ['ours']\nsafety = 'manual'\n"
                             "[policy]\nauto_fix.MEDIUM = 'minimal'\nauto_fix.HIGH = 'minimal'\n"
                             "constraints.require_tests = false\n"
                             "[[fixer]]\nname = 'f'\ncommand = 'cat >> $SIDE/log; echo judged > {files}'\n"}});
  const auto report =
      repo.report(findings({finding_of_safety("allowed", "unknown"), finding_of_safety("unsafe", "unsafe"),
                            finding_of_safety("manual", "manual"), finding_of_safety("ours", "unsafe")}));
  const std::string selecting = GENERATE("--all", "--auto");
  CHECK(repo.fix({report, selecting}).fixed.empty());
  const auto run = repo.fix({report, selecting, "--allow", "unknown", "--fixer", "f"});
  CHECK(run.skipped == Codes{{"ours", "safety"}});
  CHECK(repo.head("allowed") + repo.head("unsafe") + repo.head("manual") == "hinted\njudged\njudged\n");
  const auto briefs = join(repo.log(), "\n");
  CHECK_CONTAINS(briefs, "Use the hint (safety: unsafe)");
  CHECK_CONTAINS(briefs, "> +hinted");
  CHECK_FALSE(contains(lower(repo.sh("git log -1 --format=%B -- unsafe")), "the hint"));
}

TEST_CASE("briefs: the commands that will judge the change are named, and no others") {
  const TestRepo repo(Files{{"a.py", "old\n"}, {"fixwright.toml", R"(
source = [{name = "types", command = "true types", files = ["*.py"]},
          {name = "slow", command = "true slow", prove = false},
          {name = "web", command = "true web", files = ["*.js"]}]
check = [{name = "tests", command = "true tests"}, {name = "docs", command = "true docs", files = ["*.md"]}]
)"}});
  repo.fix({repo.report(findings({prose_finding("A", "a.py")})), "--all", "--fixer",
            "cat > $SIDE/text; cp $FIXWRIGHT_BRIEF $SIDE/json; echo new > a.py"});
  const auto text = join(repo.log("text"), "\n");
  for (const auto* part : {"true types", "true tests", "restored before the commands run", ".fixwright-reply.json"})
    CHECK_CONTAINS(text, part);
  const auto json = Document::parse(join(repo.log("json"), "\n")).value();
  Strings judges;
  for (const auto judge : json.root()["judges"].items()) judges.push_back(judge["name"].text());
  CHECK(judges == Strings{"types", "tests"});
}

}  // namespace
}  // namespace fixwright::test
