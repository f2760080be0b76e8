#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("settings: an unknown field and a tracked local file give warnings") {
  TestRepo repo(Files{{"a.c", numbered(9)}});
  const auto report = repo.report(findings({finding("A-1", "a.c", "line 2;", "two;")}));
  repo.write("fixwright.local.toml", "commit.subject = '{id} {title}'");
  CHECK(repo.json({"list", report}).errors.empty());
  repo.write("fixwright.local.toml", "commit.subject = '{ticket} {title}'");
  repo.commit("chore: settings");
  const auto errors = repo.json({"list", report}).errors;
  CHECK_CONTAINS(errors, "unknown field {ticket}");
  CHECK_CONTAINS(errors, "fixwright.local.toml is tracked");
}

TEST_CASE("settings: paths are protected in any letter case") {
  const TestRepo repo(
      {{"deploy/a.c", numbered(9)}, {".Husky/b.c", numbered(9)}, {"fixwright.toml", "protected = ['Deploy']"}});
  const auto report = repo.report(
      findings({finding("A", "deploy/a.c", "line 2;", "two;"), finding("B", ".Husky/b.c", "line 2;", "two;")}));
  CHECK(repo.fix({report, "--all"}, 1).failed == Codes{{"A", "protected"}, {"B", "protected"}});
}

TEST_CASE("settings: under a limit, prerequisites are fixed before the fixes that need them") {
  const TestRepo repo({{"a.c", numbered(30)},
                       {"fixwright.toml", "[policy]\nconstraints = {max_total_fixes = 1, require_tests = false}"}});
  const auto report = repo.report(
      findings({finding("TOP", "a.c", "line 2;", "a;", R"("severity":"critical","fix_dependencies":["BASE","MID"])"),
                finding("OTHER", "a.c", "line 9;", "b;", R"("severity":"high")"),
                finding("MID", "a.c", "line 16;", "c;", R"("severity":"high","fix_dependencies":["BASE"])"),
                finding("BASE", "a.c", "line 23;", "d;", R"("severity":"high")")}));
  CHECK(repo.fix({report, "--auto"}).fixed == Strings{"BASE"});
  CHECK(repo.fix({report, "--all", "--limit", "2"}).fixed == Strings{"MID", "TOP"});
}

TEST_CASE("settings: doctor names the file that a check does not see") {
  const TestRepo repo(Files{
      {"a.sh", "true\n"}, {"b.sh", "true\n"}, {"fixwright.toml", "[[check]]\nname = 'half'\ncommand = 'sh a.sh'"}});
  const auto output = repo.json({"doctor"});
  Codes diagnoses;
  for (const auto each : output["diagnoses"].items())
    diagnoses[each["subject"].text()] = each["verdict"].text() + ": " + each["text"].text();
  CHECK_CONTAINS(diagnoses["check half"], "note: it fails with a.sh broken, but it still passes with b.sh broken");
}

TEST_CASE("settings: init writes commands that change no files and check the whole project") {
  const TestRepo repo(Files{{"a.py", "\n"}, {"Cargo.toml", "[workspace]\n"}});
  repo.fixwright({"init", "--agent", "aider"});
  for (const auto* part :
       {"--no-fix --no-fix-only", "cargo clippy --workspace", "cargo test --workspace", "--no-detect-urls"})
    CHECK_CONTAINS(repo.read("fixwright.toml"), part);
}

}  // namespace
}  // namespace fixwright::test
