#include <fmt/core.h>

#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

/// Returns a source that reports each line with `word` at the given level. It adds a line to $SIDE/<word> on each run.
std::string source_against(const std::string& word, const std::string& level, const std::string& more = {}) {
  return fmt::format(R"toml([[source]]
name = "{0}"
command = '''echo >> $SIDE/{0}; grep -n {0} *.txt /dev/null | sed -E 's/^([^:]*:[0-9]+):.*/\1:1: {1}: avoid {0} [X1]/' '''
files = ["*.txt"]
{2}
)toml",
                     word, level, more);
}

/// Returns the codes of the run's failures, or else the proofs of its fixes.
std::string outcome_of(const Run& run) {
  Strings words;
  for (const auto& [id, code] : run.failed) words.push_back(code);
  for (const auto& id : run.fixed) words.push_back(run.entries.at(id)["proof"].text());
  return join(words, " ");
}

TEST_CASE("judges: a source finds the one bad edit among many in a few scans") {
  Files files{{"fixwright.toml", source_against("broken", "error") + source_against("dusty", "warning")}};
  Strings items;
  for (int i = 0; i < 32; ++i) {
    const auto path = fmt::format("f{}.txt", i);
    files[path] = "old\n";
    items.push_back(finding(fmt::format("F-{}", i), path, "old", i == 11 ? "broken" : "dusty"));
  }
  const TestRepo repo(files);
  const auto run = repo.fix({repo.report(findings(items)), "--all"}, 1);
  CHECK(run.failed == Codes{{"F-11", "new-findings"}});
  CHECK_CONTAINS(run.entries.at("F-11")["error"].text(), "f11.txt:1: X1 avoid broken");
  CHECK(repo.commits().size() == 31);
  CHECK(repo.log("broken").size() <= 6);
}

TEST_CASE("judges: a source that fails is left out, unless the edit makes it fail") {
  const auto source = "[[source]]\nname = 'types'\ncommand = 'if grep -q crash *.txt; then exit 70; fi; echo []'\n";
  const TestRepo repo(Files{{"fixwright.toml", source}, {"a.txt", "one\n"}});
  CHECK(outcome_of(repo.fix({repo.report(findings({finding("A", "a.txt", "one", "crash")})), "--all"}, 1)) ==
        "new-findings");

  const TestRepo failing(Files{{"fixwright.toml", source}, {"a.txt", "one\ncrash\n"}});
  const auto run = failing.fix({failing.report(findings({finding("A", "a.txt", "one", "two")})), "--all"});
  CHECK(run.fixed == Strings{"A"});
  CHECK_CONTAINS(run.errors, "not checked for new findings of `types`");
}

TEST_CASE("judges: no source judges an undo, and none that is not asked for proofs judges at all") {
  const TestRepo repo(
      Files{{"fixwright.toml", source_against("broken", "error") + source_against("loose", "error", "prove = false")},
            {"a.txt", "broken\n"}});
  CHECK(repo.fix({repo.report(findings({finding("A", "a.txt", "broken", "loose")})), "--all"}).fixed == Strings{"A"});
  const auto scans = repo.log("broken").size();
  repo.fixwright({"undo"});
  CHECK(repo.head("a.txt") == "broken\n");
  CHECK(repo.log("broken").size() == scans);
  CHECK(repo.log("loose").empty());
}

TEST_CASE("judges: a source that prints a saved report refuses no edit that moves its lines") {
  const TestRepo repo(
      Files{{"fixwright.toml", "[[source]]\nname = 'saved'\ncommand = 'echo a.txt:3:1: error: wrong [X1]'\n"},
            {"a.txt", "one\ntwo\nthree\n"}});
  const auto run = repo.fix({repo.report(findings({finding("A", "a.txt", "one", "zero\none")})), "--all"});
  CHECK(run.fixed == Strings{"A"});
  CHECK_CONTAINS(run.errors, "does not look at the scratch checkout");
}

TEST_CASE("judges: a fixer may bring no finding above info, whichever source reports it") {
  const auto config =
      bad_word_source + source_against("dusty", "warning") + source_against("plain", "warning") +
      "[[rule]]\nmatch = ['X1']\nseverity = 'low'\n[[rule]]\nmatch = ['X1']\ntool = 'plain'\nseverity = 'info'\n";
  const TestRepo repo(Files{{"fixwright.toml", config}, {"a.txt", "one\nbad\n"}});
  CHECK(outcome_of(repo.fix({"--all", "--retries", "0", "--fixer", "sed -i s/bad/dusty/ a.txt"}, 1)) == "new-findings");
  CHECK(outcome_of(repo.fix({"--all", "--retries", "0", "--fixer", "sed -i s/bad/plain/ a.txt"})) == "rescan");
}

TEST_CASE("judges: a fixer's change must pass with the old tests and scripts") {
  const Files files{
      {"fixwright.toml", std::string(bad_word_source) + "[[check]]\nname = 'tests'\ncommand = 'sh run.sh'\n"},
      {"a.txt", "keep\nbad\n"},
      {"run.sh", "sh helpers/compare.sh\n"},
      {"helpers/compare.sh", "grep -qf tests/wanted a.txt\n"},
      {"tests/wanted", "keep\n"},
      {"notes.md", "one\n"}};
  const std::string wrong = "printf 'lost\\ngood\\n' > a.txt; ";
  const std::string right = "sed -i s/bad/good/ a.txt; ";
  const auto [fixer, expected] = GENERATE_COPY(
      table<std::string, std::string>({{wrong + "echo two > notes.md", "check-failed"},
                                       {wrong + "echo lost > tests/wanted", "silenced"},
                                       {wrong + "echo 'exit 0' > run.sh", "silenced"},
                                       {wrong + "echo true > helpers/compare.sh", "silenced"},
                                       {right + "echo good >> tests/wanted; echo all: > Makefile", "rescan"}}));
  INFO(fixer);
  const TestRepo repo(files);
  const bool lands = expected == "rescan";
  CHECK(outcome_of(repo.fix({"--all", "--retries", "0", "--fixer", fixer}, lands ? 0 : 1)) == expected);
  CHECK(repo.untouched() != lands);
}

TEST_CASE("judges: helpers, extended settings and new stubs are judge files") {
  const auto [path, expected] = GENERATE(table<std::string, std::string>({{"src/test-utils.js", "silenced"},
                                                                          {"config/rules.json", "silenced"},
                                                                          {"src/new.pyi", "silenced"},
                                                                          {"src/main.ts", "rescan"}}));
  INFO(path);
  const auto check = "[[check]]\nname = 'tests'\ncommand = 'grep -q bad a.txt || grep -rq excused src config'\n";
  const TestRepo repo(Files{{"fixwright.toml", std::string(bad_word_source) + check},
                            {"a.txt", "one\nbad\n"},
                            {"tsconfig.json", R"({"extends": "./config/base", "files": ["src/main.ts"]})"},
                            {"config/base.json", R"({"extends": ["../config/rules.json"]})"},
                            {"config/rules.json", "{}\n"},
                            {"src/test-utils.js", "one\n"},
                            {"src/main.ts", "one\n"}});
  const auto fixer = "sed -i s/bad/good/ a.txt; echo excused > " + path;
  CHECK(outcome_of(repo.fix({"--all", "--retries", "0", "--fixer", fixer}, expected == "rescan" ? 0 : 1)) == expected);
}

TEST_CASE("judges: code must pass the old test even if the finding is in that test") {
  const auto check = "[[check]]\nname = 'tests'\ncommand = 'grep -qf test_a.txt code'\n";
  const TestRepo repo(Files{
      {"fixwright.toml", std::string(bad_word_source) + check}, {"test_a.txt", "keep\nbad\n"}, {"code", "keep\n"}});
  const std::string fixer = "sed -i s/bad/good/ test_a.txt; echo good ";
  CHECK(outcome_of(repo.fix({"--all", "--retries", "0", "--fixer", fixer + "> code"}, 1)) == "silenced");
  CHECK(outcome_of(repo.fix({"--all", "--retries", "0", "--fixer", fixer + ">> code"})) == "rescan");
}

}  // namespace
}  // namespace fixwright::test
