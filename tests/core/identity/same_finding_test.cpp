#include "tests/support/linted.hpp"

namespace fixwright::test {
namespace {

/// The source's title has a measure, which is the number of lines in the file, and the checkout's path.
constexpr auto measuring_source = R"toml([[source]]
name = "size"
command = '''grep -n bad a.txt | sed -E "s|:.*|:1: warning: $PWD/a.txt has size $(wc -l < a.txt) [W1]|; s|^|a.txt:|" '''
)toml";

/// Returns the ids that a scan gives, by line.
Codes scanned_ids(const TestRepo& repo) {
  const auto output = repo.json({"list", "--scan"});
  Codes ids;
  for (const auto each : output["findings"].items()) ids[each["line"].json()] = each["id"].text();
  return ids;
}

/// Replaces the repository with a fresh clone in another directory.
void move_to_a_clone(TestRepo& repo) {
  repo.sh("git clone -q . $SIDE/clone");
  repo.root = repo.side + "/clone";
}

TEST_CASE("same finding: a fixer that only changes a measure has not fixed it") {
  const TestRepo repo(Files{{"a.txt", "bad\n1\n2\n3\n"}, {"fixwright.toml", measuring_source}});
  const auto id = scanned_ids(repo).at("1");
  const auto run = repo.fix({"--all", "--retries", "0", "--fixer", "printf 'bad\\n1\\n2\\n' > a.txt"}, 1);
  CHECK(run.failed == Codes{{id, "not-fixed"}});
}

TEST_CASE("same finding: an id and a shared dismissal hold in a clone after the line and the measure have changed") {
  TestRepo repo(Files{{"a.txt", "bad\n1\n2\n"}, {"fixwright.toml", measuring_source}});
  const auto id = scanned_ids(repo).at("1");
  repo.fixwright({"dismiss", id, "--shared", "--reason", "wanted"});
  repo.write("a.txt", "top\nbad\n1\n2\n");
  repo.commit("add a line");
  CHECK(repo.listed({"--scan"}) == Codes{{id, "dismissed"}});
  move_to_a_clone(repo);
  CHECK(repo.listed({"--scan"}) == Codes{{id, "dismissed"}});
}

TEST_CASE("same finding: a fresh clone's ids select the right ones among equal findings") {
  TestRepo repo(Files{{"a.txt", "1\nbad\n2\nbad\n3\n"}, {"fixwright.toml", bad_word_source}});
  const auto first_ids = scanned_ids(repo);
  repo.write("a.txt", "0\nbad\n1\nbad\n2\nbad\n3\n");
  repo.commit("add an equal finding above");
  CHECK(scanned_ids(repo).at("4") == first_ids.at("2"));

  const auto own_root = repo.root;
  move_to_a_clone(repo);
  const auto ids_in_clone = scanned_ids(repo);
  repo.root = own_root;
  for (const auto& [line, id] : ids_in_clone) {
    repo.fixwright({"dismiss", id});
    CHECK(places(repo, {}, 0, "dismissed") == Strings{"a.txt:" + line});
    repo.fixwright({"dismiss", "--undo", id});
  }
  CHECK(ids_in_clone.size() == 3);
}

TEST_CASE("same finding: a dismissal of duplicate code holds whichever file the finding is reported in") {
  const TestRepo repo(Files{{"a.py", "a = 1\n"}, {"z.py", "z = 1\n"}});
  const auto report = [&](const std::string& path, const std::string& module) {
    return repo.report(fmt::format(R"json([{{"type": "refactor", "module": "m", "obj": "", "line": 1, "column": 0,
        "path": "{}", "symbol": "duplicate-code", "message-id": "R0801",
        "message": "Similar lines in 2 files\n==a:[1:9]\n=={}:[1:9]\nprint(0)"}}])json",
                                   path, module));
  };
  const auto first = report("a.py", "b");
  repo.fixwright({"dismiss", repo.listed({first}).begin()->first, "--report", first});
  CHECK(places(repo, {report("z.py", "b")}, 0, "dismissed") == Strings{"z.py:1"});
  CHECK(places(repo, {report("a.py", "c")}) == Strings{"a.py:1"});
}

}  // namespace
}  // namespace fixwright::test
