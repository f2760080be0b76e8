// In these tests a report's positions would also fit a file or a text that the report never saw.
#include "core/base/clock.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const std::string text = numbered(9);
const std::string other = replace_all(text, "line", "mine");
const std::string fixed = with(text, "line 5;", "five 5;");
const std::string one_fix = sarif({result("R", "a.c", 5, 1, 5, "five")});
const std::string fix_all = "$FIXWRIGHT fix $SIDE/report.json --all --allow unknown";

/// File times have a resolution of several milliseconds.
void let_time_pass() {
  sleep_ms(30);
}

void check_refused(const TestRepo& repo, const std::string& command, std::string_view words) {
  const auto exit = repo.try_sh(command);
  CHECK(exit.status == 1);
  CHECK_CONTAINS(exit.out, words);
  CHECK(repo.untouched());
}

}  // namespace

TEST_CASE("a path that fits from the repository root and from the user's directory is not guessed") {
  const TestRepo repo{{{"a.c", other}, {"sub/a.c", text}}};
  repo.report(one_fix);
  check_refused(repo, "cd sub && " + fix_all, "sub/a.c. Give --map-path .=. for the first or --map-path .=sub");
  repo.sh("cd sub && " + fix_all + " --map-path .=sub --base worktree");
  CHECK(repo.head("sub/a.c") == fixed);
  CHECK(repo.head("a.c") == other);
}

TEST_CASE("a review's paths, and those of a report in the repository root, start at the root") {
  const TestRepo repo{{{"a.c", text}, {"sub/a.c", other}}};
  repo.report(one_fix, repo.root + "/top.sarif");
  repo.report(findings({finding("R", "a.c", "line 1;", "one;")}), repo.root + "/sub/review.json");
  repo.sh("cd sub && $FIXWRIGHT fix ../top.sarif review.json --all --allow unknown");
  CHECK(repo.head("a.c") == with(fixed, "line 1;", "one;"));
}

TEST_CASE("a removed file is not confused with another of the same name") {
  TestRepo repo({{"a.c", text}, {"lib/a.c", other}});
  repo.report(one_fix);
  repo.sh("git rm -q a.c");
  repo.commit("Remove it");
  check_refused(repo, fix_all, "has been removed");
}

TEST_CASE("a moved file keeps its findings, also after the first fix") {
  TestRepo repo({{"a.c", text}});
  repo.sh("mkdir lib && git mv a.c lib");
  repo.commit("Move it");
  repo.report(sarif({result("R", "a.c", 5, 1, 5, "five"), result("R", "a.c", 7, 1, 5, "seven")}));
  repo.sh(fix_all + " --limit 1 && " + fix_all);
  CHECK(repo.head("lib/a.c") == with(fixed, "line 7;", "seven 7;"));
}

TEST_CASE("an older file that is moved over the reported one is not taken as its baseline") {
  TestRepo repo({{"a.c", text}, {"b.c", other}});
  repo.report(one_fix);
  let_time_pass();
  SECTION("moved") {
    repo.sh("git mv -f b.c a.c");
    repo.commit("Replace it");
    check_refused(repo, fix_all, "stale");
  }
  SECTION("moved, and not committed") {
    repo.sh("mv b.c a.c");
    CHECK(repo.listed({repo.side + "/report.json"}).begin()->second == "stale");
  }
  SECTION("only given another mode, while it has uncommitted lines") {
    repo.write("a.c", text + "mine;\n");
    repo.report(one_fix);
    let_time_pass();
    repo.sh("chmod go-r a.c && " + fix_all);
    CHECK(repo.head("a.c") == fixed);
  }
}

TEST_CASE("a report that is rewritten with the same bytes is refused only where it could mean two places") {
  TestRepo repo({{"a.c", text}});
  repo.listed({repo.report(one_fix)});
  const auto edit_and_report = [&](const std::string& edited) {
    repo.write("a.c", edited);
    repo.commit("Edit");
    repo.report(one_fix);
  };
  SECTION("its line has not moved") {
    edit_and_report(text + "more;\n");
    repo.sh(fix_all);
    CHECK(repo.head("a.c") == fixed + "more;\n");
  }
  SECTION("its line has moved, and its position now splits a word") {
    edit_and_report(replace_all(text, "line", "lengthy") + text);
    repo.sh(fix_all);
    CHECK(repo.head("a.c").ends_with(fixed));
  }
  SECTION("its line has moved, and other text is in that place") {
    edit_and_report(other + text);
    check_refused(repo, fix_all, "--base worktree");
    repo.sh(fix_all + " --base HEAD~");
    CHECK(repo.head("a.c") == other + fixed);
  }
  SECTION("its line has moved, and a similar line is in that place") {
    edit_and_report(with(text, "line 5;", "line new;\nline 5;"));
    check_refused(repo, fix_all, "--base worktree");
    repo.listed({repo.side + "/report.json", "--base", "HEAD~"});
    repo.sh(fix_all);
    CHECK(repo.head("a.c") == with(text, "line 5;", "line new;\nfive 5;"));
  }
}

TEST_CASE("a new file is not created through the user's symbolic link") {
  const TestRepo repo{{{"a.c", text}}};
  repo.sh("ln -s nowhere link");
  const auto report = repo.report(
      findings({prose_finding("N", "a.c", R"("options":[{"label":"Add","edits":[{"file":"link","new":"x"}]}])")}));
  CHECK(repo.fix({report, "--all"}, 1).failed == Codes{{"N", "unsupported"}});
}

}  // namespace fixwright::test
