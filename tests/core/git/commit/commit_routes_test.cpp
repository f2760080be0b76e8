#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

// These tests check that a commit contains the fix and nothing else. A test runs on both commit routes if the route
// matters: `hooked` installs a hook, which forces a real `git commit`.
namespace fixwright::test {
namespace {

const std::string text = numbered(30);
const std::string fixed = with(text, "line 2;", "two;");

std::string one_fix(const TestRepo& repo, bool hooked = false, const std::string& file = "a.c") {
  if (hooked)
    repo.script(std::string(trim(repo.sh("git rev-parse --path-format=absolute --git-path hooks/pre-commit"))), "true");
  return repo.report(findings({finding("A-1", file, "line 2;", "two;")}));
}

}  // namespace

TEST_CASE("staged, unstaged and untracked work stays as it was, also next to the fix") {
  const bool hooked = GENERATE(false, true);
  TestRepo repo({{"a.c", text}, {"b.c", "b\n"}, {"gone.c", "x\n"}});
  const auto report = one_fix(repo, hooked);
  const auto staged = with(text, "line 3;", "staged;");
  repo.write("a.c", staged);
  repo.write("new.c", "new\n");
  repo.sh(
      "git add -A && git rm -q gone.c && echo later > later.c && git add -N later.c && git update-index --chmod=+x "
      "a.c");
  repo.write("a.c", with(staged, "line 1;", "unstaged;"));
  repo.write("notes", "untracked\n");
  const auto before = repo.status();

  repo.fix({report, "--all"});
  CHECK(repo.head("a.c") == fixed);
  CHECK(repo.staged("a.c") == with(staged, "line 2;", "two;"));
  CHECK(repo.read("a.c") == with(with(staged, "line 2;", "two;"), "line 1;", "unstaged;"));
  CHECK(repo.status() == before);
  CHECK(repo.sh("git show --format= --numstat --summary") == "1\t1\ta.c\n");
}

TEST_CASE("a fix that touches the user's lines or an untracked file is never committed") {
  TestRepo repo({{"a.c", text}, {"b.c", text}, {"c.c", text}});
  repo.write("a.c", with(text, "line 2;", "line 2; // mine"));
  repo.write("b.c", with(text, "line 2;", "staged;"));
  repo.sh("git add b.c && git show HEAD:b.c > b.c && rm c.c");
  repo.write("new.c", "line 2;\n");
  auto expected = repo.tree();
  expected["a.c"] = with(text, "line 2;", "two; // mine");
  expected["new.c"] = "two;\n";
  Strings items;
  for (const std::string file : {"a.c", "b.c", "c.c", "new.c"}) {
    items.push_back(finding(file, file, "line 2;", "two;"));
  }
  CHECK(repo.fix({repo.report(findings(items)), "--all"}, 1).failed ==
        Codes{{"b.c", "overlaps-your-changes"}, {"c.c", "overlaps-your-changes"}});
  CHECK(repo.tree() == expected);
  CHECK(repo.commits().empty());
}

TEST_CASE("modes, BOMs, line endings and bytes that are not UTF-8 are preserved") {
  const bool hooked = GENERATE(false, true);
  const std::string bytes = "\xEF\xBB\xBFline 1;\r\nline 2;\r\ncaf\xE9\nend";
  TestRepo repo({{"a.c", bytes}});
  repo.sh("chmod 750 a.c");
  repo.commit("chore: mode");
  repo.fix({one_fix(repo, hooked), "--all"});
  CHECK(repo.read("a.c") == with(bytes, "line 2;", "two;"));
  CHECK(repo.head("a.c") == repo.read("a.c"));
  CHECK(repo.sh("stat -c %a a.c; git ls-tree HEAD | cut -c1-6; git diff-files") == "750\n100755\n");
}

TEST_CASE("a symbolic link is never replaced") {
  TestRepo repo({{"real.c", text}});
  repo.sh("ln -s real.c a.c");
  repo.commit("chore: link");
  repo.fix({one_fix(repo), "--all"});
  CHECK(read_link(repo.root + "/a.c") == "real.c");
  CHECK(repo.head("real.c") == fixed);
  const auto removal = prose_finding("D-1", "a.c", R"("options":[{"edits":[{"delete":true}]}])");
  CHECK(repo.fix({repo.report(findings({removal})), "--all"}, 1).failed == Codes{{"D-1", "unsupported"}});
  CHECK(repo.status().empty());
}

TEST_CASE("with autocrlf, the blob keeps LF and the working file keeps CRLF") {
  const bool hooked = GENERATE(false, true);
  const auto* const autocrlf = GENERATE("true", "input");
  const auto crlf = [](const std::string& lf) { return replace_all(lf, "\n", "\r\n"); };
  TestRepo repo({{"a.c", crlf(text)}}, {{"core.autocrlf", autocrlf}});
  one_fix(repo, hooked);
  repo.write("a.c", crlf(text + "mine;\n"));
  repo.fix({repo.report(findings({finding("A-1", "a.c", "line 2;\n", "two;\nmore;\n")})), "--all"});
  CHECK(repo.head("a.c") == with(text, "line 2;", "two;\nmore;"));
  CHECK(repo.read("a.c") == crlf(repo.head("a.c") + "mine;\n"));
}

TEST_CASE("files in LFS are fixed through its filter") {
  if (!available("git-lfs")) return;
  TestRepo repo({});
  repo.sh("git lfs install --local && git lfs track '*.c'");
  repo.write("a.c", text);
  repo.commit("chore: lfs");
  repo.fix({one_fix(repo), "--all"});
  CHECK(repo.head("a.c").starts_with("version https://git-lfs"));
  CHECK(repo.sh("rm a.c && git checkout -q a.c && cat a.c") == fixed);
  CHECK(repo.status().empty());
}

TEST_CASE("a clean filter runs, also for what is staged") {
  TestRepo repo({{".gitattributes", "*.c filter=rot\n"}, {"a.c", text}},
                {{"filter.rot.clean", "tr a-z n-za-m"}, {"filter.rot.smudge", "tr a-z n-za-m"}});
  repo.write("a.c", text + "mine;\n");
  repo.sh("git add a.c");
  repo.fix({one_fix(repo), "--all"});
  CHECK(repo.sh("git cat-file --filters HEAD:a.c") == fixed);
  CHECK_CONTAINS(repo.head("a.c"), "gjb;");
  CHECK(repo.read("a.c") == fixed + "mine;\n");
  CHECK(repo.status() == Strings{"M  a.c"});
}

TEST_CASE("every kind of checkout works") {
  const bool hooked = GENERATE(false, true);
  const std::string kind = GENERATE(
      "git update-index --split-index", "git update-index --index-version 4", "git switch -q --detach",
      "git sparse-checkout set --sparse-index in", "git update-index --assume-unchanged in/a.c",
      "git config core.sharedRepository group", "git worktree add -q ../other",
      "git clone -q --depth 1 \"file://$PWD\" ../other",
      "git config uploadpack.allowFilter true && git clone -q --filter=blob:none \"file://$PWD\" ../other", "sha256");
  CAPTURE(hooked, kind);
  TestRepo repo({{"in/a.c", text}, {"out/b.c", text}}, {},
                kind == "sha256" ? Strings{"--object-format=sha256"} : Strings());
  repo.commit("chore: more history");
  if (kind != "sha256") repo.sh(kind);
  if (contains(kind, "../other")) repo.root = repo.side + "/other";
  const auto flags = repo.sh("git ls-files -v");

  repo.fix({one_fix(repo, hooked, "in/a.c"), "--all"});
  CHECK(repo.head("in/a.c") == fixed);
  CHECK(repo.read("in/a.c") == fixed);
  CHECK(repo.head("out/b.c") == text);
  CHECK(repo.commits().size() == 1);
  CHECK(repo.status().empty());
  CHECK(repo.sh("git fsck --strict >&2 && git ls-files -v") == flags);
  repo.fixwright({"undo"});
  CHECK(repo.head("in/a.c") == text);
}

TEST_CASE("a file outside a sparse checkout is committed and stays outside") {
  TestRepo repo({{"in/a.c", text}, {"out/b.c", text}});
  repo.sh("git sparse-checkout set --sparse-index in");
  repo.fix({one_fix(repo, false, "out/b.c"), "--all"});
  CHECK(repo.head("out/b.c") == fixed);
  CHECK_FALSE(exists(repo.root + "/out"));
  CHECK(repo.status().empty());
}

TEST_CASE("a file in a submodule is refused in the superproject, fixed in the submodule, and visible to checks") {
  TestRepo repo({{"a.c", text}});
  repo.sh("git clone -q . ../module && git submodule add -q ../module lib");
  repo.commit("chore: submodule");
  const auto report =
      repo.report(findings({finding("A-1", "a.c", "line 2;", "two;"), finding("L-1", "lib/a.c", "line 2;", "two;")}));
  const auto run = repo.fix({report, "--all", "--check", "test -f lib/a.c"}, 1);
  CHECK(run.fixed == Strings{"A-1"});
  CHECK(run.failed == Codes{{"L-1", "unsupported"}});
  repo.root += "/lib";
  repo.fix({one_fix(repo), "--all"});
  CHECK(repo.head("a.c") == fixed);
}

TEST_CASE("packs, loose objects and real git make the very same commits") {
  const auto last_commit = [](const std::string& route) {
    Files files{{"a.b", "x\n"}, {"a/gone.c", "gone\n"}, {"a0", "y\n"}, {"deep/er/big.c", numbered(20000)}};
    TestRepo repo(files);
    Strings items{prose_finding(
        "N-1", "a0", R"("options":[{"edits":[{"file":"a/gone.c","delete":true},{"file":"a-z/new.c","new":"n\n"}]}])")};
    for (int line = 1; line <= 60; ++line)
      items.push_back(finding(fmt::format("F-{}", line), "deep/er/big.c", fmt::format("line {};", line * 300), "x;"));
    if (route == "git") repo.hook("pre-commit", "true");
    repo.sh(
        fmt::format("export GIT_AUTHOR_DATE='@1 +0000' GIT_COMMITTER_DATE='@1 +0000'; git commit -q --amend "
                    "--reset-author --no-edit &&"
                    " $FIXWRIGHT fix {} --all {}",
                    repo.report(findings(items)), route == "loose" ? "--check true" : ""));
    if (route != "git") CHECK(list_directory(repo.root + "/.git/objects/pack").size() == (route == "pack" ? 2U : 0U));
    if (route == "pack")
      CHECK_FALSE(contains(repo.sh("git verify-pack -s .git/objects/pack/*.idx"), "chain length = 51"));
    return repo.sh("git fsck --strict >&2 && git rev-list --count HEAD && git rev-parse HEAD");
  };
  const auto real = last_commit("git");
  CHECK(real.starts_with("62\n"));
  CHECK(last_commit("pack") == real);
  CHECK(last_commit("loose") == real);
}

TEST_CASE("a report cannot write outside the work tree, forge a trailer or print an escape sequence") {
  TestRepo repo({{"a.c", text}});
  const auto outside = repo.report("old\n", "outside");
  repo.sh("ln -s .. up && ln -s .git inside && ln -s ../nothing-yet dangling");
  repo.commit("chore: links");
  Strings items{finding("T-1\nAcked-by: X", "a.c", "line 2;", "\x1B[2J",
                        R"("title":"T\u001b[2J","description":"x\n\nCo-authored-by: Y <y@example.com>\n---")")};
  Codes expected;
  for (const std::string& path : Strings{"../outside", "up/outside", outside, ".git/config", "sub/../.GIT/hooks/x",
                                         "inside/hooks/x", "dangling"}) {
    items.push_back(
        prose_finding(path, "a.c", fmt::format(R"("options":[{{"edits":[{{"file":"{}","new":"x"}}]}}])", path)));
    expected[path] = "unsafe-path";
  }
  const auto report = repo.report(findings(items));
  CHECK_FALSE(contains(
      repo.fixwright({"fix", report, "--all", "--dry-run"}, 1).out + repo.fixwright({"list", report}).out, "\x1B"));
  CHECK(repo.fix({report, "--all"}, 1).failed == expected);
  CHECK(repo.log("outside") == Strings{"old"});
  CHECK(repo.sh("git log -1 --format='%(trailers)'") == "Fixwright-Finding: T-1 Acked-by: X\n\n");
  const auto message = repo.sh("git log -1 --format=%B");
  CHECK_FALSE((contains(message, "\x1B") || contains(message, "\nCo-authored-by") || contains(message, "\n---")));
}

TEST_CASE("an undo puts neighbouring lines back in their order") {
  const TestRepo repo(Files{{"a.c", "zeta\nalpha\nrest\n"}});
  repo.fix({repo.report(findings({prose_finding("A-1", "a.c", R"("options": [{"label": "Remove", "edits": [
      {"file": "a.c", "old": "zeta\n", "new": ""}, {"file": "a.c", "old": "alpha\n", "new": ""}]}])")})),
            "--all"});
  REQUIRE(repo.head("a.c") == "rest\n");
  repo.fixwright({"undo"});
  CHECK(repo.head("a.c") == "zeta\nalpha\nrest\n");
}

TEST_CASE("the undo of a fix that the user committed has a complete message") {
  TestRepo repo(Files{{"a.c", "old\n"}});
  repo.fix({repo.report(findings({finding("A-1", "a.c", "old", "new")})), "--all", "--commit", "none"});
  repo.commit("mine");
  repo.fixwright({"undo"});
  CHECK(repo.sh("git log -1 --format=%B").starts_with("fix(A-1): undo: Problem A-1\n\nRevert the fix for A-1.\n"));
}

}  // namespace fixwright::test
