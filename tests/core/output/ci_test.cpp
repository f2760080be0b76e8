#include "core/config/setting.hpp"
#include "core/system/paths.hpp"
#include "tests/support/linted.hpp"
#include "tests/support/samples.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("ci: report text cannot become a workflow command") {
  const TestRepo repo(Files{{"::a,b.c", "old\n"}});
  const auto report = repo.report(
      findings({finding("L", "::a,b.c", "old", "new",
                        R"("severity": "low", "title": "##[error]5%", "description": "x\r\n::stop-commands::y")"),
                prose_finding("H", "gone.c", R"("severity": "critical")")}));
  const auto lines = split_copies(repo.fixwright({"list", report, "--format", "github"}).out, '\n');
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].starts_with("::error title="));
  CHECK(lines[1].starts_with("::notice file=%3A%3Aa%2Cb.c,"));
  CHECK(lines[1].ends_with("5%25%0Ax%0A::stop-commands::y"));
  for (const auto* format : {"text", "gitlab", "rdjson"}) {
    auto command = repo.command({"list", report, "--format", format});
    command.environment["GITHUB_ACTIONS"] = "true";
    const auto out = '\n' + execute(command).out;
    CHECK_CONTAINS(out, "error]5%");
    CHECK_FALSE((contains(out, "##[") || contains(out, "\n::")));
  }
}

TEST_CASE("ci: GitLab's fingerprints differ for equal lines, and survive moved ones") {
  const TestRepo repo(Files{{"a.txt", "bad\nbad\n"}, {"fixwright.toml", bad_word_source}});
  const auto fingerprints = [&] {
    repo.sh("rm -rf .git/fixwright");
    const auto report = Document::parse(repo.fixwright({"list", "--scan", "--format", "gitlab"}).out);
    return Strings{report->root().at(0)["fingerprint"].text(), report->root().at(1)["fingerprint"].text()};
  };
  const auto before = fingerprints();
  CHECK(before[0] != before[1]);
  repo.write("a.txt", "top\nbad\nmiddle\n  bad\n");
  CHECK(fingerprints() == before);
}

TEST_CASE("ci: rdjson counts bytes for every tool, and leaves out unsafe fixes") {
  const TestRepo repo(Files{{"a.py", "é = f'x'\nold\n"}});
  const auto entry = [](int row, int column, const char* safety) {
    const auto place =
        fmt::format(R"("location": {{"row": {0}, "column": {1}}}, "end_location": {{"row": {0}, "column": {2}}})", row,
                    column, column + 1);
    return fmt::format(
        R"({{"code": "F{0}", "message": "m", "filename": "a.py", {1}, "fix": {{"applicability": "{2}", "edits": [{{"content": "", {1}}}]}}}})",
        row, place, safety);
  };
  const auto report = repo.report('[' + entry(1, 5, "safe") + ',' + entry(2, 1, "unsafe") + ']');
  const auto rules = repo.json({"list", report, "--by", "rule"});
  CHECK(rules["rules"].at(0)["safe"].integer() == 1);
  CHECK(rules["rules"].at(1)["safe"].integer() == 0);
  const auto exported = repo.report(repo.fixwright({"list", report, "--format", "rdjson"}).out, "exported");
  CHECK(repo.fix({exported, "--all", "--allow", "unknown"}).fixed.size() == 1);
  CHECK(repo.head("a.py") == "é = 'x'\nold\n");
}

/// Returns the scripts of a job in an example CI file, except for the one that installs fixwright.
std::string recipe(const std::string& file, const std::string& job) {
  const auto yaml = Setting::load(FIXWRIGHT_SOURCE_DIR "/examples/ci/" + file);
  auto scripts = yaml[job]["script"].texts();
  for (const auto& step : yaml["jobs"][job]["steps"].items()) {
    if (step["run"] && step["name"].text() != "Install") scripts.push_back(step["run"].text());
  }
  REQUIRE_FALSE(scripts.empty());
  return join(scripts, "\n");
}

TEST_CASE("ci: the recipes work in a shallow, detached clone") {
  const auto example = std::string(FIXWRIGHT_SOURCE_DIR) + "/tests/editors/linted/";
  TestRepo repo(Files{{"notes.txt", "teh start\n"},
                      {"lint.py", read_file(example + "lint.py").value()},
                      {"fixwright.toml", read_file(example + "fixwright.toml").value()}});
  repo.sh("git branch trunk && git commit -q --allow-empty -m more && git branch harmless");
  repo.write("notes.txt", "teh start\nin colour\n");
  repo.commit("add");
  repo.sh("git branch topic");
  repo.script("bin/gh", R"(echo "$1 $2" >> $SIDE/log; [ $2 != list ] || echo 0)");
  const auto run = [&](const std::string& branch, const std::string& file, const std::string& job) {
    return repo.try_sh(
        fmt::format("rm -rf $SIDE/ci && git clone -q --depth 1 -b {} file://$PWD $SIDE/ci && cd $SIDE/ci && git "
                    "checkout -q --detach && "
                    "PATH=$SIDE/bin:{}:$PATH BASE=trunk CI_MERGE_REQUEST_TARGET_BRANCH_NAME=trunk RUNNER_TEMP=$SIDE "
                    "GITHUB_SHA=$(git rev-parse HEAD) bash -e {}",
                    branch, parent_of(FIXWRIGHT_BINARY), repo.report(recipe(file, job), "job")));
  };
  CHECK(run("harmless", "github-gate.yml", "gate").ok());
  const auto gated = run("topic", "github-gate.yml", "gate");
  CHECK(gated.status == 1);
  CHECK(gated.out.starts_with("::error file=notes.txt,line=2,"));
  CHECK(split(gated.out, '\n').size() == 1);
  CHECK(run("topic", "gitlab-ci.yml", "fixwright-gate").status == 1);
  CHECK_CONTAINS(repo.sh("cat $SIDE/ci/gl-code-quality-report.json"), "Avoid teh");

  CHECK(run("topic", "github-nightly.yml", "propose").ok());
  CHECK(repo.sh("git show fixwright/nightly:notes.txt") == "the start\nin color\n");
  CHECK(repo.log() == Strings{"pr list", "pr create"});
  CHECK(run("topic", "gitlab-ci.yml", "fixwright-nightly").ok());
  CHECK(repo.fix({repo.side + "/ci/fixes.json", "--all"}).fixed.size() == 2);
}

}  // namespace
}  // namespace fixwright::test
