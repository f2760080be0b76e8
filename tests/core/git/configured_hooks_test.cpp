#include "core/git/configured_hooks.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/system/file_lock.hpp"
#include "core/system/paths.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

/// `scripts/test` installs a git that has hooks in its config, and links to it under this name.
const std::string new_git = "fixwright-new-git";

/// Runs fixwright with the new git, which no other test has on its PATH.
void fix_with_new_git(const TestRepo& repo, const std::string& flags, int status) {
  const auto program = real_path(std::string(trim(repo.sh("command -v " + new_git))));
  repo.script("bin/git", fmt::format(R"(exec '{}' "$@")", program));
  const auto report = repo.report(findings({finding("A-1", "a.c", "old", "new")}));
  const auto exit = repo.try_sh(fmt::format(R"(PATH="$SIDE/bin:$PATH" "$FIXWRIGHT" fix '{}' --all {})", report, flags));
  CAPTURE(exit.out, exit.err);
  CHECK(exit.status == status);
}

void define_hook(const TestRepo& repo, const std::string& event, const std::string& command, const std::string& scope) {
  repo.sh(fmt::format("git config {2} hook.my-{0}.event {0} && git config {2} hook.my-{0}.command '{1}'", event,
                      command, scope));
}

TEST_CASE("config hooks: an empty event and `enabled` turn a hook off") {
  const auto [setting, is_on] = GENERATE(table<std::string, bool>({{"hook.other.event ''", true},
                                                                   {"hook.my-pre-commit.event ''", false},
                                                                   {"hook.my-pre-commit.enabled no", false},
                                                                   {"hook.pre-commit.enabled false", false}}));
  const TestRepo repo(Files{{"a.c", "old\n"}});
  define_hook(repo, "pre-commit", "lint", "--global");
  repo.sh("git config " + setting);
  CHECK(Repository::find(repo.root)->has_hook("pre-commit") == is_on);
}

TEST_CASE("config hooks: global ones for publishing run only in the user's repository") {
  if (!available(new_git)) return;
  const TestRepo repo(Files{{"a.c", "old\n"}});
  repo.hook("pre-commit", "git add -u");
  for (const std::string event : {"post-commit", "post-index-change", "reference-transaction"})
    define_hook(repo, event, fmt::format(R"(pwd -P >> "$SIDE/{}"; true)", event), "--global");
  fix_with_new_git(repo, "--check false --check-mode batch", 1);
  CHECK(repo.log("post-commit").empty());
  fix_with_new_git(repo, "", 0);
  CHECK(repo.log("post-commit") == Strings{repo.root});
  for (const auto* event : {"post-index-change", "reference-transaction"})
    CHECK(repo.log(event) == Strings(repo.log(event).size(), repo.root));
}

TEST_CASE("config hooks: a global hook that the repository turns off stays off") {
  if (!available(new_git)) return;
  const TestRepo repo(Files{{"a.c", "old\n"}});
  repo.hook("pre-commit", "true");
  define_hook(repo, "pre-commit", "false", "--global");
  repo.sh("git config hook.my-pre-commit.event ''");
  fix_with_new_git(repo, "", 0);
}

TEST_CASE("config hooks: an ignored script and its helper run once, on the scratch checkout") {
  if (!available(new_git)) return;
  const bool is_absolute = GENERATE(false, true);
  const TestRepo repo(Files{{"a.c", "old\n"}, {".gitignore", "/mine\n"}});
  repo.script(repo.root + "/mine/lint", R"sh(cd "$(dirname "$0")/.." && . mine/helper)sh");
  repo.write("mine/helper", R"(cat a.c >> "$SIDE/log"; echo more >> a.c; git add --all)");
  define_hook(repo, "pre-commit", is_absolute ? repo.root + "/mine/lint" : "mine/lint", "");
  fix_with_new_git(repo, "", 0);
  CHECK(repo.log() == Strings{"new"});
  CHECK(repo.head("a.c") == "new\nmore\n");
  CHECK(repo.status().empty());
}

TEST_CASE("config hooks: their scripts and an included config are protected and need consent") {
  const std::string path = GENERATE("tools/lint.sh", "team.gitconfig");
  const TestRepo repo(
      Files{{"tools/lint.sh", "# old\n"},
            {"team.gitconfig", "# old\n[hook \"lint\"]\nevent = pre-commit\ncommand = sh tools/lint.sh\n"}},
      {{"include.path", "../team.gitconfig"}});
  CHECK(repo.fix({repo.report(findings({finding("A-1", path, "old", "new")})), "--all"}, 1).failed ==
        Codes{{"A-1", "protected"}});
  CHECK_CONTAINS(repo.fixwright({"trust", "--yes"}).out, "hook " + path);
}

TEST_CASE("consent covers HEAD's hook settings and the scripts that only they run") {
  const TestRepo repo(Files{{"lefthook.yml", "run: sh tools/other.sh\n"},
                            {"tools/other.sh", "true\n"},
                            {"package.json", R"({"lint-staged": {"*": "other"}})"}});
  repo.hook("pre-commit", "true");
  CHECK_FALSE(contains(repo.fixwright({"trust", "--yes"}).out, "committed"));
  repo.write("lefthook.yml", "run: true\n");
  repo.write("package.json", "{}");
  repo.sh("rm -r tools");
  const auto shown = repo.fixwright({"trust", "--yes"}).out;
  for (const auto* line : {"hook lefthook.yml", "hook tools/other.sh", "hook settings in package.json"})
    CHECK_CONTAINS(shown, std::string("committed ") + line);
}

TEST_CASE("a hook's background process does not hold the run's lock") {
  const TestRepo repo(Files{{"a.c", "old\n"}});
  repo.hook("reference-transaction", R"(cat >/dev/null; (while [ -d "$SIDE" ]; do sleep 0.1; done) >/dev/null 2>&1 &)");
  repo.fix({repo.report(findings({finding("A-1", "a.c", "old", "new")})), "--all"});
  CHECK(FileLock::try_take(repo.root + "/.git/fixwright/run-lock"));
}

}  // namespace
}  // namespace fixwright::test
