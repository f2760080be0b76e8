#include <fmt/core.h>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

// These tests check that hooks, filters and special kinds of clone work as they do with a plain `git commit`.
namespace fixwright::test {
namespace {

const std::string text = numbered(30);
const std::string fixed = with(text, "line 2;", "two;");

std::string one_fix(const TestRepo& repo, const std::string& file = "a.c", const std::string& more = {}) {
  return repo.report(findings({finding("A-1", file, "line 2;", "two;", more)}));
}

}  // namespace

TEST_CASE("a hook that locates the project from its own path acts on the scratch checkout") {
  const std::string install = GENERATE(
      "cp ../hook .git/hooks/pre-commit", "cp ../hook tools/hooks/pre-commit && git config core.hooksPath tools/hooks",
      "cp ../hook tools/hooks/pre-commit && git config core.hooksPath \"$PWD/tools/hooks\"",
      "cp ../hook tools/hooks/old && ln -s \"$PWD/tools/hooks/old\" .git/hooks/pre-commit",
      "cp ../hook tools/hooks/pre-commit && rm -r .git/hooks && ln -s ../tools/hooks .git/hooks");
  CAPTURE(install);
  TestRepo repo({{"a.c", text}, {"b.c", "b\n"}, {"tools/hooks/old", "exit 1\n"}});
  repo.script(
      "hook",
      R"sh(cd "$(dirname "$(readlink -f "$0")")/../.." && sed -i 's/two/TWO/; s/mine/MINE/' ?.c && git add -A)sh");
  repo.sh(install + " && chmod +x tools/hooks/*");
  repo.write("b.c", "mine\n");
  const auto status = repo.status();
  repo.fix({one_fix(repo), "--all"});
  CHECK(repo.head("a.c") == with(text, "line 2;", "TWO;"));
  CHECK(repo.sh("git diff --name-only HEAD~ HEAD") == "a.c\n");
  CHECK(repo.read("b.c") == "mine\n");
  CHECK(repo.status() == status);
}

TEST_CASE("a global hook that calls the repository's own hook runs it once") {
  const std::string set_hooks_path =
      GENERATE("git config --global core.hooksPath $SIDE/hooks &&",
               "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=$SIDE/hooks",
               "GIT_CONFIG_PARAMETERS=\"'core.hooksPath=$SIDE/hooks'\"");
  CAPTURE(set_hooks_path);
  TestRepo repo({{"a.c", text}});
  repo.script("hooks/pre-commit", R"sh(git config core.hooksPath >> "$SIDE/log"; [ $(wc -l < "$SIDE/log") -lt 5 ] &&
                                      exec "$(git rev-parse --git-dir)/hooks/pre-commit")sh");
  repo.script("hooks/post-commit", R"(pwd -P >> "$SIDE/log")");
  repo.hook("pre-commit", R"(exec "$0.d/part")");
  repo.hook("pre-commit.d/part", R"(echo part >> "$SIDE/log")");
  repo.sh(fmt::format("{} $FIXWRIGHT fix {} --all", set_hooks_path, one_fix(repo)));
  CHECK(repo.log() == Strings{repo.side + "/hooks", "part", repo.root});
}

TEST_CASE("setup and checks cannot change which hooks run") {
  const std::string change = GENERATE("git config core.hooksPath other", "cp other/* .git/hooks/");
  TestRepo repo({{"a.c", text}, {"fixwright.toml", fmt::format("setup = '{}'\n", change)}});
  for (const std::string name : {"pre-commit", "commit-msg", "post-commit"})
    repo.script(repo.root + "/other/" + name, R"(echo other >> "$SIDE/log")");
  repo.commit("chore: other hooks");
  repo.hook("pre-commit", R"(echo own >> "$SIDE/log")");
  repo.fix({one_fix(repo), "--all", "--check", change});
  CHECK(repo.log() == Strings{"own"});
}

TEST_CASE("a filter finds its key in the git directory, and its script in the tree") {
  TestRepo repo({{"z.sh", "key=$(cat \"$(git rev-parse --git-dir)/vault/key\") && tr a-z $key\n"}},
                {{"filter.vault.clean", "sh z.sh"}, {"filter.vault.smudge", "sh z.sh"}});
  repo.write(".git/vault/key", "n-za-m");
  repo.write(".gitattributes", "*.c filter=vault\n");
  repo.write("a.c", text);
  repo.write("b.c", text);
  repo.commit("chore: secrets");
  repo.fix({one_fix(repo), "--all", "--check", "grep -q line b.c"});
  CHECK(repo.head("a.c").starts_with("yvar 1;\ngjb;\n"));
  CHECK(repo.read("a.c") == fixed);
}

TEST_CASE("a failing filter stores nothing") {
  TestRepo repo({{".gitignore", "key\n"}}, {{"filter.vault.clean", "test -e key && tr a-z n-za-m"}});
  repo.write("key", "");
  repo.write(".gitattributes", "*.c filter=vault\n");
  repo.write("a.c", text);
  repo.commit("chore: a secret");
  CHECK(repo.fix({one_fix(repo), "--all"}, 1).failed == Codes{{"A-1", "commit-failed"}});
  CHECK(repo.untouched());
}

TEST_CASE("commits that git gc prunes before they are published are made again") {
  TestRepo repo({{"a.c", text}, {"b.c", text + "end;\n"}, {"fixwright.toml", R"([[check]]
name = "each"
command = 'test -e "$SIDE/done" || { touch "$SIDE/done"; git -C "$SIDE/work" gc -q --prune=now; }'
files = ["b.c"]
[[check]]
name = "batch"
command = "true"
mode = "batch"
)"}});
  repo.fix({repo.report(findings({finding("A-1", "a.c", "line 2;", "two;"), finding("B-1", "b.c", "line 2;", "two;")})),
            "--all"});
  CHECK(repo.sh("git fsck --no-dangling").empty());
  CHECK(repo.head("a.c") == fixed);
  CHECK(repo.commits().size() == 2);
}

TEST_CASE("a sparse partial clone commits with a hook and without its remote") {
  TestRepo repo({{"in/a.c", text}, {"out/b.c", "b\n"}}, {{"uploadpack.allowFilter", "true"}});
  repo.sh(
      "git clone -q --filter=blob:none --sparse \"file://$PWD\" ../clone && git -C ../clone sparse-checkout set in && "
      "mv .git ../gone");
  repo.root = repo.side + "/clone";
  repo.hook("pre-commit", R"(ls >> "$SIDE/log")");
  repo.fix({one_fix(repo, "in/a.c"), "--all"});
  CHECK(repo.log() == Strings{"in"});
  CHECK(repo.sh("git diff-tree -r --name-only HEAD~ HEAD") == "in/a.c\n");
}

TEST_CASE("a file outside a sparse checkout keeps its mode when hooks run") {
  TestRepo repo({{"in/a.c", text}, {"out/b.c", text}});
  repo.sh("chmod +x out/b.c");
  repo.commit("chore: mode");
  repo.sh("git sparse-checkout set in");
  repo.hook("pre-commit", "grep -q two out/b.c");
  repo.fix({one_fix(repo, "out/b.c"), "--all"});
  CHECK(repo.head("out/b.c") == fixed);
  CHECK(repo.sh("git ls-tree HEAD out/b.c").starts_with("100755"));
}

TEST_CASE("a shallow clone without the merge base gives an error") {
  TestRepo repo({{"a.c", text}});
  repo.sh(
      "git branch old && git commit -q --allow-empty -m one && git commit -q --allow-empty -m two &&"
      "git clone -q --depth 1 --no-single-branch \"file://$PWD\" ../clone");
  repo.root = repo.side + "/clone";
  CHECK_CONTAINS(repo.fixwright({"list", one_fix(repo), "--changed-since", "origin/old"}, 2).err,
                 "git fetch --unshallow");
}

TEST_CASE("a message stays readable when i18n.commitEncoding is not UTF-8") {
  TestRepo repo({{"a.c", text}}, {{"i18n.commitEncoding", "ISO-8859-1"}});
  repo.fix({one_fix(repo, "a.c", R"("title": "the café")"), "--all"});
  CHECK_CONTAINS(repo.sh("git log -1 --encoding=UTF-8 --format=%s"), "the café");
}

TEST_CASE("in a shared repository the group may write our state") {
  TestRepo repo({{"a.c", text}}, {}, {"--shared=group"});
  repo.sh(fmt::format("umask 022 && $FIXWRIGHT fix {} --all", one_fix(repo)));
  CHECK(repo.sh("find .git/fixwright .git/index ! -perm -g+rw").empty());
}

TEST_CASE("a blob with CRLF keeps it under a later text attribute") {
  const auto crlf = replace_all(text, "\n", "\r\n");
  TestRepo repo({{"a.c", crlf}});
  repo.write(".git/info/attributes", "*.c text\n");
  if (GENERATE(false, true)) repo.hook("pre-commit", "true");
  repo.fix({one_fix(repo), "--all"});
  CHECK(repo.head("a.c") == with(crlf, "line 2;", "two;"));
}

TEST_CASE("CRLF in an old commit does not come back") {
  const auto crlf = replace_all(text, "\n", "\r\n");
  TestRepo repo({{"a.c", crlf}});
  const auto artifact = fmt::format(R"("artifacts": [{{"location": {{"uri": "a.c"}}, "hashes": {{"sha-256": "{}"}}}}])",
                                    repo.sh("sha256sum a.c").substr(0, 64));
  repo.write("a.c", crlf + "end;\r\n");
  repo.sh("git config core.autocrlf true && git add --renormalize .");
  repo.commit("chore: store LF");
  repo.fix({repo.report(sarif({result("R", "a.c", 2, 1, 7, "two")}, artifact)), "--all", "--allow", "unknown"});
  CHECK(repo.head("a.c") == fixed + "end;\n");
}

TEST_CASE("a file name that is too long fails only its own fix") {
  TestRepo repo({{"a.c", text}});
  const auto creating = [](const std::string& id, const std::string& path) {
    return prose_finding(id, "a.c", fmt::format(R"("options":[{{"edits":[{{"file":"{}","new":"x"}}]}}])", path));
  };
  const auto report =
      findings({creating("FILE", std::string(300, 'n')), creating("DIRECTORY", std::string(300, 'n') + "/a"),
                creating("FITS", std::string(250, 'n'))});
  const auto run = repo.fix({repo.report(report), "--all"}, 1);
  CHECK(run.failed == Codes{{"FILE", "commit-failed"}, {"DIRECTORY", "commit-failed"}});
  CHECK(run.fixed == Strings{"FITS"});
  CHECK(repo.status().empty());
}

}  // namespace fixwright::test
