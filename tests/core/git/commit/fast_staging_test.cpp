#include <algorithm>

#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

const Files nested{
    {"top.c", "old\n"}, {"a/one.c", "old\n"}, {"a/b/two.c", "old\n"}, {"ab/3.c", "old\n"}, {"z/other.c", "old\n"}};

std::string four_fixes(const TestRepo& repo) {
  return repo.report(findings({finding("F-1", "a/b/two.c", "old", "new"), finding("F-2", "ab/3.c", "old", "new"),
                               finding("F-3", "a/one.c", "old", "new"), finding("F-4", "top.c", "old", "new")}));
}

TEST_CASE("hooks: a plain fix starts git once, and its hook sees just that fix staged") {
  const TestRepo repo(nested, {}, GENERATE(Strings{}, Strings{"--object-format=sha256"}));
  repo.hook("pre-commit", "echo $(git status --porcelain) >> $SIDE/log");
  const auto ran = repo.fixwright({"fix", four_fixes(repo), "--all", "--verbose"}).err;
  auto seen = repo.log();
  std::ranges::sort(seen);
  CHECK(seen == Strings{"M a/b/two.c", "M a/one.c", "M ab/3.c", "M top.c"});
  CHECK_FALSE((contains(ran, "diff-tree") || contains(ran, "--modified") || contains(ran, "--add --remove")));
  CHECK(repo.sh("git log --format= --name-only " + repo.base + ".. | wc -l && git fsck --no-dangling") == "4\n");
  CHECK(repo.status().empty());
}

TEST_CASE("hooks: files that a hook leaves behind are gone before the next commit") {
  const std::string mess =
      GENERATE("echo own > z/other.c", "rm z/other.c", "chmod +x z/other.c", "echo x > a/b/left",
               "mkdir new && echo x > new/left", "echo own > $(git diff --cached --name-only)",
               "cp -p z/other.c $SIDE/kept && echo own > z/other.c && touch -r $SIDE/kept z/other.c");
  CAPTURE(mess);
  const TestRepo repo(nested);
  repo.hook(
      "pre-commit",
      "echo $(find . -name left; grep -rl own . --include='*.c'; ls z; find z -type f -perm -100) >> $SIDE/log\n" +
          mess);
  CHECK(repo.fix({four_fixes(repo), "--all"}).fixed.size() == 4);
  CHECK(repo.log() == Strings(4, "other.c"));
  CHECK(repo.sh("git grep -c new HEAD | wc -l") == "4\n");
}

}  // namespace
}  // namespace fixwright::test
