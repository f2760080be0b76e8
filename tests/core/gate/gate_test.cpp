#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

const Strings gate{"--scan", "--new-since", "start", "--fail-on", "medium"};

TEST_CASE("gate: a finding stays old when its line moves or its file is renamed, and the base is scanned once") {
  TestRepo repo(Files{{"a.txt", "one bad thing\n" + numbered(9)}, {"fixwright.toml", bad_word_source}});
  repo.sh("git branch start && git mv a.txt b.txt");
  repo.write("b.txt", "top\none bad thing\n" + numbered(9));
  repo.commit("move");
  CHECK(places(repo, gate).empty());
  // The source scans the work tree and the base, and then runs once more to show that it reads the base's checkout.
  CHECK(repo.log().size() == 3);

  repo.write("b.txt", repo.read("b.txt") + "another bad thing\n");
  repo.write("untracked.txt", "bad\n");
  repo.write(".git/index.lock", "");
  CHECK(places(repo, gate, 1) == Strings{"untracked.txt:1", "b.txt:12"});
  // The base is cached, and one more scan confirms the new findings.
  CHECK(repo.log().size() == 5);
  CHECK(places(repo, {"--scan", "--new-since", "start", "--fail-on", "high"}).size() == 2);
  CHECK(repo.status() == Strings{" M b.txt", "?? untracked.txt"});

  // A changed command makes a new source, so the base is scanned again.
  repo.write("fixwright.toml", with(bad_word_source, "avoid it", "shun it"));
  CHECK(places(repo, gate, 1).size() == 2);
  CHECK(repo.log().size() == 10);
}

TEST_CASE("gate: it never passes when the comparison with the base is impossible") {
  TestRepo repo(Files{{"a.txt", "a good thing here\n"}, {"fixwright.toml", bad_word_source}});
  repo.sh("git branch start");
  repo.write("a.txt", "a bad thing here\n");
  const auto refusal = [&](const std::string& revision, bool scans = true) {
    Strings arguments{"list", "--new-since", revision, "--fail-on", "low"};
    if (scans) arguments.emplace_back("--scan");
    return repo.fixwright(arguments, 2).err;
  };
  CHECK_CONTAINS(refusal("nowhere"), "git fetch");
  CHECK_CONTAINS(refusal(""), "needs a revision");
  CHECK_CONTAINS(refusal(std::string(trim(repo.sh("git commit-tree -m other HEAD^{tree}")))), "no history");

  repo.write("fixwright.toml", bad_word_source + with(bad_word_source, "\"words\"", "\"later\""));
  CHECK_CONTAINS(refusal("start", false), "`later` has not been run");
  repo.write("only-here", "");
  repo.write("fixwright.toml", with(bad_word_source, "echo >>", "cat only-here || exit 3; echo >>"));
  CHECK_CONTAINS(refusal("start"), "nothing can be compared: at HEAD");
  repo.write("fixwright.toml", with(bad_word_source, "echo >>", "cd $SIDE/work; echo >>"));
  CHECK_CONTAINS(refusal("start"), "whatever the directory");
}

TEST_CASE("gate: a saved report's finding is new if it is on a changed line or in no known file") {
  TestRepo repo(Files{{"a.c", numbered(9)}});
  repo.sh("git branch start && git mv a.c b.c");
  repo.write("b.c", with(with(numbered(9), "line 2;\n", ""), "line 6;", "six;"));
  repo.commit("change");
  const auto report = repo.report(
      "b.c:2:1: warning: after a removal\nb.c:5:1: warning: changed\n"
      "b.c:6:1: warning: below it\nlost.c:1:1: warning: where?\n");
  CHECK(places(repo, {report, "--new-since", "start", "--fail-on", "low"}, 1) == Strings{"b.c:5", ":1"});
}

TEST_CASE("gate: a source that scans the user's work tree is detected, even by a change far from any finding") {
  const TestRepo repo(
      Files{{"a.txt", "top\nbad\n"}, {"fixwright.toml", with(bad_word_source, "echo >>", "cd $SIDE/work; echo >>")}});
  repo.sh("git branch start && echo more >> a.txt");
  CHECK_CONTAINS(repo.fixwright({"list", "--scan", "--new-since", "start"}, 2).err, "whatever the directory");
}

TEST_CASE("gate: a source may report an empty file, and name files without their directory") {
  const std::string source = R"([[source]]
name = "api:headers"
command = '''cd src; for f in *.txt; do test ! -e $f || grep -q header $f || echo "$f:1:1: warning: no header [H1]"; done'''
)";
  const TestRepo repo(Files{{"src/a.txt", "one\n"}, {"src/b.txt", "header\n"}, {"fixwright.toml", source}});
  repo.sh("git branch start && echo 'one more' > src/a.txt");
  CHECK(places(repo, gate).empty());
  CHECK(repo.listed({}, "tool").begin()->second == "headers");
}

TEST_CASE("gate: a tool that did not finish passes only if it fails in the same way at the base") {
  const std::string source = R"([[source]]
name = "bandit"
command = '''printf '{"metrics": {"_totals": {}}, "errors": [%s], "results": [{"filename": "a.py", "line_number": 1, "test_id": "B1",
"issue_severity": "LOW", "issue_confidence": "HIGH", "issue_text": "old"}]}' "`cat errors`"'''
)";
  TestRepo repo(Files{{"a.py", "one\n"}, {"errors", ""}, {"fixwright.toml", source}});
  repo.sh("git branch start");
  CHECK(places(repo, gate).empty());
  repo.write("errors", R"({"filename": "b.py", "reason": "syntax error"})");
  CHECK_CONTAINS(repo.fixwright({"list", "--scan", "--new-since", "start", "--fail-on", "high"}, 2).err,
                 "no longer finishes");
  CHECK_CONTAINS(repo.fixwright({"list", "--scan", "--fail-on", "high"}, 2).err, "did not finish");
  repo.commit("break");
  repo.sh("git branch -f start");
  CHECK(places(repo, gate).empty());
}

TEST_CASE("gate: a report with no readable entry does not count as clean") {
  const TestRepo repo(Files{{"a.c", "one\n"}});
  CHECK_CONTAINS(repo.fixwright({"list", repo.report(R"({"findings": ["x"]})"), "--fail-on", "low"}, 2).err,
                 "none of its entries");
}

TEST_CASE("gate: rules may be joined by commas") {
  const TestRepo repo(Files{{"a.c", numbered(3)}});
  const auto report =
      repo.report("a.c:1:1: warning: one [A1]\na.c:2:1: warning: two [B1]\na.c:3:1: warning: three [C1]\n");
  CHECK(places(repo, {report, "--rule", "A*,C1"}) == Strings{"a.c:1", "a.c:3"});
}

}  // namespace
}  // namespace fixwright::test
