#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string fixing_command = "sed -i s/old/new/ {files}";

Document parsed(const TestRepo& repo, const std::string& path) {
  return Document::parse(repo.read(path)).value();
}

const std::string review_run = ".workflow/.team/RV-shop-2026-03-02";

Files team_review() {
  return {{"a", "old\n"},
          {"b", "old\n"},
          {"c", "old\n"},
          {review_run + "/review/review-report.json",
           R"({"review_id":"REV-001","findings":[
               {"id":"SEC-001","dimension":"SEC","severity":"CRITICAL","title":"One","location":{"file":"a","line":1}},
               {"id":"COR-001","severity":"high","title":"Two","location":{"file":"b","line":1},"root_cause":null},
               {"id":"MNT-001","severity":"low","title":"Three","location":{"file":"c","line":1}},
               {"id":"MNT-002","severity":"low","title":"Left","location":{"file":"c"},"fix_strategy":"skip"}]})"},
          {review_run + "/review/enriched-findings.json", R"([{"id":"COR-001","fix_dependencies":["SEC-001"]}])"},
          {review_run + "/scan/scan-results.json", R"({"findings":[{"id":"SEC-001","suggested_fix":"Quote it"}]})"}};
}

TEST_CASE("team review: a run is found and joined and gets its plan") {
  const TestRepo repo(team_review());
  CHECK(repo.fixwright({"plan"}).out.ends_with("Fix plan: 2 groups, 3 findings, path=standard\n"));
  const auto plan = parsed(repo, review_run + "/fix/fix-plan.json");
  Strings keys;
  for (const auto& member : plan.root().members()) keys.emplace_back(member.first);
  CHECK(keys == Strings{"plan_id", "quick_path", "groups", "execution_order", "total_findings", "total_groups"});
  const auto group = plan.root()["groups"].at(0);
  CHECK(group["files"].texts() == Strings{"a", "b"});
  CHECK(group["findings"].at(0)["suggested_fix"].text() == "Quote it");
  CHECK(group["findings"].at(1)["root_cause"].present());
  CHECK_FALSE(group["findings"].at(0)["root_cause"].present());
}

TEST_CASE("team review: a link does not lead a discovered run's results out of the work tree") {
  const TestRepo repo(team_review());
  repo.sh("mv .workflow ../outside && ln -s ../outside .workflow");
  repo.fixwright({"plan"});
  CHECK_FALSE(exists(join_path(repo.root, review_run) + "/fix"));
}

TEST_CASE("team review: results and summary account for each fix across runs") {
  const TestRepo repo(team_review());
  repo.fix({"--all", "--fixer", fixing_command, "--check", "grep -q old a"}, 1);
  const auto results = parsed(repo, review_run + "/fix/execution-results.json");
  CHECK(results.root()["fixed"].at(0)["id"].text() == "MNT-001");
  CHECK_CONTAINS(results.root()["skipped"].at(0)["error"].text(), "SEC-001");
  auto summary = parsed(repo, review_run + "/fix/fix-summary.json");
  CHECK(summary.root()["fix_rate"].integer() == 33);
  CHECK(summary.root()["failed_ids"].at(0)["id"].text() == "SEC-001");
  CHECK(summary.root()["verification"].json() == R"({"tsc":null,"eslint":null,"tests":{"pass":true},"semgrep":null})");

  repo.fix({"--all", "--fixer", fixing_command, "--out", "elsewhere"});
  summary = parsed(repo, "elsewhere/fix-summary.json");
  CHECK(summary.root()["fixed_ids"].texts() == Strings{"SEC-001", "COR-001", "MNT-001"});
}

TEST_CASE("team review: a manifest's scope limits the run and may leave nothing") {
  const TestRepo repo(team_review());
  const auto manifest = review_run + "/fix/fix-manifest.json";
  const auto fix_within = [&](const std::string& scope) {
    repo.write(manifest, fmt::format(R"({{"source":"{}/review/review-report.json","scope":"{}"}})", review_run, scope));
    return repo.fix({manifest, "--all", "--fixer", fixing_command}).fixed;
  };
  CHECK(fix_within("medium").empty());
  CHECK(parsed(repo, review_run + "/fix/fix-plan.json").root()["total_groups"].integer() == 0);
  CHECK(fix_within("critical, high") == Strings{"COR-001", "SEC-001"});
  CHECK(parsed(repo, review_run + "/fix/fix-summary.json").root()["total"].integer() == 2);
}

const Files red_team_files{{"src/Auth.ts", "import { role } from './Role';\nold\n"}, {"src/Role.ts", "old\n"}};

std::string red_team(const TestRepo& repo, const std::string& more) {
  return repo.report(R"(orchestrator_input:
  findings:
    - {id: RF-001, title: Null check missing, severity: CRITICAL, affected_files: [Auth.ts]}
    - {id: AG-003, title: Role assumption, severity: HIGH, affected_files: [Role.ts]}
    - {id: RF-002, title: Validation gap, severity: HIGH, affected_files: [Auth.ts]}
  )" + more + '\n',
                     "input.yaml");
}

const std::string append_id_and_option = "echo $FIXWRIGHT_FINDING $FIXWRIGHT_OPTION | tee -a {files}";

TEST_CASE("red team: questions are asked and the answers are carried out") {
  const TestRepo repo(red_team_files);
  const auto input = red_team(repo, "mode: interactive");
  const auto questions = repo.json({"fix", input, "--fixer", append_id_and_option});
  REQUIRE(questions["question_batches"].at(0)["questions"].items().size() == 3);
  CHECK(questions["question_batches"].at(0)["questions"].at(0)["options"].items().size() == 3);

  auto run = repo.fix({input, "--fixer", append_id_and_option, "--select", "RF-001=B", "--select", "AG-003=A",
                       "--select", "RF-002=skip"});
  CHECK(run["execution_summary"]["selected_for_fix"].integer() == 2);
  CHECK(run["execution_summary"]["phases_executed"].integer() == 1);
  CHECK(run["execution_summary"]["commits_created"].texts() == repo.commits());
  CHECK(run.entries["RF-001"]["revert_command"].text() == "git revert " + repo.commits().at(0));
}

TEST_CASE("red team: the input's mode and strategy count only when it is named") {
  const TestRepo repo(red_team_files);
  const auto input = red_team(repo, "mode: auto\n  commit_strategy: per-phase");
  repo.write(".fixwright/input.yaml", read_file(input).value());
  CHECK(repo.json({"fix", "--fixer", append_id_and_option, "--check", "true"})["question_batches"].is_array());
  CHECK(repo.fix({input, "--fixer", append_id_and_option, "--check", "true"}).fixed.size() == 3);
  CHECK(repo.commits().size() == 2);
  CHECK(repo.head("src/Auth.ts").ends_with("RF-001 B\nRF-002 A\n"));
}

TEST_CASE("red team: a failed fix or a failed phase blocks nothing") {
  const TestRepo repo(red_team_files);
  const auto [failing, fixed] =
      GENERATE(table<std::string, Strings>({{"RF-001", {"AG-003", "RF-002"}}, {"RF-001|AG-003", {"RF-002"}}}));
  auto run = repo.fix({red_team(repo, ""), "--all", "--fixer",
                       fmt::format("case $FIXWRIGHT_FINDING in {}) exit 1;; esac; {}", failing, append_id_and_option)},
                      1);
  CHECK(run.fixed == fixed);
  CHECK(run["execution_summary"]["phases_executed"].integer() == 2);
  CHECK_FALSE(run.entries["RF-001"]["revert_command"].present());
}

TEST_CASE("red team: imports conflict on request and unknown files go one by one") {
  const TestRepo repo(red_team_files);
  CHECK(repo.listed({red_team(repo, "")}, "phase") == Codes{{"RF-001", "1"}, {"AG-003", "1"}, {"RF-002", "2"}});
  CHECK(repo.listed({red_team(repo, ""), "--conflicts", "imports"}, "phase").at("AG-003") == "3");
  CHECK_CONTAINS(repo.fixwright({"plan", red_team(repo, "pal_available: true")}).out,
                 "src/Auth.ts imports src/Role.ts");
  const auto general = repo.report(
      "executive_summary: Bad\nfindings:\n  critical: [{id: RF-001, title: One}]\n  low: [{id: RF-002, title: Two}]\n");
  CHECK(repo.listed({general}, "phase") == Codes{{"RF-001", "1"}, {"RF-002", "2"}});
}

const std::string evaluation_path = "docs/F07-checkout/evaluation-report.json";
const std::string progress =
    "{\n    \"features\": {\n        \"F07\": {\n            \"state\": \"FAIL\",\n            \"attempt\": 1\n        "
    "}\n    }\n}\n";

std::string failure(const std::string& ref, const std::string& file, const std::string& kind = "gate") {
  return fmt::format(R"({{"kind":"{}","ref":"{}","message":"it is old","location":"{}:1"}})", kind, ref, file);
}

Files evaluation(const Strings& failures) {
  return {{"a.ts", "old\n"},
          {"b.ts", "old\n"},
          {"docs/progress.json", progress},
          {"docs/F07-checkout/contract.md",
           "## Quality Gates\n- [ ] `lint` — `touch $SIDE/ran` finds nothing old\n- [ ] `types` — all is typed\n"
           "- [ ] `browser` — it renders\n## Observable Criteria\n- [ ] `OC-01` — The total is zero.\n"},
          {evaluation_path,
           fmt::format(R"({{"feature":"F07","attempt":1,"status":"FAIL","failures":[{}]}})", join(failures, ","))},
          {"fixwright.toml",
           "[[check]]\nname = 'lint'\ncommand = 'echo lint >> $SIDE/log; grep -q new a.ts'\n"
           "[[check]]\nname = 'types'\ncommand = 'echo types >> $SIDE/log; false'\n"
           "[[check]]\nname = 'browser'\ncommand = './no-browser'\n"}};
}

std::string signal_of(const TestRepo& repo, int status = 0, const std::string& fixer = fixing_command) {
  return repo.fix({"--feature", "F07", "--all", "--fixer", fixer}, status)["signal"].text();
}

TEST_CASE("evaluation: the failures of one ref get one commit, only their evaluation check, and a progress note") {
  const TestRepo repo(evaluation({failure("lint", "a.ts"), failure("lint", "b.ts")}));
  repo.write("unrelated", "mine");
  repo.sh("git add unrelated");
  CHECK(signal_of(repo, 0, "cat > $SIDE/brief; " + fixing_command) == "correction applied — re-evaluate F07");
  CHECK(repo.sh("git show --format=%s --name-only") == "fix(F07): it is old\n\na.ts\nb.ts\n");
  CHECK(repo.status() == Strings{" M docs/progress.json", "A  unrelated"});
  CHECK(repo.log() == Strings{"lint"});
  const auto brief = join(repo.log("brief"), "\n");
  for (const auto* part : {"finds nothing old", "F07-checkout/spec.md", "F07-checkout/plan.md"})
    CHECK_CONTAINS(brief, part);
  CHECK_FALSE(contains(brief, "all is typed"));
  CHECK_FALSE(exists(repo.side + "/ran"));

  const auto after = repo.read("docs/progress.json");
  CHECK(after.starts_with(progress.substr(0, progress.find('1') + 1)));
  const auto document = parsed(repo, "docs/progress.json");
  const auto feature = document.root()["features"]["F07"];
  CHECK(feature.members().size() == 3);
  CHECK(feature["lastCorrection"].json().starts_with(
      fmt::format(R"({{"attempt":1,"by":"fix-runner","commit":"{:.7}","ref":"lint","at":")", repo.commits().at(0))));
}

TEST_CASE("evaluation: the report is found through progress or the run aborts") {
  const TestRepo repo(evaluation({failure("lint", "a.ts")}));
  repo.sh("mv " + evaluation_path + " moved.json");
  CHECK_CONTAINS(repo.fixwright({"fix", "--feature", "F07", "--all"}, 2).err,
                 "fix-runner requires an evaluation-report from the evaluator or from qa-preflight.");
  repo.write("docs/progress.json", with(progress, "\"state\"", R"("lastEvaluationReport": "moved.json", "state")"));
  CHECK(repo.listed({"--feature", "F07"}) == Codes{{"lint", "open"}});
}

TEST_CASE("evaluation: each outcome has its exact signal") {
  const std::string applied = "correction applied — re-evaluate F07";
  const auto unchecked = [](const std::string& why) {
    return "correction applied (local revalidation skipped: " + why + ") — re-evaluate F07";
  };
  const std::string check_failure = "not resolved — types: the check `types` exited with status 1";
  struct Row {
    Strings failures;
    std::string signal;
    std::size_t commits;
  };
  for (const auto& row : std::vector<Row>{
           {{failure("unit", "a.ts", "test")}, "not resolved — test failures must be routed to a test-writer", 0},
           {{failure("types", "b.ts")}, check_failure, 0},
           {{failure("types", "b.ts"), failure("lint", "a.ts")}, applied + "; " + check_failure, 1},
           {{failure("browser", "a.ts")}, unchecked("the check `browser` could not start"), 1},
           {{failure("OC-01", "a.ts", "observable-criterion")}, unchecked("no check is named `OC-01`"), 1},
           {{failure("CT-UI-002", "a.ts", "qa-finding")}, unchecked("no check is named `CT-UI-002`"), 1},
           {{failure("OC-09", "a.ts")},
            unchecked("no check is named `OC-09`") + "; contract reference missing: OC-09",
            1}}) {
    const TestRepo repo(evaluation(row.failures));
    CHECK(signal_of(repo, contains(row.signal, check_failure) ? 1 : 0) == row.signal);
    CHECK(repo.commits().size() == row.commits);
    if (row.commits == 0) CHECK(repo.untouched());
  }
}

TEST_CASE("evaluation: a fix that needs the contract or the progress changed is not resolved") {
  const TestRepo repo(evaluation({failure("lint", "a.ts")}));
  for (const std::string file : {"docs/F07-checkout/contract.md", "docs/progress.json"}) {
    CHECK(signal_of(repo, 1, fixing_command + "; echo >> " + file) ==
          "not resolved — lint: the fixer changed " + file + ", which is protected");
  }
  CHECK(repo.untouched());
}

TEST_CASE("evaluation: a command as a location is only text") {
  const TestRepo repo(evaluation({R"({"kind":"gate","ref":"lint","message":"old","location":"touch $SIDE/ran"})"}));
  CHECK(signal_of(repo, 0, "echo new > a.ts") == "correction applied — re-evaluate F07");
  CHECK_FALSE(exists(repo.side + "/ran"));
}

TEST_CASE("evaluation: the subject follows history only where that follows one style") {
  const auto [subjects, expected] =
      GENERATE(table<Strings, std::string>({{{"[ui] One", "[db] Two", "[ui] Three", "[db] Four"}, "[F07] it is old\n"},
                                            {{"[ui] One", "Two", "db: three", "wip"}, "fix(F07): it is old\n"}}));
  TestRepo repo(evaluation({failure("lint", "a.ts")}));
  for (const auto& subject : subjects) repo.commit(subject);
  signal_of(repo);
  CHECK(repo.sh("git log -1 --format=%s") == expected);
}

}  // namespace
}  // namespace fixwright::test
