#include "tests/support/toy_linter.hpp"

namespace fixwright::test {

TEST_CASE("our own fixes of a line and its neighbours do not reopen a dismissed finding") {
  const TestRepo repo(linted({{"a.py", "teh a\nteh bad b\nteh c\n" + gap + "teh bad d\n"}}));
  const bool is_shared = GENERATE(true, false);
  const bool commits = GENERATE(true, false);
  const auto states_of_rude_lines = [&] {
    const auto listed = repo.json({"list", "--scan", "--rule", "E1"});
    Strings states;
    for (const auto each : listed["findings"].items()) states.push_back(each["status"].text());
    return states;
  };
  const auto listed = repo.json({"list", "--scan", "--rule", "E1"});
  Strings dismiss{"dismiss"};
  for (const auto each : listed["findings"].items()) {
    if (each["line"].integer() == 2) dismiss.push_back(each["id"].text());
  }
  if (is_shared) dismiss.emplace_back("--shared");
  repo.fixwright(dismiss);
  CHECK(repo.fix({"--all", "--commit", commits ? "per-fix" : "none"}).fixed.size() == 4);
  // A teammate's clone has only the commits to go by.
  if (is_shared && commits) repo.sh("rm -r .git/fixwright");
  CHECK(states_of_rude_lines() == Strings{"dismissed", "open"});

  repo.sh("sed -i 2d a.py");
  CHECK(states_of_rude_lines() == Strings{"open"});
}

TEST_CASE("our own fix inside the code that a dismissed finding marks does not reopen it") {
  // The finding of an unused import marks the whole line.
  const TestRepo repo(linted({{"a.py", "import os teh\n" + gap}}));
  const auto status_of_import = [&] { return repo.listed({"--scan", "--rule", "F401"}).begin()->second; };
  Strings dismiss{"dismiss", repo.listed({"--scan", "--rule", "F401"}).begin()->first};
  if (GENERATE(true, false)) dismiss.emplace_back("--shared");
  repo.fixwright(dismiss);
  CHECK(repo.fix({"--all", "--commit", GENERATE("per-fix", "none")}).fixed.size() == 1);
  CHECK(status_of_import() == "dismissed");
}

}  // namespace fixwright::test
