#include <fmt/core.h>

#include <algorithm>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string source = R"([[source]]
name = "ruff"
command = "echo $# >> $SIDE/scans; ruff check --no-cache --output-format json {files}"
files = ["*.py"]
)";
const std::string formatter = "[[formatter]]\nname = 'format'\ncommand = 'ruff format --no-cache {files}'\n";
const std::string fix_first = "sed -i '0,/except:/s//except OSError:/' {files}";
const std::string fix_all = "sed -i 's/except:/except OSError:/' {files}";

/// ruff reports each bare `except`, and has no fix for it.
std::string bare_excepts(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format("try:\n    print({})\nexcept:\n    pass\n", i);
  return text;
}

Files project(Files files, const std::string& config = source) {
  files.insert({{"ruff.toml", "lint.select = ['E722', 'F']\n"}, {"fixwright.toml", config}});
  return files;
}

Strings values_of(const Codes& codes) {
  Strings values;
  for (const auto& entry : codes) values.push_back(entry.second);
  std::ranges::sort(values);
  return values;
}

Strings proofs_of(const Run& run) {
  Strings proofs;
  for (const auto& id : run.fixed) proofs.push_back(run.entries.at(id)["proof"].text());
  return proofs;
}

std::string id_on_line(const TestRepo& repo, int line) {
  for (const auto& [id, at] : repo.listed({"--scan"}, "line")) {
    if (at == std::to_string(line)) return id;
  }
  return "nothing";
}

TEST_CASE("proof: a change that is no fix goes back to the fixer with the reason") {
  if (!available("ruff")) return;
  struct Case {
    std::string fixer;
    std::string code;
    std::string reason;
  };
  for (const auto& [fixer, code, reason] :
       std::vector<Case>{{"echo '# Looked at.' >> a.py", "not-fixed", "still reports it"},
                         {"sed -i 's/except:/except Nope:/' a.py", "new-findings", "F821"},
                         {"sed -i 's/except:/except (:/' a.py", "new-findings", "syntax"},
                         {"sed -i 's/except:/except:  # noqa/' a.py", "silenced", "suppression comment"},
                         {"echo \"lint.ignore = ['E722']\" >> ruff.toml", "silenced", "settings"},
                         {": > a.py", "silenced", "leaves no code"}}) {
    INFO(fixer);
    const TestRepo repo(project({{"a.py", bare_excepts(1)}}));
    const auto run = repo.fix({"--all", "--retries", "1", "--fixer", "cat > $SIDE/brief; " + fixer}, 1);
    CHECK(values_of(run.failed) == Strings{code});
    CHECK_CONTAINS(join(repo.log("brief"), "\n"), reason);
    CHECK(repo.untouched());
  }
}

TEST_CASE("proof: a discarded attempt's changes to another file do not affect the next attempt") {
  if (!available("ruff")) return;
  const TestRepo repo(project({{"a.py", bare_excepts(1)}}));
  const auto fixer =
      "if [ $FIXWRIGHT_ATTEMPT = 1 ]; then echo 'lint.select = []' > ruff.toml; else " + fix_all + "; fi";
  CHECK(proofs_of(repo.fix({"--all", "--fixer", fixer})) == Strings{"rescan"});
}

TEST_CASE("proof: the summary and the commit claim only a proof that happened") {
  if (!available("ruff")) return;
  for (const auto& [config, proof] : Codes{{source, "rescan"},
                                           {source + "prove = false\n", "none"},
                                           {"[[source]]\nname = 'ruff'\ncommand = 'cat $SIDE/saved'\n", "none"}}) {
    INFO(config);
    const TestRepo repo(project({{"a.py", bare_excepts(1)}}, config));
    repo.sh("ruff check --no-cache --exit-zero --output-format json | sed \"s#$PWD/##\" > $SIDE/saved");
    CHECK(proofs_of(repo.fix({"--all", "--fixer", fix_all})) == Strings{proof});
    CHECK_CONTAINS(repo.sh("git log -1 --format=%b"), proof == "none" ? "Not proved" : "Proved by a rescan with ruff");
  }
}

TEST_CASE("proof: the user's own change is proved under the id that was listed before it") {
  if (!available("ruff")) return;
  const TestRepo repo(project({{"a.py", bare_excepts(1)}}));
  const Strings by_hand{"--select", id_on_line(repo, 3) + "=manual"};
  repo.write("a.py", bare_excepts(1) + "print()\n");
  CHECK(values_of(repo.fix(by_hand, 1).failed) == Strings{"not-fixed"});
  repo.write("a.py", with(bare_excepts(1), "except:", "except OSError:"));
  CHECK(proofs_of(repo.fix(by_hand)) == Strings{"rescan"});
  CHECK(repo.status().empty());
}

TEST_CASE("proof: each fix costs one scan of one file") {
  if (!available("ruff")) return;
  const TestRepo repo(project({{"a.py", bare_excepts(2)}, {"b.py", bare_excepts(2)}, {"c.py", "print()\n"}}));
  CHECK(proofs_of(repo.fix({"--all", "--fixer", fix_first})) == Strings(4, "rescan"));
  // The scans cover the work tree, then the files with findings in the scratch checkout, then one file for each fix.
  CHECK(repo.log("scans") == Strings{"3", "2", "1", "1", "1", "1"});
}

TEST_CASE("groups: calls follow the groups and the budget") {
  if (!available("ruff")) return;
  struct Case {
    Strings flags;
    std::size_t calls;
    std::size_t fixed;
  };
  for (auto [flags, calls, fixed] : std::vector<Case>{{{"--group", "file"}, 3, 6},
                                                      {{"--group", "rule"}, 1, 6},
                                                      {{"--group", "finding"}, 3, 6},
                                                      {{"--group", "file", "--max-calls", "2"}, 2, 4}}) {
    INFO(join(flags, " "));
    const TestRepo repo(project({{"a.py", bare_excepts(2)}, {"b.py", bare_excepts(2)}, {"c.py", bare_excepts(2)}}));
    flags.insert(flags.end(), {"--all", "--fixer", "echo call >> $SIDE/log; " + fix_all});
    const auto run = repo.fix(flags);
    CHECK(repo.log().size() == calls);
    CHECK(repo.commits().size() == calls);
    CHECK(run.fixed.size() == fixed);
    CHECK(values_of(run.skipped) == Strings(6 - fixed, "budget"));
    CHECK_CONTAINS(run.errors, "for 6 findings");
    CHECK_CONTAINS(repo.sh("git log -1 --format=%s"), calls == 1 ? "(6 places)" : "(2 places)");
  }
}

TEST_CASE("groups: the findings that a call fixes land, and the rest get another call") {
  if (!available("ruff")) return;
  const TestRepo repo(project({{"a.py", bare_excepts(3)}}));
  const auto run = repo.fix({"--all", "--group", "file", "--retries", "1", "--fixer", fix_first}, 1);
  CHECK(proofs_of(run) == Strings(2, "rescan"));
  CHECK(values_of(run.failed) == Strings{"not-fixed"});
  CHECK(repo.commits().size() == 2);
}

TEST_CASE("rounds: there is no warning about a filter whose findings the run has fixed") {
  if (!available("ruff")) return;
  const TestRepo repo(project({{"a.py", "import os\n"}, {"b.py", bare_excepts(1)}}, "until_clean = true\n" + source));
  CHECK_FALSE(contains(repo.fixwright({"fix", "--all", "--path", "a.py"}).err, "filters"));
  CHECK(repo.sh("git log -1 --format=%s") == "fix(F401): remove unused import os\n");
  CHECK_CONTAINS(repo.fixwright({"fix", "--all", "--path", "a.py"}).err, "filters");
}

TEST_CASE("formatters: only a fix's lines are formatted, and later fixes in the file still land") {
  if (!available("ruff")) return;
  const std::string untidy = "x  =  1\nprint(x)\n";
  const TestRepo repo(project({{"a.py", "print( f'a' )\nprint()\n" + untidy + "print( f'b' )\n" + bare_excepts(1)}},
                              source + formatter));
  CHECK(repo.fix({"--all", "--fixer", "sed -i 's/except:/except  OSError :/' a.py"}).fixed.size() == 3);
  CHECK(repo.commits().size() == 3);
  CHECK(repo.head("a.py") ==
        "print(\"a\")\nprint()\n" + untidy + "print(\"b\")\n" + with(bare_excepts(1), "except:", "except OSError:"));
}

TEST_CASE("plan: ranges and rule tables make a linter's report readable") {
  if (!available("ruff")) return;
  const TestRepo repo(project({{"a.py", "import os\nimport re\n\nprint(f'a')\nprint(nothing)\n"}}));
  CHECK(values_of(repo.listed({"--scan"}, "severity")) == Strings(4, "high"));
  CHECK(values_of(repo.listed({"--rule", "F[45]*"}, "phase")) == Strings{"1", "2", "3"});
  repo.write("fixwright.toml", "conflicts = 'ranges'\n" + source +
                                   "[[rule]]\ntool = 'ruff'\nseverity = 'low'\n"
                                   "[[rule]]\nmatch = ['F8*']\nseverity = 'high'\n");
  CHECK(values_of(repo.listed({}, "severity")) == Strings{"high", "low", "low", "low"});
  CHECK(values_of(repo.listed({"--rule", "F[45]*"}, "phase")) == Strings(3, "1"));
}

TEST_CASE("ids: a selection and a dismissal from before a fix hold after it") {
  if (!available("ruff")) return;
  const TestRepo repo(project({{"a.py", "import os\n" + bare_excepts(2)}}));
  const auto dismissed = id_on_line(repo, 4);
  const auto chosen = id_on_line(repo, 8);
  repo.fixwright({"dismiss", dismissed});
  repo.fix({"--all"});
  const auto run = repo.fix({"--select", chosen + "=A", "--fixer", "sed -i '7s/except:/except OSError:/' a.py"});
  CHECK(run.fixed == Strings{chosen});
  CHECK(run.skipped == Codes{{dismissed, "dismissed"}});
}

}  // namespace
}  // namespace fixwright::test
